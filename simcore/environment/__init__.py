"""The engine as other programs use it.

batch_env       `BatchEnv`, which steps many games at once for a player that learns
tape            the actions of those games, from which a record is made
petting_zoo     one such game in PettingZoo's interface, whose class is in `turn_by_turn`
moves           `move`, which asks a strategy about a written position, by way of `asking`
"""
