import pytest
from playwright.sync_api import expect

from tests.support.hands import LETTER, control, draw, draw_by_touch, press, tap
from tests.support.processes import until

pytestmark = pytest.mark.browser


def host(site, wall):
    wall.goto(f"{site.url}/rooms/")
    wall.click("text=Open a room")
    return wall.inner_text("h1").split()[-1]


def join(site, phone, code):
    phone.goto(f"http://classroom.test:{site.port}/rooms/")
    phone.fill("[name=code]", code.lower())
    phone.click("button:text('Join')")
    phone.wait_for_load_state()
    return phone


def test_a_phone_and_the_wall_agree_as_the_host_hides_and_closes(bare_site, page, phone):
    code = host(bare_site, wall := page)
    live, hung, own = wall.locator(".live"), wall.locator(".tile a"), phone.locator("#own .tile")
    join(bare_site, phone, code[:-1])
    expect(phone.locator("[name=code]")).to_have_value(code[:-1].lower())
    phone.fill("[name=code]", code)
    tap(phone, "Join")
    draw_by_touch(phone, steps=1)
    expect(live.locator("path")).to_have_count(len(LETTER))
    phone.tap("#submit")
    expect(hung.locator("[data-machine] svg")).to_have_count(1)
    expect(live).to_have_count(0)
    expect(own.locator("[data-machine] svg")).to_have_count(1, timeout=20_000)  # before a recheck

    draw_by_touch(phone, LETTER[:1], steps=1)
    press(wall, "Hide this pen")
    expect(phone.locator("h1")).to_contain_text("hidden your pen", use_inner_text=True)
    wall.reload()
    expect(control(wall, "Show hidden pen")).to_be_visible()
    phone.tap("#submit")
    expect(wall.locator(".veiled")).to_have_count(1)
    expect(own.first.get_by_text("Hidden by the host")).to_be_visible()
    draw_by_touch(phone, LETTER[:1], steps=1)
    expect(live).to_have_count(0)
    press(wall, "Show hidden pen")
    expect(live).to_have_count(1)

    press(wall, "Close the room")
    expect(live).to_have_count(0)
    expect(wall.locator(".qr")).to_be_hidden()
    expect(phone.locator("h1")).to_contain_text("closed it", use_inner_text=True)
    expect(phone.locator("[data-pad]")).to_be_hidden()
    phone.once("dialog", lambda dialog: dialog.accept())
    tap(phone, "Take down")
    expect(own).to_have_count(1)
    expect(hung).to_have_count(1)
    tap(phone, "Look at the wall")
    expect(phone.locator("#tiles [data-machine] svg")).to_have_count(1)
    wall.click("#tiles [data-hide]")
    expect(phone.locator("#tiles .tile")).to_have_count(0)


def test_a_rooms_errors_come_into_a_phones_view(bare_site, page, phone):
    join(bare_site, phone, host(bare_site, page))
    phone.route("**/strokes/", lambda route: route.fulfill(status=429, json={"error": "Wait."}))
    for strokes, message in (([], "Draw something first."), (LETTER[:1], "Wait.")):
        draw_by_touch(phone, strokes, steps=1)
        phone.tap("#submit")
        expect(phone.get_by_text(message, exact=True)).to_be_in_viewport(ratio=0.9)


def test_a_socket_that_dies_silently_is_replaced_and_the_page_catches_up(bare_site, new_page):
    wall, sockets = new_page(), []

    def deaf_at_first(socket):
        sockets.append(socket)
        if len(sockets) > 1:
            socket.connect_to_server()

    wall.route_web_socket("**/ws/changes/**", deaf_at_first)
    wall.clock.install()
    with wall.expect_response("**/state/*"):
        code = host(bare_site, wall)
    phone = join(bare_site, new_page(), code)
    draw(phone)
    phone.click("#submit")
    expect(phone.locator("[data-status]")).to_contain_text("Nine new ones")
    wall.clock.run_for(16_000)
    until(lambda: wall.title() and len(sockets) > 1, "a second socket")
    expect(wall.locator("#tiles [data-machine] svg")).to_have_count(1)
