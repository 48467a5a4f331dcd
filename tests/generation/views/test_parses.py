import re
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.letters import letter, painted, saved
from tests.support.visitors import Browser, run_jobs

pytestmark = pytest.mark.django_db


def explanation(browser, response):
    run_jobs()
    return browser.read(response.json()["status"])["result"]


def numbers(figure):
    return [text.text for text in ElementTree.fromstring(figure).findall(".//{*}text")]


def test_the_parses_come_from_the_image_and_not_from_the_strokes():
    browser, [bar, stem] = Browser(), letter("T").strokes
    odd = [stem[::-1].tolist(), bar[:8].tolist(), bar[7:].tolist()]
    shown = explanation(browser, browser.draw("/how/strokes/", strokes=odd))
    best, scores = shown["parses"][0], [parse["score"] for parse in shown["parses"]]
    assert len(scores) == 5 and scores == sorted(scores, reverse=True)
    assert numbers(shown["real"]["figure"]) == ["1", "2", "3"]
    assert numbers(best["figure"]) == ["1", "2"]
    assert best["story"] == ["starts on its own", "starts along 1"]


def refitted(browser, response, name):
    strokes = [stroke.tolist() for stroke in letter(name).strokes]
    refits = explanation(browser, browser.draw(response.json()["refit"], strokes=strokes))["refits"]
    return refits, [int(r["log_prob"].replace("−", "-").replace(",", "")) for r in refits]


def test_each_parse_is_refitted_and_finds_its_own_letter_likelier():
    browser, strokes = Browser(), [stroke.tolist() for stroke in letter("T").strokes]
    shown = explanation(browser, response := browser.draw("/how/strokes/", strokes=strokes))
    (refits, own), (_, other) = (refitted(browser, response, name) for name in "TC")
    assert shown["can_refit"] and min(own) > max(other)
    counts = [refit["figure"].count("<animate") for refit in refits]
    assert counts == [len(parse["story"]) for parse in shown["parses"]]
    assert [own[n] for n, refit in enumerate(refits) if refit["is_best"]] == [max(own)]
    assert Browser().draw(response.json()["refit"], strokes=strokes).status_code == 404


def test_an_upload_has_parses_but_no_real_strokes():
    browser, image = Browser(), SimpleUploadedFile("c.png", saved(painted("C")))
    shown = explanation(browser, browser.post("/how/image/", {"image": image, "key": "k"}))
    assert shown["real"] is None
    assert len(shown["parses"][0]["story"]) == 1
    for parse in shown["parses"]:
        parts = [int(count) for count in re.findall(r"in (\d+) parts", str(parse["story"]))]
        assert parse["figure"].count('class="break"') == sum(parts) - len(parts)
    assert "parts" in str(shown["parses"])


@pytest.mark.data
def test_omniglot_lends_a_character_with_its_real_strokes():
    browser = Browser()
    shown = explanation(browser, response := browser.send("/how/omniglot/"))
    assert shown["real"]["who"].startswith("A person")
    assert len(refitted(browser, response, "T")[0]) == len(shown["parses"])
