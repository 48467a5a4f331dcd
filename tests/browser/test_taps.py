"""A finger's taps are neither lost nor counted twice."""

import time

import pytest
from playwright.sync_api import expect

from tests.support.hands import LETTER, draw_by_touch, on_screen

pytestmark = pytest.mark.browser


def touch(page, *gestures):
    """Each gesture is a list of places, 10 ms apart by the events' own clock."""
    session, clock = page.context.new_cdp_session(page), time.time()
    for first, *rest in gestures:
        events = [("Start", [first]), *(("Move", [place]) for place in rest), ("End", [])]
        for phase, places in events:
            fingers = [{"x": x, "y": y} for x, y in places]
            event = {"type": f"touch{phase}", "touchPoints": fingers, "timestamp": clock}
            session.send("Input.dispatchTouchEvent", event)
            clock += 0.01
        clock += 0.08


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize(("path", "tray"), [("which", "#classes"), ("invent", "#examples")])
def test_a_tap_after_a_flick_counts_and_a_double_tap_removes_one_sign_that_can_be_put_back(
    bare_site, phone, path, tray
):
    phone.route("**/prepare/", lambda route: route.fulfill(json={}))  # it would load the network
    phone.goto(f"{bare_site.url}/{path}/")
    signs = phone.locator(f"{tray} button")
    flick = [on_screen(phone, 50, y) for y in range(20, 90, 10)]
    touch(phone, flick, [middle(phone.locator("#add"))])
    expect(signs).to_have_count(1)
    draw_by_touch(phone, LETTER, steps=1)
    phone.tap("#add")
    expect(signs).to_have_count(2)

    touch(phone, *[[middle(signs.first)]] * 2)
    expect(phone.locator("#put-back")).to_be_in_viewport(ratio=1)
    expect(signs.locator("path")).to_have_count(len(LETTER))
    phone.press("#put-back", "Enter")
    expect(signs).to_have_count(2)
    expect(signs.first.locator("path")).to_have_count(1)
    expect(phone.locator("#put-back")).to_be_hidden()
