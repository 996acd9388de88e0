"""What each command says. There is one file per command, which turns its result into a `Document`.

The readers are card players who may know no statistics, so a report explains each term that it uses.
"""
