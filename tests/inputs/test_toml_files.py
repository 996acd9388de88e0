"""TOML files as people type and save them."""

import tomllib
import warnings
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

import simcore
from simcore.experiments.tips.files import read_tips
from simcore.inputs.parsing import whole_number
from simcore.inputs.toml_files import read_toml
from simcore.rules.loading import load_rules


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("three_scores = [100, 200, 300, 1 000]", (100, 200, 300, 1000)),
        ("three_scores = 100 200 1 000", (100, 200, 1000)),
        ("three_scores = [100, 1\u202f200]  # thin space", (100, 1200)),
        ("three_scores = [\n  100,  # one\n  1 000,\n]", (100, 1000)),
        ("talons = none", ()),
        ("opening_steps = [–200, 1500, 3000]", (-200, 1500, 3000)),
    ],
)
def test_lists(write, line, value):
    with warnings.catch_warnings(action="error"):
        assert getattr(load_rules(write("house.toml", line)).options, line.split()[0]) == value


def test_a_list_that_falls_gets_a_warning_and_one_with_two_readings_is_refused(write):
    with pytest.warns(match="read as 100, 300, 200, which is not in rising order"):
        load_rules(write("house.toml", "three_scores = [100,300,200]"))
    for scores in ("100, 200, 1,200", "100,200,300,800,1,200"):
        with pytest.raises(simcore.BadInput, match="1200 or 1, 200"):
            load_rules(write("house.toml", f"three_scores = [{scores}]"))


@pytest.mark.parametrize("beside", ["", "splash = yes\n"])
@pytest.mark.parametrize(
    "text",
    [
        'title = "The “big” freeze"',
        "title = 'Bob’s night'",
        'title = """\nx = a b\n[1,000]\n"""',
        'title = "a\u2028b"',
    ],
)
def test_valid_toml_is_read_as_it_stands(write, text, beside):
    assert read_toml(Path(write("study.toml", beside + text)))["title"] == tomllib.loads(text)["title"]


@given(st.text(alphabet="ab =#\"'“’\\[]{},.\n10"), st.booleans())
def test_any_string_survives_beside_a_line_that_needs_mending(tmp_path_factory, title, multiline):
    file = tmp_path_factory.getbasetemp() / "any.toml"
    file.write_text(f"a = yes\n{tomli_w.dumps({'title': title}, multiline_strings=multiline)}b = no", "utf-8")
    assert read_toml(file) == {"a": "yes", "title": title, "b": "no"}


@pytest.mark.parametrize(
    ("line", "value"),
    [
        (r'first = "C:\Users\me\a.py"', r"C:\Users\me\a.py"),
        (r'against = ["C:\Users\a.py", "club"]', [r"C:\Users\a.py", "club"]),
        ("title = “Bob’s night”", "Bob's night"),
        ("title = Bob's night  # later", "Bob's night"),
        ("set = { frozen = always }", {"frozen": "always"}),
        (
            "set = { talons = 4,3, target = 5,000, tie = 'draw' }",
            {"talons": "4,3", "target": "5,000", "tie": "draw"},
        ),
    ],
)
def test_plain_slips_are_mended(write, line, value):
    assert read_toml(Path(write("study.toml", line))) == {line.split()[0]: value}


def test_a_path_that_toml_reads_as_escapes_is_explained(write):
    study = write("study.toml", '[[experiment]]\ncommand = "compare"\nsecond = "club"\nfirst = "my\\new.py"')
    with pytest.raises(simcore.BadInput, match="Write the path with /"):
        simcore.run_study(study)


def test_other_ways_to_write_numbers(write):
    tip = "[[tip]]\nname = 'x'\nfollow = { a = 1 }\ninstead = { a = 2 }\nstart_scores = [0, 1500]"
    assert read_tips(Path(write("tips.toml", tip)))[0].start_scores == (0, 1500)
    assert whole_number("–200") == whole_number("—200") == -200


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(write, encoding):
    assert (
        read_toml(Path(write("study.toml", 'title = "Zoë’s café"'.encode(encoding))))["title"] == "Zoë’s café"
    )
    case = '{"melds": "KKK", "note": "café"}'
    clean = list(simcore.verify(write("clean.jsonl", case.encode())))
    assert list(simcore.verify(write("cases.jsonl", case.encode(encoding)))) == clean


@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "set = {{ {} = 1 }}"])
def test_a_key_of_very_many_parts_is_refused(write, form):
    with pytest.raises(simcore.BadInput, match="at most 100 parts"):
        load_rules(write("house.toml", form.format(".".join("a" * 20_000))))
