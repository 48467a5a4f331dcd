"""The games that need no data."""

import time

import pytest
from playwright.sync_api import expect

from tests.support.hands import PHONE, control, sign_in, tap
from tests.support.judges import copy, fits_without_scrolling, judge, trial_on

pytestmark = pytest.mark.browser


def grids(page, selector):
    return [image.get_attribute("src") for image in page.locator(selector).all()]


def double_tap(page, button):
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    session = page.context.new_cdp_session(page)
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    began = time.time()
    for delay in (0, 0.35):  # stamped, so that a busy machine cannot make two taps of it
        time.sleep(delay)
        for phase, fingers in (("touchStart", [place]), ("touchEnd", [])):
            touch = {"type": phase, "touchPoints": fingers, "timestamp": began + delay}
            session.send("Input.dispatchTouchEvent", touch)


def test_a_duel_is_revealed_in_place_and_taken_down(bare_site, phone, new_page):
    host, friend = phone, new_page(**PHONE)
    host.goto(f"{bare_site.url}/duel/")
    tap(host, "Start a duel")
    copy(host, 4)
    friend.goto(host.input_value("#link"))
    trial_on(friend, 1)
    seen = grids(friend, ".choice img")
    judge(bare_site, friend, [False])
    expect(friend.locator("h1")).to_have_text("Your pick is in")
    expect(host.locator("#judged")).to_have_text("1")
    tap(host, "Reveal")
    expect(friend.locator("h1")).to_have_text("The machine fooled you")
    assert grids(friend, ".pair img") == seen
    expect(friend.locator("figure", has_text="Your friend")).to_contain_text("✗ your pick")
    expect(host.locator("#guess")).to_contain_text("A machine judge")

    host.on("dialog", lambda dialog: dialog.accept())
    tap(host, "Take this duel down")
    expect(host.locator(".notice.success")).to_contain_text("has been taken down")
    expect(friend.locator("h1")).to_have_text("This has been taken down")


def test_a_lone_visitor_with_no_data(bare_site, phone):
    page, requested = phone, []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{bare_site.url}/judge/")
    page.get_by_role("link", name="Practise on your own drawings").click()
    page.get_by_role("button", name="Start practice").click()
    copy(page, 5)
    judge(bare_site, page, [True, True, False, True, True])
    expect(page.locator("#score")).to_have_text("4 of 5")
    result = page.url
    page.tap(".result .primary")
    expect(page.locator("h1")).to_have_text("Duel the machine")
    sign_in(page, bare_site)
    page.goto(result)
    tap(page, "See it on the dashboard")
    card = page.locator("article", has_text="Practice on their own drawings")
    expect(card.locator("[data-id-level]")).to_have_text("80.0%")
    assert all(url.startswith((bare_site.url, "data:")) for url in requested)


def test_a_class_on_plain_http_with_a_latecomer(bare_site, new_page):
    page = new_page(**PHONE)
    page.goto(f"http://classroom.test:{bare_site.port}/class/")
    page.get_by_role("button", name="Start a class").click()
    link = page.locator("#link").inner_text()
    ada, bob, late = (new_page(**PHONE) for _ in range(3))
    for phone in (ada, bob):
        phone.goto(link)
        expect(phone.locator(".task")).to_be_visible()
        assert fits_without_scrolling(phone)
        copy(phone, 3)
    expect(page.locator("#drawn")).to_have_text("6")
    expect(page.locator("#joined")).to_have_text("2")

    projector = page.url
    page.goto(f"{projector}drawings/")
    double_tap(page, control(page, "Hide"))
    expect(page.get_by_role("button", name="Put back")).to_have_count(1)
    page.reload()
    tap(page, "Put back")
    expect(page.get_by_role("button", name="Hide")).to_have_count(6)
    page.goto(projector)

    double_tap(page, control(page, "Start judging"))
    trial_on(ada, 1)
    assert fits_without_scrolling(ada) and not ada.evaluate("isSecureContext")
    late.goto(link)
    trial_on(late, 1)
    double_tap(page, control(page, "Reveal"))
    expect(late.locator("h1")).to_have_text("Judging is over")
    expect(page.locator("h1")).to_have_text("Nobody judged")
    expect(page.locator("#finished")).to_have_text("0 of 3")
    page.reload()
    tap(page, "Undo")
    for phone, outcomes in ((ada, [True] * 3), (bob, [False] * 3), (late, [True] * 6)):
        judge(bare_site, phone, outcomes)
        expect(phone.locator("h1")).to_have_text("Your answers are in")
    expect(page.locator("#finished")).to_have_text("3 of 3")
    expect(page.locator("#level")).to_have_text("75%")
    expect(page.locator("img")).to_have_count(0)

    tap(page, "Reveal")
    expect(page.locator(".reviewed")).to_have_count(6)
    expect(late.locator("#score")).to_have_text("6 of 6")
    expect(ada.get_by_text("fooled 1 of 2")).to_have_count(3)
    expect(ada.get_by_text("1 of 1 other got this right")).to_have_count(3)

    page.on("dialog", lambda dialog: dialog.accept())
    tap(page, "Delete this class")
    expect(page.locator(".notice.success")).to_contain_text("has been taken down")
    expect(late.locator("h1")).to_have_text("This has been taken down")
