"""A turn as a few small actions from one fixed list, and a position as a row of numbers. All of it is compiled.

    catalogue       the numbers and the names of the actions
    draft           the cards that the actions of one decision have laid so far
    completion      whether a draft can still become a legal turn
    mask            the actions that are allowed
    following       the action that leads to a strategy's answer
    observation     what a seat knows, as numbers

The actions of one decision add up to one `Action` of the stepper, which judges it like any other.
"""
