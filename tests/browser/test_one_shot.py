import pytest
from playwright.sync_api import expect

from tests.support.hands import LETTER, PHONE, draw

pytestmark = pytest.mark.browser

ZIGZAG = [[(25, 25), (80, 27), (24, 80), (82, 82)]]
SMALL_ZIGZAG = [[(30, 35), (72, 32), (33, 70), (70, 74)]]


def test_signs_taught_once_are_recognised_and_survive_a_reload(bare_site, new_page):
    page = new_page(**PHONE)
    page.goto(f"{bare_site.url}/which/")
    for strokes in (LETTER, ZIGZAG):
        draw(page, strokes)
        expect(page.get_by_role("button", name="Which is it?")).to_be_disabled()
        page.get_by_role("button", name="Teach it this").click()
    page.reload()
    draw(page, SMALL_ZIGZAG)
    page.get_by_role("button", name="Which is it?").click()
    expect(page.locator("#verdict")).to_have_text("That is number 2.")
    expect(page.locator("#morph .moving path").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Remove sign 1").click()
    expect(page.locator("#answer")).to_be_hidden()


def test_a_drawing_is_shown_five_ways_beside_its_real_strokes(bare_site, new_page):
    page = new_page(**PHONE)
    page.goto(f"{bare_site.url}/how/")
    draw(page)
    page.get_by_role("button", name="Guess my strokes").click()
    expect(page.locator("#parses article")).to_have_count(5)
    expect(page.locator("#real text")).to_have_text(["1", "2"])
    page.get_by_role("button", name="Refit the guesses").click()
    expect(page.get_by_text("Log probability −")).to_have_count(5)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
