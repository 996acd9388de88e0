def is_big(pile, size):
    return pile.size >= size
