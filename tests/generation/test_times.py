from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from generation.tables.dates import DateError
from generation.tables.times import elapsed

DAYS = [0, 1, 2, 9, 10, 11, 400]  # across a leap day


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y"),
        *("%A, %dth %B %Y", "%Y%m%d", "%Y-%m-%dT%H:%M:%S.000", "%m/%d/%Y %I:%M %p"),
    ],
)
def test_every_way_of_writing_a_date_gives_the_same_days(form):
    found = elapsed([(datetime(2020, 2, 20) + timedelta(n)).strftime(form) for n in DAYS] + ["NA"])
    np.testing.assert_equal(found.values, [*DAYS, np.nan])
    assert found.unit == "days since 2020-02-20"


@pytest.mark.parametrize(
    ("column", "values", "unit"),
    [
        (["2019-12", "2020-01", "2020-03"], [0, 1, 3], "months since 2019-12-01"),
        (["2020-01-31", "2020-02-29", "2020-04-30"], [0, 1, 3], "months since 2020-01-31"),
        (["Dec-68", "Jan-69", "Mar-69"], [0, 1, 3], "months since 1968-12-01"),
        (["2020Q1", "2020Q2", "Q1 2021"], [0, 3, 12], "months since 2020-01-01"),
        ([date(2003, 7, 1), date(2001, 7, 1), None], [2, 0, np.nan], "years since 2001-07-01"),
        (["01.02.2020", "03.02.2020"], [0, 2], "days since 2020-02-01"),
        (  # the clocks go forward
            ["2021-03-28T01:00+01:00", "2021-03-28T03:00+02:00", "2021-03-28T02:00Z"],
            [0, 1, 2],
            "hours since 2021-03-28 UTC",
        ),
        (np.array(["2020-03-01", "NaT", "2020-03-04"], "M8[ns]"), [0, np.nan, 3], "days since"),
        (pd.to_timedelta([90, 86_401], "s"), [90, 86_401], "seconds since 0:00:00"),
        (["1:23.4", "2:00.0"], [83.4, 120], "seconds"),
        (["23:30", "23:40", "23:50", "0:00", "0:10", "0:20"], range(1410, 1470, 10), "minutes"),
        (["0:00", "5:00", "10:00", "15:00", "0:00", "5:00"], [0, 300, 600, 900, 0, 300], "minutes"),
    ],
)
def test_the_unit_suits_the_steps(column, values, unit):
    found = elapsed(column)
    np.testing.assert_allclose(found.values, values)
    assert found.unit.startswith(unit)


def test_an_order_settles_dates_that_read_both_ways():
    column = ["01/01/2020", "01/02/2020", "01/03/2020"]
    assert [elapsed(column, order).unit[:4] for order in ("dmy", "mdy")] == ["mont", "days"]
    with pytest.raises(DateError, match=r"'01/02/2020'.* --dates dmy or mdy"):
        elapsed(column)


@pytest.mark.parametrize(
    ("column", "words"),
    [
        (["2021-02-27", "2021-02-28", "2021-02-29"], "but for '2021-02-29'"),
        (["13/01/2020", "14/01/2020", "01/15/2020"], "but for '01/15/2020'"),
        (["Mar 1", "Mar 2"], "without a year"),
    ],
)
def test_dates_that_cannot_be_read_say_why(column, words):
    with pytest.raises(DateError, match=words):
        elapsed(column)


@pytest.mark.parametrize("column", [["May", "June"], ["S1", "S2"], ["1-5", "6-10"], ["", "NA"], []])
def test_other_text_is_no_time(column):
    assert elapsed(column) is None
