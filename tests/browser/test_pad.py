"""Each test is a fault that users have reported in other drawing pads."""

import numpy as np
import pytest
from playwright.sync_api import expect

from generation.ink.drawing import Drawing
from generation.ink.extent import Extent
from generation.ink.look import fineness
from tests.support.hands import LETTER, PHONE, draw, on_screen
from tests.support.letters import letter, word
from tests.support.processes import until

pytestmark = pytest.mark.browser


@pytest.fixture
def open_pad(bare_site, new_page):
    """Over plain HTTP, as in a classroom, where some of the browser's features are missing."""

    def open_with(**options):
        page = new_page(reduced_motion="reduce", **options)
        page.goto(f"http://classroom.test:{bare_site.port}/")
        return page

    return open_with


def recorded(page):
    return page.evaluate("JSON.parse(sessionStorage.draw ?? '{\"strokes\": []}')")


def tag_at(page, place):
    return page.evaluate("(place) => document.elementFromPoint(...place).tagName", list(place))


def assert_drawn(page, expected):
    strokes = recorded(page)["strokes"]
    assert [len(stroke) for stroke in strokes] == [len(stroke) for stroke in expected]
    np.testing.assert_allclose(np.concatenate(strokes)[:, :2], np.concatenate(expected), atol=0.5)
    expect(page.locator("[data-strokes] path")).to_have_count(len(expected))


class Hand:
    """Fingers and a pen, by Chromium's own input events."""

    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)

    def touch(self, phase, **fingers):
        places = [(name, *on_screen(self.page, *point)) for name, point in fingers.items()]
        points = [{"id": len(name), "x": x, "y": y} for name, x, y in places]
        self._send("Touch", type=f"touch{phase}", touchPoints=points)

    def pen(self, phase, point, **more):
        x, y = on_screen(self.page, *point)
        held = {"button": "left", "buttons": int(phase != "Released"), "clickCount": 1}
        self._send("Mouse", type=f"mouse{phase}", x=x, y=y, pointerType="pen", **held, **more)

    def _send(self, kind, **event):
        self.session.send(f"Input.dispatch{kind}Event", event)
        self.page.evaluate("new Promise(requestAnimationFrame)")


def test_a_second_finger_does_not_disturb_the_stroke(open_pad):
    hand = Hand(page := open_pad(**PHONE))
    hand.touch("Start", finger=(20, 20))
    hand.touch("Move", finger=(40, 20))
    hand.touch("Start", finger=(40, 20), palm=(70, 70))
    hand.touch("Move", finger=(60, 20), palm=(80, 60))
    hand.touch("End", palm=(80, 60))
    hand.touch("Move", finger=(80, 30))
    hand.touch("End")
    assert_drawn(page, [[(20, 20), (40, 20), (60, 20), (80, 30)]])
    assert recorded(page)["pointer"] == "touch"


def test_a_palm_that_lands_before_the_pen_leaves_no_mark_and_times_are_the_pens(open_pad):
    hand = Hand(page := open_pad(**PHONE))
    now = page.evaluate("Date.now() / 1000")
    hand.touch("Start", palm=(70, 70))
    hand.pen("Pressed", (20, 20), timestamp=now)
    hand.pen("Moved", (60, 30), timestamp=now + 0.25)
    hand.pen("Released", (60, 30))
    hand.touch("End")
    assert_drawn(page, [[(20, 20), (60, 30)]])
    assert recorded(page)["pointer"] == "pen"
    assert [t for *_, t in recorded(page)["strokes"][0]] == pytest.approx([0, 250], abs=5)


def test_a_cancelled_touch_ends_its_stroke_and_keeps_it(open_pad):
    hand = Hand(page := open_pad(**PHONE))
    hand.touch("Start", finger=(20, 20))
    hand.touch("Move", finger=(50, 50))
    hand.touch("Cancel")
    hand.touch("Start", finger=(70, 20))
    hand.touch("End")
    assert_drawn(page, [[(20, 20), (50, 50)], [(70, 20)]])


