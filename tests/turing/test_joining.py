from functools import partial
from uuid import uuid4

import pytest

from generation.models import Visitor
from generation.web import codes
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


def routes(room, lesson="NOPE"):
    """Every request whose answer tells a right code from a wrong one."""
    tails = ["", "state/", "wall/", "wall/state/", "picture.png"]
    posts = ["strokes/", "host/", f"take-down/{uuid4()}/", "delete/"]
    gets = [f"/join/?code={room}", f"/c/{lesson}/", *(f"/room/{room}/{tail}" for tail in tails)]
    return [("get", each) for each in gets] + [("post", f"/room/{room}/{tail}") for tail in posts]


def new_room(host):
    return host.post("/rooms/new/").url.split("/")[2]


def test_past_the_limit_on_misses_a_right_code_gets_the_answer_of_a_wrong_one():
    guesser, room = Browser(), new_room(Browser())
    lesson = games.start(kinds.CLASS, Visitor.objects.create()).collection.code
    tried = [getattr(guesser, how)(path).status_code for how, path in (routes("NOPE") * 2)[:20]]
    assert 429 not in tried
    for how, path in routes(room, lesson) + routes("NOPE"):
        assert getattr(guesser, how)(path).status_code == 429, path
    assert Browser().get(f"/room/{room}/").status_code == 200


def test_new_cookies_do_not_lift_the_limit_and_those_inside_carry_on(monkeypatch):
    monkeypatch.setattr(codes, "CROWD", 1)
    pupil = partial(Browser, REMOTE_ADDR=uuid4().hex)
    room, member = new_room(host := pupil()), pupil()
    member.get("/join/", {"code": room.lower()})
    assert {pupil().get("/room/NOPE/").status_code for _ in range(20)} == {404}
    assert pupil().get(f"/room/{room}/").status_code == 429
    for inside in (member, host):
        assert inside.get(f"/room/{room}/wall/state/").status_code == 200
    assert member.draw(f"/room/{room}/strokes/").status_code == 200
    assert host.get(f"/room/{new_room(host)}/wall/").status_code == 200


def test_right_codes_and_phones_left_in_a_deleted_room_count_as_no_misses(monkeypatch):
    monkeypatch.setattr(codes, "CROWD", 1)
    pupil = partial(Browser, REMOTE_ADDR=uuid4().hex)
    room = new_room(host := pupil())
    assert {pupil().get("/join/", {"code": room}).status_code for _ in range(21)} == {302}
    host.post(f"/room/{room}/delete/")
    assert {host.get(f"/room/{room}/state/").status_code for _ in range(21)} == {404}
    assert pupil().get("/room/NOPE/").status_code == 404
