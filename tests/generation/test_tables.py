import contextlib
import csv

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from generation.ink.errors import InputError
from generation.tables.reading import read_table

QUICK = settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@pytest.fixture
def table(tmp_path):
    def read(text, *required):
        path = tmp_path / "t.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path, required)

    return read


@pytest.mark.parametrize("required", [(), ("mass_kg", "speed")])
@pytest.mark.parametrize(
    "text",
    [
        "mass_kg,speed\n1.5,-2\n1234.25,3\n",
        "\ufeffMass Kg ,SPEED\r\n1.5, −2\r\n\r\n1234.25,3",
        "mass_kg,speed\r1.5,-2\r1234.25,3\r",
        "sep=;\nmass_kg;speed;\n1,5;-2;\n1.234,25;3;\n;;\n",
        "speed\tmass_kg\n-2\t1,5\n3\t1\u00a0234,25\n",
        'Report,\n,\n# Source: a, b\nmass_kg,speed\n1.5,-2\n"1,234.25",3\nTotal,1\n',
        "mass_kg,speed\n1.5,-2\n1234.25,3\nMean,0.5\nSD,3.5\n\nSource: my lab book\n",
        '[[{"mass_kg": 1.5, "speed": -2}], [{"mass_kg": 1234.25, "speed": 3}]]',
        '{"a": [{"mass_kg": 1.5, "speed": -2}], "b": [{"mass_kg": 1234.25, "speed": 3}]}',
        '[{"mass_kg": 1.5, "speed": -2}]\n{"mass_kg": 1234.25, "speed": 3}',
        r'"[{\"mass_kg\": 1.5, \"speed\": -2}, {\"mass_kg\": 1234.25, \"speed\": 3}]"',
        '"","mass_kg","speed"\n"1",1.5,-2\n"2",1234.25,3\n',
        "# mass_kg,speed\n1.5,-2\n1234.25,3\n",
        "# Run 4\n# mass_kg,speed\n1.5e+00 -2.0e+00\n1.23425e+03 3.0e+00\n",
        "  mass_kg   speed\n      1.5      -2\n  1234.25       3\n",
        "mass_kg,speed\n1.5,-2\nspeed,,mass_kg\n3,,1234.25\n",
        '[{"mass_kg": 1.5, "speed": -2}]\n[{"speed": "3", "mass_kg": 1234.25}]',
        '{"mass_kg": 1.5, "speed": -2}\n{"mass_kg": 1234.25, "speed": 3}\n',
        "```csv\nmass_kg,speed\n15e-1,-2\n1234.25,３\n```\n",
    ],
)
def test_every_way_of_saving_gives_the_same_numbers(table, text, required):
    found = table(text, *required)
    assert len(found.names) == 2
    assert found.numbers("mass_kg").tolist() == [1.5, 1234.25]
    assert found.numbers("speed").tolist() == [-2, 3]


def test_another_column_settles_the_decimal_mark(table):
    assert table("a;b\n1.234;0,5\n").numbers("a").tolist() == [1234]
    assert table("a;b\n1.234;0.5\n").numbers("a").tolist() == [1.234]
    assert table("a;b\n1,234;2\n").numbers("a", decimal=",").tolist() == [1.234]


def test_missing_values_and_a_row_of_units_are_not_text(table):
    found = table("x,y,name\nm,m/s,\n1,2,Ada\nNA,3,Bo\n4,#N/A,7\n5,6,Cy\n7,8,Di\n")
    np.testing.assert_equal(found.numbers("x"), [1, np.nan, 4, 5, 7])
    assert [found.is_text(name) for name in found.names] == [False, False, True]
    assert "units" in found.notes[0]


@pytest.mark.parametrize("questions", ['Start Date,"How far,\nin m?",Age', "Start Date,far,years"])
def test_the_rows_under_a_qualtrics_header_are_not_data(table, questions):
    ids = ",".join(f'"{{""ImportId"":""{name}""}}"' for name in ("startDate", "QID1", "QID2"))
    rows = "".join(f"2024-05-0{n} 10:00:00,{n},{20 + n}\r\n" for n in range(1, 5))
    found = table(f"StartDate,far,years\r\n{questions}\r\n{ids}\r\n{rows}")
    assert found.numbers("far").tolist() == [1, 2, 3, 4]
    assert found.place(0).endswith("row 4") and not found.notes


def test_r_writes_no_name_above_its_row_names(table):
    assert table('"a" "b"\n"1" 1.5 -2\n"2" 4 3\n', "b").numbers("a").tolist() == [1.5, 4]


def test_names_that_differ_in_case_are_two_columns(table):
    found = table("T,t\n1,\n2,3\n")
    assert found.numbers("T").tolist() == [1, 2]
    assert np.isnan(found.numbers("t")[0])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n", "expected the columns' names"),
        ("b,c\n1,2\n", "no column 'a'. It has: 'b', 'c'"),
        ("a,a\n1,2\n", "2 columns called 'a'"),
        ("a,b\n1,2\n\nc. 2,3\n", "row 4: column 'a' holds 'c. 2'"),
        ("a,b\n1e999,2\n", "holds '1e999'"),
        ("a,b\n1,2\n1,2\n1,5,2\n", "row 4 has 3 cells"),
        ("a,b\n1,2\n1,2\n1,5,2,5\n", "row 4 has 4 cells"),
        ('[{"a": 1}, {"a"', "not valid JSON"),
        ("a;b\n1.234;2\n", "could be either"),
        ("a;b\n1,5;2\n2.5;2\n", "holds '2.5'"),
        ('a,b\n1,"2\n3,4\n5,6\n', "quotation mark"),
        ("a,b\n1,2\n".encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_faults_are_named(table, text, words):
    with pytest.raises(InputError, match=words):
        table(text).numbers("a")


@QUICK
@given(
    st.lists(st.text('ab ,;\t"\n#é', min_size=1).map(str.strip).filter(bool), min_size=1),
    st.sampled_from(",;\t"),
)
def test_text_written_by_the_csv_module_comes_back(tmp_path, cells, separator):
    with (path := tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("name", "n"), *((c, 1) for c in cells)])
    column = read_table(path, ["name", "n"]).column("name")
    assert [column.values[code] for code in column.codes] == cells


@QUICK
@given(st.text('a1.,;\t"\n\r\0 #-e'))
def test_any_text_is_read_or_refused(table, text):
    with contextlib.suppress(InputError):
        found = table(text)
        assert all(len(found.numbers(name)) == len(found) for name in found.names)


def test_a_condition_called_total_keeps_its_last_row(tmp_path):
    (path := tmp_path / "t.csv").write_text("condition,correct\nPart,1\nTotal,0\nTotal,1\n")
    assert len(read_table(path)) == 3