def test_resizing_zooming_and_scrolling_mid_drawing_keep_the_coordinates(open_pad):
    page = open_pad(viewport={"width": 900, "height": 700}, device_scale_factor=1.5)
    page.mouse.move(*on_screen(page, 30, 80))
    page.mouse.down()
    page.evaluate("scrollTo(0, 60)")
    page.mouse.move(*on_screen(page, 52, 22))
    page.set_viewport_size({"width": 400, "height": 800})
    page.mouse.move(*on_screen(page, 74, 80))
    page.mouse.up()
    page.evaluate("document.body.style.zoom = 1.5")
    draw(page, LETTER[1:], steps=1)
    assert_drawn(page, LETTER)
    assert tag_at(page, on_screen(page, 52, 58)) == "path"


def test_a_release_outside_ends_the_stroke_and_coming_back_draws_nothing(open_pad):
    page = open_pad()
    draw(page, [[(50, 50), (50, 130)]], steps=1)
    page.mouse.move(*on_screen(page, 20, 20))
    page.mouse.click(*on_screen(page, 20, 20), button="right")
    assert_drawn(page, [[(50, 50), (50, 104)]])


def test_undo_restores_a_cleared_drawing_and_an_empty_one_is_refused(open_pad):
    page = open_pad()
    draw(page, steps=1)
    page.click("text=Clear")
    page.click("#submit")
    expect(page.locator("#refusal")).to_have_text("Draw something first.")
    page.click("text=Undo")
    assert_drawn(page, LETTER)
    page.click("text=Undo")
    assert_drawn(page, LETTER[:1])


def test_a_reload_keeps_the_drawing_and_its_clock_runs_on(open_pad):
    page = open_pad()
    draw(page, LETTER[:1], steps=1)
    page.reload()
    draw(page, LETTER[1:], steps=1)
    assert_drawn(page, LETTER)
    assert (np.diff(np.concatenate(recorded(page)["strokes"])[:, 2]) >= 0).all()


NAME = [(stroke[::7, :2] - (52, 52)) * (1.6, 2) + (52, 52) for stroke in word().strokes]


def test_a_name_across_a_wide_pad_survives_rotation_and_a_reload_and_is_sent_in_the_frame(open_pad):
    page = open_pad(viewport={"width": 800, "height": 400})
    draw(page, NAME, steps=1)
    page.set_viewport_size({"width": 400, "height": 800})
    page.reload()
    assert_drawn(page, NAME)
    pad, ink = (
        page.locator(part).bounding_box() for part in ("[data-pad] > svg", "[data-strokes]")
    )
    assert pad["x"] - 3 < ink["x"] and 0.9 < ink["width"] / pad["width"] < 1.02
    with page.expect_request("**/draw/strokes/") as request:
        page.click("#submit")
    sent, drawn = np.concatenate(request.value.post_data_json["strokes"]), np.concatenate(NAME)
    assert sent[:, :2] == pytest.approx(Drawing.from_paths([drawn]).fitted(94).paths[0], abs=0.5)
    expect(page.locator("[data-sheet].words .word")).to_have_count(9)


def test_the_live_pen_is_as_fine_as_the_servers(open_pad):
    drawings = [
        word(),
        word("PTNCF"),
        word("PZ"),
        letter(),
        letter().fitted(30),
        letter("T").fitted(4),
    ]
    live = open_pad().evaluate(
        """async (drawings) => {
            const { fineness } = await import("/static/js/lib/detail.js");
            return drawings.map(fineness);
        }""",
        [[stroke.tolist() for stroke in drawing.strokes] for drawing in drawings],
    )
    assert live == pytest.approx([fineness(Extent.of(drawing)) for drawing in drawings], abs=0.04)


def test_a_tap_is_a_dot_that_is_stored_shown_and_replayed(open_pad):
    page = open_pad(**PHONE)
    page.touchscreen.tap(*on_screen(page, 40, 40))
    assert_drawn(page, [[(40, 40)]])
    page.tap("#submit")
    expect(page.locator("[data-status]")).to_contain_text("Nine new ones")
    page.emulate_media(reduced_motion="no-preference")
    page.goto(page.input_value("[data-link]"))
    dot = on_screen(page, 40, 40, "#character")
    until(lambda: tag_at(page, dot) == "path", "the dot")
