import pytest

from generation.ink import files
from tests.support.visitors import STROKES, Browser, run_jobs

pytestmark = pytest.mark.django_db
LETTERS = [{"strokes": STROKES[: n + 1], "key": f"letter-{n}"} for n in range(2)]


def sheet(browser, **order):
    ordered = browser.send("/invent/order/", key="k", **order).json()
    run_jobs()
    return browser.read(ordered["sheet"])


@pytest.mark.parametrize("letters", [[], LETTERS], ids=["from nothing", "from letters"])
def test_ten_new_letters_that_only_their_visitor_can_download(letters):
    browser = Browser()
    invented = sheet(browser, letters=letters)
    strokes = invented["downloads"]["ndjson"]
    assert len(set(invented["inventions"])) == 10
    assert len(files.decode("sheet.ndjson", browser.get(strokes).content)) == 10
    assert Browser().get(strokes).status_code == 404


@pytest.mark.data
def test_an_alphabet_lends_ten_of_its_letters():
    assert len(set(sheet(Browser(), alphabet="Korean")["examples"])) == 10


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"alphabet": "Elvish"}, "alphabet"),
        ({"letters": LETTERS * 6}, "at most 10"),
        ({"letters": [{"strokes": STROKES * 20, "key": "k"}]}, "more ink"),
        ({"letters": [{"strokes": [[[9, 9, 0], [9, 12, 5]]] * 21, "key": "k"}]}, "over 20 strokes"),
        (
            {"letters": [{"strokes": [[[9, 9, 0], [9, 12, 5]]] * 13, "key": "k"}] * 10},
            "130 strokes",
        ),
    ],
)
def test_an_impossible_order_is_refused(order, cause):
    assert cause in Browser().send("/invent/order/", key="k", **order).json()["error"]
