"""Draw, get nine, judge and see the score: by touch in Chromium, and by mouse in Firefox."""

import time

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.firefox import Firefox
from tests.support.hands import LETTER, draw_by_touch, sign_in, tap
from tests.support.judges import SETTLE_MS, fits_without_scrolling, judge, side_for, trial_on

pytestmark = pytest.mark.data

CORNERS = np.concatenate(LETTER)
KEPT = "JSON.parse(sessionStorage.draw)"
OUTCOMES = [True] * 7 + [False] * 3


def assert_holds_the_letter(kept, pointer):
    """What the pad has kept has each corner where it was put."""
    assert (kept["pointer"], len(kept["strokes"])) == (pointer, len(LETTER))
    points = np.concatenate(kept["strokes"])[:, :2]
    assert np.linalg.norm(points[:, None] - CORNERS, axis=2).min(axis=0).max() < 1


@pytest.mark.browser
def test_by_touch_from_pen_strokes_to_the_id_level(site, phone, new_page):
    """It comes first, since the dashboard's verdict is that of one judge."""
    sign_in(dashboard := new_page(), site)
    phone.goto(site.url)
    draw_by_touch(phone)
    assert_holds_the_letter(phone.evaluate(KEPT), "touch")
    assert phone.evaluate("scrollY") == 0
    phone.tap("#submit")
    expect(phone.locator("[data-status]")).to_contain_text("Nine new ones")
    expect(phone.locator("[data-sheet] svg")).to_have_count(9)
    tap(phone, "More")
    expect(phone.locator("#more")).to_be_visible()
    phone.touchscreen.tap(5, 300)
    expect(phone.locator("#more")).to_be_hidden()

    tap(phone, "Judge")
    trial_on(phone, 1)
    assert fits_without_scrolling(phone)
    judge(site, phone, OUTCOMES)
    expect(phone.locator("#score")).to_have_text("7 of 10")
    expect(phone.get_by_text("✗ your pick")).to_have_count(3)
    card = dashboard.locator("article", has_text="Demonstration: New examples")
    expect(card.locator("[data-id-level]")).to_have_text("70.0%")
    expect(card).to_contain_text("Inconclusive")

    result = phone.url
    tap(phone, "Play on")
    trial_on(phone, 1)
    for go in (phone.go_back, phone.reload):
        go()
        expect(phone.locator("#score")).to_have_text("7 of 10")
    expect(phone.locator(".reviewed")).to_have_count(10)
    dashboard.goto(result)
    expect(dashboard.locator("h1")).to_have_text("A player got 7 of 10 right")
    expect(dashboard.locator(".reviewed")).to_have_count(0)


@pytest.mark.firefox
def test_in_firefox(site, tmp_path):
    with Firefox(tmp_path) as firefox:
        firefox.goto(site.url)
        firefox.draw(LETTER)
        assert_holds_the_letter(firefox.evaluate(KEPT), "mouse")
        firefox.click("#submit")
        firefox.wait_for("[data-status]", "Nine new ones")
        assert firefox.count("[data-sheet] svg") == 9
        firefox.click("nav [href='/judge/']")
        for number, is_right in enumerate(OUTCOMES, 1):
            firefox.wait_for(".trial #count", f"{number} of ")
            firefox.wait_for("[data-board]:not(.blank) .choice:enabled")
            time.sleep(SETTLE_MS / 1000)
            key = firefox.find("[data-choices]").get_attribute("data-key")
            firefox.click(f".choice:nth-child({side_for(site, key, is_right) + 1})")
        firefox.wait_for("#score", "7 of 10")
        assert firefox.find("main").text.count("✗ your pick") == 3
        assert firefox.errors(site.url) == []
