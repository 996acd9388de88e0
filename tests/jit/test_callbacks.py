import pytest

from simcore.jit import Block, compiled
from simcore.jit.callbacks import Callback, call_back


class Counter(Block):
    code: int
    data: int
    count: int


def count_twice(counter: Counter) -> int:
    counter.count = 10
    call_back(counter.code, counter.data)
    call_back(counter.code, counter.data)
    return counter.count


@pytest.mark.parametrize("prepare", [compiled, lambda function: function])
def test_machine_code_sees_what_python_did_and_passes_on_what_it_raised(prepare):
    def add_one():
        counter.count += 1
        if counter.count == limit:
            raise KeyError("too many")

    callback = Callback(add_one)
    counter, limit = Counter(code=callback.code, data=callback.data.address), 99
    assert prepare(count_twice)(counter) == 12
    limit = 11
    with pytest.raises(KeyError, match="too many"):
        prepare(count_twice)(counter)
    assert counter.count == 11
