"""Read the hidden hands: a learned model of what a seat holds, given all that the table has seen it do.

    clues.py       what is public about one seat
    features.py    those clues, for one kind of card, as rows of the model's table
    model.py       the table, and the chance that a seat holds a pair
    sampling.py    random hands that follow the model

`simcore.training.hand_model` fits the table to the hands of self-play.
"""
