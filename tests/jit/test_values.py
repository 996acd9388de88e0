"""Each feature of `Value` classes behaves in compiled code as it does in the interpreter."""

from dataclasses import dataclass, replace

from hypothesis import given, strategies

from simcore.jit import Block, Row, Value, cold, inline, outline, row
from simcore.jit.intrinsics import popcount, trailing_zeros
from tests.jit.support import run_both_ways


@dataclass(frozen=True)
class Bits(Value):
    """A set of small numbers, with every operator that the compiler supports."""

    word: int

    @staticmethod
    def of(number: int) -> "Bits":
        return Bits(1 << number)

    @property
    def lowest(self) -> int:
        return trailing_zeros(self.word)

    @inline
    def shifted(self, places: int = 1, mask: int = 255) -> "Bits":
        return Bits((self.word << places) & mask)

    def __add__(self, other: "Bits") -> "Bits":
        return Bits(self.word ^ other.word)

    def __sub__(self, other: "Bits") -> "Bits":
        return Bits(self.word & ~other.word)

    def __and__(self, other: "Bits") -> "Bits":
        return Bits(self.word & other.word)

    def __or__(self, other: "Bits") -> "Bits":
        return Bits(self.word | other.word)

    def __contains__(self, number: int) -> bool:
        return (self.word >> number) & 1 == 1

    def __len__(self) -> int:
        return popcount(self.word)

    def __bool__(self) -> bool:
        return self.word != 0

    def _head(self) -> int:
        return self.lowest

    def _tail(self) -> "Bits":
        return self - Bits.of(self.lowest)

    def __iter__(self):
        return (number for number in range(64) if number in self)


@dataclass(frozen=True)
class Mixed(Value):
    count: int
    flag: bool
    share: float
    bits: Bits


class Results(Block):
    source: Mixed
    sets: Row[Bits] = row(10)
    truths: Row[bool] = row(8)
    mixed: Row[Mixed] = row(4)
    numbers: Row[int] = row(5)
    sum_of_fields: float


@dataclass(frozen=True)
class Cursor(Value):
    """A value that points into a block, as a strategy's view does."""

    results: Results
    index: int

    def store(self, number: int) -> None:
        self.results.numbers[self.index] = number


CONSTANT = Mixed(-3, True, 0.25, Bits(6))
CONSTANTS = (Bits(1), Bits(20), Bits(96))


def use_operators(results, left, right):
    results.sets[0] = left + right
    results.sets[1] = left - right
    results.sets[2] = left & right
    results.sets[3] = left | right
    changed = left
    changed += right
    changed |= Bits(3)
    changed -= Bits(64)
    changed &= Bits(254)
    results.sets[4] = changed
    results.sets[5] = left  # The in-place operators must have left it as it was.
    results.truths[0] = 3 in left
    results.truths[1] = 3 not in left
    results.truths[2] = bool(left)
    results.truths[3] = not left
    results.truths[4] = left == right
    results.truths[5] = left != right
    results.numbers[0] = len(left) if right else -1


@outline
def use_members(results, bits):
    results.sets[6] = bits.shifted()
    results.sets[7] = bits.shifted(mask=60, places=2)
    results.sets[8] = Bits.of(len(bits))
    results.sets[9] = CONSTANTS[len(bits) % 3]
    results.numbers[1] = bits.lowest
    Cursor(results, 2).store(bits.word)


@cold
def use_fields(results, bits):
    source = results.source
    results.sum_of_fields = source.count + source.flag + source.share + source.bits.word
    results.mixed[0] = Mixed(source.count, not source.flag, source.share / 3, bits)
    results.mixed[1] = Mixed(
        bits=bits, share=source.count, flag=True, count=source.flag
    )  # Two are converted.
    results.mixed[2] = CONSTANT
    results.mixed[3] = source if bits else CONSTANT
    results.truths[6] = source == CONSTANT
    results.truths[7] = source != CONSTANT


def use_loops(results, left, right):
    checksum = 0
    for outer in left:
        if outer == 2:
            continue
        for inner in right:
            if inner > outer:
                break
            checksum = (checksum * 31 + outer * 8 + inner) % 1_000_003
    results.numbers[3] = checksum
    for position, number in enumerate(left):  # One of numba's own iterators wraps ours.
        results.numbers[4] += position * number


def use_values(results: Results, left: int, right: int) -> int:
    use_operators(results, Bits(left), Bits(right))
    use_members(results, Bits(left))
    use_fields(results, Bits(right))
    use_loops(results, Bits(left), Bits(right))
    return 0


small_sets = strategies.just(0) | strategies.integers(0, 255)
mixed_values = strategies.builds(
    Mixed,
    strategies.integers(-(2**40), 2**40),
    strategies.booleans(),
    strategies.floats(allow_nan=False),
    strategies.builds(Bits, small_sets),
)


@given(mixed_values, small_sets, small_sets)
def test_values_behave_as_in_the_interpreter(mixed, left, right):
    run_both_ways(use_values, Results(source=mixed), left, right)
    run_both_ways(use_values, Results(source=mixed), left, left)


def test_equality_looks_at_every_field():
    assert run_both_ways(use_values, Results(source=CONSTANT), 0, 0).truths[6]
    for change in ({"count": 0}, {"flag": False}, {"share": 0.5}, {"bits": Bits(7)}):
        assert not run_both_ways(use_values, Results(source=replace(CONSTANT, **change)), 0, 0).truths[6]
