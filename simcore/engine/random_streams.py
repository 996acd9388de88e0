"""Random numbers as pure functions of a key and an index, so that no game depends on those played before it.

The generator is SplitMix64, which can jump straight to any place in its stream.
"""

from simcore.jit import inline
from simcore.jit.intrinsics import shift_right, signed, wrapping_add, wrapping_mul

_INCREMENT = signed(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = signed(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = signed(0x94D049BB133111EB)


@inline
def random_word(key: int, index: int) -> int:
    """Return the 64 random bits at `index` in the stream of `key`. They can be the key of another stream."""
    word = wrapping_add(key, wrapping_mul(index + 1, _INCREMENT))
    # Each shift mixes high bits into low ones, and each multiplication mixes low bits into high ones.
    word = wrapping_mul(word ^ shift_right(word, 30), _FIRST_MULTIPLIER)
    word = wrapping_mul(word ^ shift_right(word, 27), _SECOND_MULTIPLIER)
    return word ^ shift_right(word, 31)
