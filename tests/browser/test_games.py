"""From the pen to the dashboard, and the games that need no data."""

import pytest
from playwright.sync_api import expect

from tests.support.hands import PHONE, draw, sign_in
from tests.support.judges import copy, fits_without_scrolling, judge, trial_on

pytestmark = pytest.mark.browser


@pytest.mark.data
def test_from_pen_strokes_through_a_judging_run_to_the_id_level(site, page, new_page):
    page.goto(site.url)
    draw(page)
    page.click("#submit")
    expect(page.locator("[data-sheet] svg")).to_have_count(9)
    dashboard = new_page()
    sign_in(dashboard, site)

    page.get_by_role("link", name="Judge", exact=True).click()
    judge(site, page, [True] * 7 + [False] * 3)
    expect(page.locator("#score")).to_have_text("7 of 10")
    expect(page.get_by_text("✗ your pick")).to_have_count(3)
    card = dashboard.locator("article", has_text="Demonstration: New examples")
    expect(card.locator("[data-id-level]")).to_have_text("70.0%")
    expect(card).to_contain_text("Inconclusive")


def test_a_duel(bare_site, new_page):
    host, friend = new_page(**PHONE), new_page()
    host.goto(f"{bare_site.url}/duel/")
    host.get_by_role("button", name="Start a duel").click()
    copy(host, 4)
    friend.goto(host.input_value("#link"))
    judge(bare_site, friend, [False])
    expect(friend.locator("h1")).to_have_text("Your pick is in")
    expect(host.locator("#judged")).to_have_text("1")
    host.get_by_role("button", name="Reveal").click()
    expect(friend.locator("h1")).to_have_text("The machine fooled you")
    expect(host.locator("#guess")).to_contain_text("A machine judge")


def test_a_lone_visitor_with_no_data(bare_site, page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    sign_in(page, bare_site)
    page.goto(f"{bare_site.url}/judge/")
    page.get_by_role("link", name="Practise on your own drawings").click()
    page.get_by_role("button", name="Start practice").click()
    copy(page, 5)
    judge(bare_site, page, [True, True, False, True, True])
    page.get_by_role("link", name="See it on the dashboard").click()
    card = page.locator("article", has_text="Practice on their own drawings")
    expect(card.locator("[data-id-level]")).to_have_text("80.0%")
    assert all(url.startswith((bare_site.url, "data:")) for url in requested)


def test_a_class_on_plain_http_with_a_latecomer(bare_site, page, new_page):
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

    page.get_by_role("button", name="Start judging").click()
    trial_on(ada, 1)
    assert fits_without_scrolling(ada) and not ada.evaluate("isSecureContext")
    late.goto(link)
    for phone, outcomes in ((ada, [True] * 3), (bob, [False] * 3), (late, [True] * 6)):
        judge(bare_site, phone, outcomes)
        expect(phone.locator("h1")).to_have_text("Your answers are in")
    expect(page.locator("#finished")).to_have_text("3 of 3")
    expect(page.locator("#level")).to_have_text("75%")
    expect(page.locator("img")).to_have_count(0)

    page.get_by_role("button", name="Reveal").click()
    expect(page.locator(".reviewed")).to_have_count(6)
    expect(late.locator("#score")).to_have_text("6 of 6")
    expect(ada.get_by_text("fooled 1 of 2")).to_have_count(3)
