import pytest

from tests.support.letters import handwritten, letter
from tests.support.visitors import Browser, run_jobs

pytestmark = pytest.mark.django_db


def payload(drawing, key):
    return {"strokes": [stroke.tolist() for stroke in drawing.strokes], "key": key}


CLASSES = [payload(letter(name), name) for name in "FZT"]


def answer(test):
    browser = Browser()
    ticket = browser.send("/which/ask/", classes=CLASSES, test=payload(test, "test")).json()
    run_jobs()
    return browser.read(ticket["status"])["result"]


def test_a_sign_taught_once_is_recognised_at_another_size(rng):
    said = answer(handwritten("Z", rng).moved(0.6, (30, 5)))
    assert (said["choice"], said["familiar"]) == (1, True)
    assert said["shares"][1] > 0.9 and sum(said["shares"]) == pytest.approx(1)
    assert "<animate" in said["morph"]


def test_a_sign_never_taught_is_said_to_be_new():
    assert not answer(letter("C"))["familiar"]


@pytest.mark.parametrize(
    ("classes", "cause"), [(CLASSES[:1], "at least 2"), (CLASSES * 4, "at most 10")]
)
def test_too_few_or_too_many_signs_are_refused(classes, cause):
    assert cause in Browser().send("/which/ask/", classes=classes, test=CLASSES[0]).json()["error"]
