import re

import pytest

from generation import rooms
from generation.models import Collection, Job, Sample
from generation.tasks import draw
from tests.support.visitors import Browser, run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def host():
    return Browser()


@pytest.fixture
def room(host):
    return host.post("/rooms/new/").url.removesuffix("wall/")


def tiles(browser, room, has=""):
    return browser.read(f"{room}wall/state/?has={has}")["tiles"]


def test_another_kind_of_collection_is_no_room():
    code = Collection.objects.create(kind=Collection.Kind.STUDY).code
    assert Browser().get(f"/room/{code}/wall/state/").status_code == 404


def test_a_drawing_hangs_at_once_and_the_reply_joins_it(host, room):
    Browser().draw(f"{room}strokes/")
    [tile] = tiles(host, room)
    assert "<path" in tile["person"] and not tile["machine"]
    run_jobs()
    assert "<path" in tiles(host, room)[0]["machine"]
    assert "person" not in tiles(host, room, has=tile["id"])[0]


def test_the_host_alone_hides_a_drawing_and_its_drawer_cannot_bring_it_back(host, room):
    drawer, guest = Browser(), Browser()
    drawer.draw(f"{room}strokes/")
    [tile] = tiles(guest, room)
    assert guest.send(f"{room}host/", action="hide", sample=tile["key"]).status_code == 403
    host.send(f"{room}host/", action="hide", sample=tile["key"])
    assert drawer.send(f"{tile['link']}share/", action="show").status_code == 404
    assert tiles(guest, room) == []
    assert guest.get(tile["link"]).status_code == 404
    assert tiles(host, room)[0]["hidden"]


def test_what_a_hidden_pen_hangs_is_hidden_until_the_host_shows_the_pen(host, room):
    drawer, guest = Browser(), Browser()
    pen = re.search(r'"pen": "(\w+)"', drawer.get(room.lower()).text)[1]
    assert drawer.send(f"{room}host/", action="show", pen=pen).status_code == 403
    for _ in range(2):
        host.send(f"{room}host/", action="hide", pen=pen)
    assert guest.read(f"{room}wall/state/")["hidden_pens"] == [pen]
    drawer.draw(f"{room}strokes/")
    guest.draw(f"{room}strokes/")
    host.send(f"{room}host/", action="show", pen=pen)
    drawer.draw(f"{room}strokes/")
    assert [tile["hidden"] for tile in tiles(host, room)] == [False, False, True]
    assert ["take_down" in tile for tile in tiles(guest, room)] == [False, True]
    assert [tile["hidden"] for tile in drawer.read(f"{room}state/")["tiles"]] == [False, True]


def test_taking_a_drawing_down_while_the_machine_copies_it_fails_no_job(room, monkeypatch):
    Browser().draw(f"{room}strokes/")
    monkeypatch.setattr(draw, "handwriting", lambda _: rooms.take_down(Sample.objects.get()) or [])
    run_jobs()
    assert (Job.objects.get().state, Sample.objects.count()) == ("done", 0)


def test_a_deleted_room_takes_its_drawings_with_it(room):
    Browser().draw(f"{room}strokes/")
    run_jobs()
    rooms.delete(Collection.objects.get())
    assert Browser().get(room).status_code == 404
    assert not Sample.objects.exists()


def test_its_drawer_alone_takes_a_drawing_down_even_in_a_closed_room(host, room):
    (drawer := Browser()).draw(f"{room}strokes/")
    run_jobs()
    [tile] = tiles(host, room)
    address = f"{room}take-down/{tile['key']}/"
    assert host.send(address).status_code == 403
    host.send(f"{room}host/", action="close")
    assert [drawer.send(address).status_code for _ in range(2)] == [200, 200]
    assert not Sample.objects.exists()


def test_a_host_has_no_say_outside_their_room(host, room):
    Browser().draw()
    elsewhere = str(Sample.objects.get().key)
    assert host.send(f"{room}host/", action="hide", sample=elsewhere).status_code == 404


def test_a_closed_room_takes_no_drawings(host, room):
    host.send(f"{room}host/", action="close")
    assert "closed" in Browser().draw(f"{room}strokes/").json()["error"]
    host.send(f"{room}host/", action="open")
    assert Browser().draw(f"{room}strokes/").status_code == 200
