import pytest

from generation.models import Visitor
from judging import kinds
from judging.studies import games
from tests.support.visitors import Browser

pytestmark = pytest.mark.django_db


def join(typed):
    return Browser().get("/join/", {"code": typed})


def test_one_field_finds_a_room_a_class_or_a_duel_however_it_is_typed():
    room = Browser().post("/rooms/new/").url.removesuffix("wall/")
    lesson, duel = (games.start(k, Visitor.objects.create()) for k in (kinds.CLASS, kinds.DUEL))
    places = {
        room.split("/")[2]: room,
        lesson.collection.code: f"/s/{lesson.key}/",
        duel.key: f"/s/{duel.key}/",
    }
    for code, place in places.items():
        typings = [code.swapcase(), f" {code[:3]}-{code[3:]} ", f"http://inkling.test/s/{code}/"]
        assert [join(typed).url for typed in typings] == [place] * 3
    assert join(duel.collection.code).status_code == 404  # only its link opens a duel


@pytest.mark.parametrize(
    "address", ["/join/?code=NOPE", "/room/NOPE/", "/room/NOPE/wall/", "/c/NOPE/", "/s/NOPE/"]
)
def test_a_mistyped_code_comes_back_in_a_field(address):
    page = Browser().get(address)
    assert page.status_code == 404
    assert 'action="/join/"' in page.text and 'name="code" value="NOPE"' in page.text


def test_any_missing_page_has_the_field_and_what_is_typed_stays_text():
    assert 'name="code"' in Browser().get("/rom/ABC123/").text
    assert "<b>" not in join('"><b>').text


def test_guessing_is_slowed():
    guesser = Browser()
    answers = [guesser.get("/join/?code=NOPE").status_code for _ in range(21)]
    assert answers == [404] * 20 + [429]
