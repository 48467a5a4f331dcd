"""On a phone: a result keeps its address, can be found and deleted, and an error is in view."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.hands import LETTER, PHONE, draw_by_touch, tap

pytestmark = pytest.mark.browser

ZIGZAG = [[(25, 25), (80, 27), (24, 80), (82, 82)]]
MADE = re.compile("/made/")


def inks(page, selector, count):
    expect(page.locator(f"{selector} svg")).to_have_count(count)
    return page.locator(f"{selector} path").evaluate_all(
        "(all) => all.map((p) => p.getAttribute('d'))"
    )


def refuse(page, pattern):
    page.route(pattern, lambda route: route.fulfill(status=429, json={"error": "Wait a minute."}))


def expect_the_error_in_view(page):
    expect(page.get_by_role("alert").filter(has_text="Wait a minute.")).to_be_in_viewport(ratio=1)


def test_nine_keep_their_address_through_more_back_and_reload_until_deleted(bare_site, phone):
    phone.goto(f"{bare_site.url}/draw/")
    draw_by_touch(phone)
    tap(phone, "Let the machine try")
    first, address = inks(phone, "[data-sheet]:not(.idle)", 9), phone.url
    tap(phone, "Nine more")
    expect(phone).to_have_url(re.compile("take=1"))
    second = inks(phone, "[data-sheet]", 9)
    assert first != second and phone.input_value("[data-link]") == phone.url
    phone.reload()
    assert inks(phone, "[data-sheet]", 9) == second
    with phone.expect_event("load"):
        phone.evaluate("history.back()")
    assert (inks(phone, "[data-sheet]", 9), phone.url) == (first, address)

    refuse(phone, "**/ask/")
    tap(phone, "Nine more")
    expect_the_error_in_view(phone)
    assert inks(phone, "[data-sheet]", 9) == first
    phone.once("dialog", lambda dialog: dialog.accept())
    tap(phone, "Delete")
    expect(phone.get_by_text("It has been deleted.")).to_be_in_viewport()
    assert phone.request.get(address).status == 404


def test_a_refused_drawing_has_its_error_in_view_and_no_earlier_links(bare_site, phone):
    phone.goto(f"{bare_site.url}/draw/")
    draw_by_touch(phone)
    tap(phone, "Let the machine try")
    expect(phone).to_have_url(re.compile("/drawn/"))
    refuse(phone, "**/draw/strokes/")
    tap(phone, "Let the machine try")
    expect_the_error_in_view(phone)
    expect(phone.locator("[data-link]")).to_be_hidden()
    expect(phone).to_have_url(f"{bare_site.url}/draw/")

    phone.goto(f"{bare_site.url}/how/")
    refuse(phone, "**/how/strokes/")
    draw_by_touch(phone, LETTER[1:])
    tap(phone, "Guess my strokes")
    expect_the_error_in_view(phone)


def test_inventions_outlast_a_reload_open_for_a_friend_once_shared_and_are_found_again(
    bare_site, phone, new_page
):
    phone.goto(f"{bare_site.url}/invent/")
    draw_by_touch(phone)
    tap(phone, "Invent more like these")
    ten, address = inks(phone, "#inventions", 10), phone.url
    phone.reload()
    assert inks(phone, "#inventions", 10) == ten
    friend = new_page(**PHONE)
    assert friend.goto(address).status == 404
    phone.get_by_label("Let anyone with the link see it").tap()
    expect(phone.get_by_label("Link to share")).to_be_visible()
    friend.reload()
    assert inks(friend, "#inventions", 10) == ten
    expect(friend.locator("#examples path")).to_have_count(len(LETTER))
    expect(friend.get_by_role("button", name="Delete")).to_be_hidden()

    phone.get_by_role("button", name="More", exact=True).tap()
    tap(phone, "My things")
    expect(phone.locator(".things li")).to_contain_text("Shared")
    phone.once("dialog", lambda dialog: dialog.accept())
    tap(phone, "Delete")
    expect(phone.get_by_text("Nothing yet")).to_be_visible()


def test_guesses_a_recognised_sign_and_an_answer_outlast_a_reload(bare_site, phone):
    def expect_it_kept(selector):
        expect(phone).to_have_url(MADE)
        before = phone.locator(selector).all_text_contents()
        phone.reload()
        assert any(before)
        expect(phone.locator(selector)).to_have_text(before)

    phone.goto(f"{bare_site.url}/how/")
    draw_by_touch(phone)
    tap(phone, "Guess my strokes")
    expect_it_kept("#parses article > p")
    phone.goto(f"{bare_site.url}/which/")
    for strokes, name in (
        (LETTER, "Teach it this"),
        (ZIGZAG, "Teach it this"),
        (ZIGZAG, "Which is"),
    ):
        draw_by_touch(phone, strokes, steps=2)
        tap(phone, name)
    expect_it_kept("#verdict, #classes span")
    phone.goto(f"{bare_site.url}/ask/")
    phone.locator("#suggestions button").first.tap()
    expect_it_kept("#asked, #truth, #replies b")
    tap(phone, "New scene")
    expect(phone).to_have_url(f"{bare_site.url}/ask/")
