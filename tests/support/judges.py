"""Takes part in a study as a person would, but can look the truth up in the site's database."""

import json
import sqlite3
from contextlib import closing

import psycopg
from playwright.sync_api import expect

from tests.support.hands import draw, draw_by_touch

SETTLE_MS = 300  # the page takes no answer in a trial's first quarter of a second
DOUBLE_TAP_MS = 420  # Chromium counts two taps within 400 ms as a double, which answers once
ORDER = 'SELECT CAST("order" AS TEXT) FROM judging_trial WHERE key = ?'
ARROWS = ("ArrowLeft", "ArrowRight")


def query(site, statement, *values):
    if url := site.env.get("INKLING_DATABASE_URL"):
        with psycopg.connect(url) as database:
            return database.execute(statement.replace("?", "%s"), values).fetchall()
    with closing(sqlite3.connect(site.home / "inkling.sqlite3")) as database:
        return database.execute(statement, values).fetchall()


def trial_on(page, number):
    """Wait until trial `number` can be answered, and return its key."""
    expect(page.locator(".trial #count")).to_contain_text(f"{number} of ")
    expect(page.locator("[data-board]:not(.blank) .choice").first).to_be_enabled()
    page.wait_for_timeout(SETTLE_MS)
    return page.get_attribute("[data-choices]", "data-key")


def side_for(site, key, is_right):
    [[order]] = query(site, ORDER, key)
    return json.loads(order).index(int(is_right))


def has_touch(page):
    return page.evaluate("navigator.maxTouchPoints") > 0


def judge(site, page, outcomes):
    """Answer rightly or wrongly for each of `outcomes`: by touch, or by click and key in turn."""
    for number, is_right in enumerate(outcomes, 1):
        side = side_for(site, trial_on(page, number), is_right)
        if has_touch(page):
            page.wait_for_timeout(DOUBLE_TAP_MS - SETTLE_MS)
            page.locator(".choice").nth(side).tap()
        elif number % 2:
            page.locator(".choice").nth(side).click()
        else:
            page.keyboard.press(ARROWS[side])


def copy(page, count):
    expect(page.locator(".task")).to_be_visible()
    pen, press = (draw_by_touch, page.tap) if has_touch(page) else (draw, page.click)
    for number in range(1, count + 1):
        expect(page.locator(".task #count")).to_have_text(f"{number} of {count}")
        expect(page.locator("[data-send]")).to_be_disabled()
        pen(page, [[(30, 80), (52, 22 + 3 * number), (74, 80)]], steps=2)
        press("[data-send]")


def fits_without_scrolling(page):
    return page.evaluate(
        "document.documentElement.scrollHeight <= innerHeight"
        " && document.documentElement.scrollWidth <= 360"
    )
