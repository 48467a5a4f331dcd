import io
import json

import numpy as np
import pytest
import sympy
from django.core.management import CommandError, call_command
from PIL import Image


def discover(path, *options):
    call_command("discover", path, *options, stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture
def table(tmp_path, rng):
    a, b, c = rng.uniform(1, 5, (3, 40))
    rows = np.column_stack([a, b, c, a * b**2 / c, rng.normal(size=40)])
    lines = ["I;mass (kg);lambda;E;luck;name", *(";".join(map(str, [*r, "Ada"])) for r in rows)]
    (path := tmp_path / "table.csv").write_text("\n".join(lines))
    return path


def test_json_holds_a_formula_that_sympy_reads_in_the_columns_names(table):
    found = json.loads(discover(table, "--target", "E", "--json"))
    current, mass, wavelength = map(sympy.Symbol, ["I", "mass (kg)", "lambda"])
    assert sympy.sympify(found["formula"]) == current * mass**2 / wavelength


def test_no_law_is_null_or_plain_words_with_the_best_fit(table):
    options = ("--target", "luck", "--using", "I")
    found = json.loads(discover(table, *options, "--json"))
    assert found["formula"] is None
    assert found["fit"] in [candidate["formula"] for candidate in found["front"]]
    assert discover(table, *options).startswith(
        "no law found\nBest fit, which is not a law: luck ≈"
    )


def test_skipped_columns_are_named_and_the_fit_is_plotted(tmp_path):
    rows = (f"{n},Ada,9.81,{n % 7 + n / 50},{4 * (n % 7 + n / 50)}" for n in range(1, 21))
    (path := tmp_path / "t.csv").write_text("\n".join(["id,name,g,$x^$,y", *rows]))
    printed = discover(path, "--target", "y", "--out", tmp_path / "fit.png")
    assert printed.startswith("y = 4*[$x^$]\n")
    assert "Skipped id (an index), name (text), g (constant)." in printed
    assert np.ptp(Image.open(tmp_path / "fit.png").convert("L")) > 200


def test_a_column_that_is_needed_or_mostly_numbers_must_be_all_numbers(table):
    with pytest.raises(CommandError, match="'name' is text, such as 'Ada'"):
        discover(table, "--target", "E", "--using", "name")
    table.write_text(table.read_text() + "\nabout 2;1;1;1;1;Ada")
    with pytest.raises(CommandError, match="row 42: column 'I' holds 'about 2'"):
        discover(table, "--target", "E")


def test_dates_are_time_and_a_shared_unit_is_taken_off(tmp_path):
    rows = (f'01/{month:02}/2020,"${1000 + 30 * month:,}"' for month in range(1, 13))
    (path := tmp_path / "t.csv").write_text("\n".join(["paid,y", *rows]))
    with pytest.raises(CommandError, match="order is unclear: add --dates dmy or mdy"):
        discover(path, "--target", "y")
    printed = discover(path, "--target", "y", "--dates", "dmy")
    assert printed.startswith("y = 30*paid + 1030\nColumn 'paid' is in months since 2020-01-01.")
    assert "Read y in $." in printed
