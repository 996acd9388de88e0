"""Play the games of matchups, on threads or on a cluster, and reduce them to exact sums.

A `Matchup` says who plays whom. Its games are numbered, and grouped into *rotations*: one game for each side
that the first team can hold, all on the same decks. A `Chunk` is a range of rotations. An executor (`Threads`
or `Cluster`) splits the work into chunks, and a `ChunkWorker` plays each and returns its `Sums`. A game
depends only on its matchup and its number, and the sums are integers, so how the work is split cannot change
a result.
"""
