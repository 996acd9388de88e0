"""Small, named pieces of play that any strategy can import.

Users' plug-ins call the public functions, so their names, modules and argument names must not change. In all
of them `laid` means the cards that the player plans to lay in this turn.
"""
