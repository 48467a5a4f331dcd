"""What an app that unfurls a link sees. It keeps no cookies, and runs no script."""

import html
import io
import re

import numpy as np
import pytest
from django.test import Client
from PIL import Image

from generation.models import Collection, Sample
from generation.scenes import arranging
from judging.models import Study
from tests.generation.scenes.staging import SCENE
from tests.judging.playing import BARE, Player, plain_study, use_scribe
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db
SITE = "https://ink.example.org"


@pytest.fixture(autouse=True)
def scribe_at_a_public_address(monkeypatch, settings):
    use_scribe(monkeypatch)
    settings.PUBLIC_URL = SITE


def tags(address):
    page = Client().get(address, follow=True).text
    found = re.findall(r'property="og:([\w:]+)"[^>]*content="(.*?)"', page)
    return {name: html.unescape(value) for name, value in found}


def picture(address):
    said = tags(address)
    assert said["title"] and said["description"]
    assert said["url"].startswith(f"{SITE}/") and said["image"].startswith(f"{SITE}/")
    image = Image.open(io.BytesIO(Client().get(said["image"].removeprefix(SITE)).content))
    assert (image.format, image.size) == (
        "PNG",
        (int(said["image:width"]), int(said["image:height"])),
    )
    assert (np.asarray(image.convert("L")) < 128).mean() > 0.002  # it has ink
    return image.tobytes()


def test_each_sort_of_link_has_a_picture_of_its_own():
    maker = Player()
    wall, drawn = maker.post("/rooms/new/").url, maker.draw().json()
    maker.draw(wall.replace("wall", "strokes"), strokes=[[[20, 20, 0], [80, 80, 500]]])
    more = maker.send(drawn["ask"], take=1).json()
    results = [maker.send("/invent/order/", key="k").json()["made"]]
    duel, _ = maker.post("/duel/").url, maker.post("/class/")
    run_jobs()
    asked = {**arranging.to_json(SCENE), "question": "Is there a cross?"}
    results.append(maker.send("/ask/question/", **asked).json()["made"])
    for made in results:
        assert tags(made["address"]) == {}
        maker.send(made["own"]["share"], is_shared=True)
    lesson = f"/c/{Study.objects.get(kind='class').collection.code}/"
    links = ["/", wall, duel, lesson, *(each["address"] for each in (drawn, more, *results))]
    assert len(set(map(picture, links))) == len(links)


def test_a_duel_s_preview_owes_nothing_to_either_side_s_drawings():
    link = (host := Player()).post("/duel/").url
    run_jobs()
    before = tags(link), picture(link)
    host.join(Study.objects.get()).copy_all()
    run_jobs()
    assert Study.objects.get().phase == "open"
    assert (tags(link), picture(link)) == before


def test_a_room_s_picture_leaves_out_what_its_host_hid():
    wall = (host := Player()).post("/rooms/new/").url
    bare = picture(wall)
    host.draw(f"/room/{Collection.objects.get().code}/strokes/")
    assert picture(wall) != bare
    Sample.objects.update(hidden=True)
    assert picture(wall) == bare


def test_an_experiment_s_link_says_nothing_of_what_it_tests():
    assert tags(plain_study(**BARE).get_absolute_url()) == {}
