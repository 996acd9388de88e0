"""Each lane operation gives the same bits compiled as its reference implementation does."""

import inspect

import numpy as np
import pytest

from simcore.api import NO_CARDS, Cards, GridLayout
from simcore.jit import Block, NativeError, compiled, lanes
from simcore.jit.blocks import ArrayOf

WIDTH = 32
OUTPUTS = 8
ROWS = 5
ITEMS = np.array([7, -128, 0, 127, -1, 3, 90], np.int8)


class Tables(Block):
    ints: ArrayOf("int16", 2, False)
    floats: ArrayOf("float32", 2, False)
    pairs: ArrayOf("int16", 2, False)
    int_results: ArrayOf("int16", 2, True)
    float_results: ArrayOf("float32", 2, True)
    product: ArrayOf("float32", 2, True)
    digits: ArrayOf("int16", 2, True)
    total: float
    row_address: int
    result_address: int
    above: int


def use_shared_operations(table, results, first_row, second_row, number):
    """Use the operations that vectors of ints and of floats both have."""
    first = lanes.get(table, first_row, WIDTH)
    second = lanes.get(table, second_row, WIDTH)
    lanes.put(results, 0, first + second)
    lanes.put(results, 1, first - second)
    lanes.put(results, 2, first * second)
    lanes.put(results, 3, (first + number) * number - number)
    lanes.put(results, 4, first * second + first)  # A fused multiply-add would round differently.
    lanes.put(results, 5, lanes.maximum(first, second) - lanes.minimum(first, second))
    lanes.put(results, 6, lanes.where_above(first, second, first - second))
    lanes.put(results, 7, lanes.sum_of(table, (first_row, second_row, first_row), WIDTH))
    first += second
    first *= second
    first -= number
    lanes.put(results, 8, first)


def use_every_operation(tables: Tables, first_row: int, second_row: int, number: int) -> None:
    use_shared_operations(tables.ints, tables.int_results, first_row, second_row, number)
    use_shared_operations(tables.floats, tables.float_results, first_row, second_row, number / 7)
    floats = lanes.get(tables.floats, first_row, WIDTH)
    lanes.put(tables.float_results, 9, floats / lanes.get(tables.floats, second_row, WIDTH))
    lanes.put(tables.float_results, 10, lanes.sqrt(floats * floats + 1.5))
    lanes.put(tables.digits, 0, lanes.digits(number * 0x123456789ABC))
    tables.total = lanes.total(floats) + lanes.lane(lanes.digits(0x123456789ABC), number)
    digits = lanes.digits(number * 0x123456789ABC)
    lanes.put(tables.digits, 1, lanes.look_up(ITEMS, digits - 4))  # Some indices are past each end.
    first, second = lanes.column((digits, digits * -3 + 1), number)
    tables.total += 100 * first + second
    row, other = lanes.load(tables.row_address, 16), lanes.filled(number, 16)
    lanes.store(
        tables.result_address, row * lanes.largest(row) + lanes.as_floats(lanes.digits(number * 0x1234567))
    )
    tables.above = lanes.digits_above(row, other / 1000)
    floats /= 3
    lanes.put(tables.float_results, 11, floats)
    lanes.put(tables.product, 0, lanes.times(lanes.get(tables.ints, first_row, WIDTH), tables.pairs, OUTPUTS))


