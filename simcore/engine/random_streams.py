"""Random numbers as pure functions of a key, so that nothing depends on what was played before."""

from simcore.jit import inline
from simcore.jit.intrinsics import shift_right, signed, wrapping_add, wrapping_mul

# The constants of SplitMix64.
_STEP = signed(0x9E3779B97F4A7C15)
_FIRST = signed(0xBF58476D1CE4E5B9)
_SECOND = signed(0x94D049BB133111EB)


@inline
def random_word(key: int, index: int) -> int:
    """Word number `index` of the stream named by `key`. It also serves as the key of a further stream."""
    word = wrapping_add(key, wrapping_mul(index + 1, _STEP))
    word = wrapping_mul(word ^ shift_right(word, 30), _FIRST)
    word = wrapping_mul(word ^ shift_right(word, 27), _SECOND)
    return word ^ shift_right(word, 31)
