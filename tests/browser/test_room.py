import pytest
from playwright.sync_api import expect

from tests.support.hands import PHONE, draw, on_screen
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


def test_the_wall_shows_a_moving_pen_then_the_reply_and_its_host_can_hide_it(bare_site, new_page):
    code = host(bare_site, wall := new_page())
    phone = join(bare_site, new_page(**PHONE), code)
    phone.mouse.move(*on_screen(phone, 30, 30))
    phone.mouse.down()
    phone.mouse.move(*on_screen(phone, 70, 70), steps=3)
    expect(wall.locator(".live path")).to_have_count(1)
    phone.mouse.up()

    phone.click("#submit")
    expect(wall.locator("#tiles [data-machine] svg")).to_have_count(1)
    expect(wall.locator(".live")).to_have_count(0)
    phone.click("text=See the wall")
    expect(phone.locator("#tiles .tile")).to_have_count(1)
    wall.click("#tiles >> text=Hide")
    expect(phone.locator("#tiles .tile")).to_have_count(0)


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