def random_tables(seed, **replacements):
    rng = np.random.default_rng(seed)
    ints = rng.integers(-(2**15), 2**15, (ROWS, WIDTH), np.int16)
    ints[rng.random(ints.shape) < rng.choice([0, 0.7, 1])] = 0  # `times` skips the pairs of zeros.
    ints[-1] = -(2**15)  # These make the sums of `times` wrap.
    magnitudes = 10.0 ** rng.integers(-4, 5, (ROWS, WIDTH))  # These make the order of additions matter.
    arrays = {
        "ints": ints,
        "floats": (rng.normal(size=(ROWS, WIDTH)) * magnitudes).astype(np.float32),
        "pairs": rng.integers(-(2**15), 2**15, (WIDTH // 2, 2 * OUTPUTS), np.int16),
        "int_results": np.zeros((9, WIDTH), np.int16),
        "float_results": np.zeros((13, WIDTH), np.float32),
        "product": np.zeros((1, OUTPUTS), np.float32),
        "digits": np.zeros((2, 16), np.int16),
    }
    addresses = {"row_address": arrays["floats"][1], "result_address": arrays["float_results"][12]}
    return Tables(**(arrays | replacements), **{name: row.ctypes.data for name, row in addresses.items()})


def test_every_operation_gives_the_same_bits():
    for seed in range(200):
        numbers = (seed % ROWS, seed // ROWS % ROWS, 37 * seed - 3000)
        interpreted, native = random_tables(seed), random_tables(seed)
        use_every_operation(interpreted, *numbers)
        compiled(use_every_operation)(native, *numbers)
        assert (native.total, native.above) == (interpreted.total, interpreted.above), seed
        for name, array in native.arrays.items():
            assert array.tobytes() == interpreted.arrays[name].tobytes(), (seed, name)


def test_times_is_a_matrix_product():
    matrix = np.random.default_rng(0).integers(-99, 99, (WIDTH, OUTPUTS), np.int16)
    pairs = np.zeros((WIDTH // 2, 2 * OUTPUTS), np.int16)
    for (i, j), weight in np.ndenumerate(matrix):
        pairs[i // 2, 2 * j + i % 2] = weight
    vector = np.arange(WIDTH, dtype=np.int16)
    assert lanes.times(vector, pairs, OUTPUTS).tolist() == (vector.astype(int) @ matrix).tolist()


@pytest.mark.parametrize(
    ("row", "replacements"),
    [
        (-1, {}),
        (ROWS, {}),
        (0, {"ints": np.zeros((ROWS, WIDTH // 2), np.int16)}),
        (0, {"int_results": np.zeros((8, WIDTH), np.int16)}),
        (0, {"product": np.zeros((1, 2 * OUTPUTS), np.float32)}),
    ],
)
def test_a_missing_row_or_a_wrong_width_is_refused(row, replacements):
    for function, error in ((use_every_operation, IndexError), (compiled(use_every_operation), NativeError)):
        with pytest.raises(error, match="no such row"):
            function(random_tables(0, **replacements), row, 0, 1)


def test_a_matrix_with_too_few_rows_is_refused():
    tables = random_tables(0, pairs=np.zeros((WIDTH // 2 - 1, 2 * OUTPUTS), np.int16))
    with pytest.raises(NativeError, match="no such row"):
        compiled(use_every_operation)(tables, 0, 0, 1)


def test_every_operation_is_tested():
    tested = {*use_shared_operations.__code__.co_names, *use_every_operation.__code__.co_names}
    assert {name for name, _ in inspect.getmembers(lanes, inspect.isfunction)} - {"overload"} <= tested


class Cells(Block):
    rows: ArrayOf("int16", 2, True)
    cards: Cards


GRID = GridLayout().grid(held=4, flag=2)


def fill_cells(cells: Cells, flag: int) -> None:
    lanes.put(cells.rows, 0, cells.cards.counts())
    lanes.put(cells.rows, 1, GRID.at_each(cells.cards.counts(), flag))


@pytest.mark.parametrize("run", [fill_cells, compiled(fill_cells)], ids=["interpreted", "compiled"])
def test_a_grid_gives_the_cells_of_all_kinds_of_card_at_once(run):
    counts = [0, 1, 2, 3, 4, 12, 0, 7, 0, 0, 1, 2, 8, 6, 4]
    cells = Cells(rows=np.zeros((2, 16), np.int16), cards=sum(map(Cards.of, range(15), counts), NO_CARDS))
    run(cells, 5)
    assert cells.rows[:, :15].tolist() == [counts, [GRID.at(count, 5) for count in counts]]
