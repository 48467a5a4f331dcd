"""A class and a room on the networks that schools have."""

from contextlib import ExitStack
from io import BytesIO

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.support.hands import (
    OLD_SAFARI,
    PHONE,
    draw_by_touch,
    launch,
    lightest_chromium,
    press,
    visitors,
)
from tests.support.judges import copy, judge
from tests.support.networks import LAPTOP, Filter, hotspot
from tests.support.processes import INKLING, Site

pytestmark = pytest.mark.browser

STILL_PHONE = {**PHONE, "device_scale_factor": 1, "reduced_motion": "reduce"}


def scan(page):
    """The address that a camera reads from the page's QR code."""
    [code] = zxingcpp.read_barcodes(Image.open(BytesIO(page.screenshot())))
    return code.text


def run_class(site, projectors, phones):
    """Two phones that have joined draw and judge, and every screen keeps up with no reload."""

    def expect_projected(selector, text):
        for projector in projectors:
            expect(projector.locator(selector)).to_have_text(text)

    for phone in phones:
        assert not phone.evaluate("isSecureContext")
        copy(phone, 3)
    expect_projected("#drawn", "6")
    press(projectors[0], "Start judging")
    for phone, outcomes in zip(phones, ([True] * 3, [True, False, False]), strict=True):
        judge(site, phone, outcomes)
    expect_projected("#finished", "2 of 2")
    expect_projected("#level", "67%")
    press(projectors[-1], "Reveal")
    for phone, score in zip(phones, ("3 of 3", "1 of 3"), strict=True):
        expect(phone.locator("#score")).to_have_text(score)


@pytest.mark.namespaces
def test_a_class_joins_by_its_qr_code_from_another_host_with_no_internet(playwright, tmp_path):
    with ExitStack() as stack:
        laptop, others = stack.enter_context(hotspot(tmp_path))
        inkling = (*laptop.enter, *INKLING)
        site = Site(tmp_path, "--host", "0.0.0.0", inkling=inkling, INKLING_DATA=tmp_path)
        stack.enter_context(site)
        scripts = [host.script_for(lightest_chromium()) for host in (laptop, others)]
        browsers = [stack.enter_context(launch(playwright, script)) for script in scripts]
        on_laptop, on_phone = (stack.enter_context(visitors(each)) for each in browsers)

        (projector := on_laptop()).goto(f"{site.url}/class/")
        press(projector, "Start a class")
        expect(projector.locator(".qr")).to_be_visible()
        link = scan(projector)
        assert link.startswith(f"http://{LAPTOP}:{site.port}/")
        phones, heard = [on_phone(**STILL_PHONE) for _ in range(2)], []
        phones[0].on(
            "websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text))
        )
        phones[1].add_init_script(OLD_SAFARI)
        for phone in phones:
            phone.goto(link)
        run_class(site, [projector], phones)
        assert any("changed" in text for text in heard)


@pytest.fixture
def filters(bare_site):
    with ExitStack() as stack:
        faults = ("refused", "hanging", "mute")
        yield {fault: stack.enter_context(Filter(bare_site, fault)) for fault in faults}


def also_through(network, page):
    """The same page for the same visitor, in another tab. Cookies take no notice of the port."""
    tab = page.context.new_page()
    tab.goto(network.url + page.evaluate("location.pathname"))
    return tab


def test_a_class_with_websockets_refused_or_hanging(bare_site, filters, page, new_page):
    page.goto(f"{filters['refused'].url}/class/")
    press(page, "Start a class")
    expect(page.locator("#link")).to_be_visible()
    projectors = [page, also_through(filters["hanging"], page)]
    phones = [new_page(**STILL_PHONE) for _ in projectors]
    for phone, projector in zip(phones, projectors, strict=True):
        phone.goto(projector.inner_text("#link"))
    run_class(bare_site, projectors, phones)
    assert filters["refused"].blocked and filters["hanging"].blocked


def test_a_room_with_websockets_blocked_polls_before_any_socket_times_out(filters, page, new_page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    first, *others = filters.values()
    page.goto(f"{first.url}/rooms/")
    press(page, "Open a room")
    expect(page.locator(".qr")).to_be_visible()
    walls = [page, *(also_through(network, page) for network in others)]
    phone = new_page(**STILL_PHONE)
    for count, wall in enumerate(walls, 1):
        phone.goto(scan(wall))
        draw_by_touch(phone, [[(30, 30), (70, 20 * count)]], steps=2)
        phone.tap("#submit")
        expect(phone.locator("[data-status]")).to_contain_text("Nine new ones")
    expect(phone.locator("h1")).to_contain_text("hang a drawing", use_inner_text=True)
    page.clock.run_for(4000)
    for wall in walls:
        expect(wall.locator("#tiles [data-machine] svg")).to_have_count(3)
    assert all(network.blocked for network in filters.values())


FOLLOW = """async () => {
  window.WebSocket = class { constructor() { window.socket = this; } send() {} close() {} };
  const { follow } = await import("/static/js/lib/socket.js");
  window.refreshes = 0;
  window.unfollow = follow("/", () => refreshes++);
}"""


def test_a_page_polls_only_while_its_socket_does_not_work(bare_site, page):
    def refreshes_after(event, ms):
        page.evaluate(f"refreshes = 0; {event}")
        page.clock.run_for(ms)
        return page.evaluate("refreshes")

    page.clock.install(time=0)
    page.goto(f"{bare_site.url}/rooms/")
    page.clock.pause_at(3600)
    page.evaluate(FOLLOW)
    assert 2 <= refreshes_after("", 5000) <= 6
    assert refreshes_after("""socket.onmessage({ data: '{"type": "pong"}' })""", 9000) == 0
    assert refreshes_after("document.dispatchEvent(new Event('visibilitychange'))", 0) == 1
    assert refreshes_after("socket.onclose()", 4000) >= 1
    assert refreshes_after("unfollow()", 60_000) == 0
