"""Opens Chromium, and draws on a page's pad as a visitor would."""

import shutil
from contextlib import contextmanager
from itertools import pairwise

import numpy as np

from tests.support.processes import PATIENCE

PHONE = {
    "viewport": {"width": 360, "height": 640},
    "device_scale_factor": 3,
    "is_mobile": True,
    "has_touch": True,
}
# Takes away what Safari 15 lacks, and the storage that it may refuse.
OLD_SAFARI = """
delete AbortSignal.timeout;
delete AbortSignal.any;
window.FormData = class extends FormData { constructor(form) { super(form); } };
for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}
"""
# Corners of strokes, in the 105×105 frame.
LETTER = [[(30, 80), (52, 22), (74, 80)], [(40, 58), (65, 58)]]


def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def lightest_chromium():
    """The headless shell is the same engine, and builds no toolbar for each new visitor."""
    return shutil.which("chromium-headless-shell") or chromium()


def launch(playwright, program=None):
    return playwright.chromium.launch(
        executable_path=program or chromium(),
        # classroom.test is this machine over plain HTTP, without localhost's privileges.
        args=["--host-resolver-rules=MAP classroom.test 127.0.0.1", "--no-proxy-server"],
    )


@contextmanager
def visitors(browser):
    """Opens pages, each as a new visitor. A script error or a breach of the policy is a failure."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(PATIENCE * 1000)
        contexts[-1].on("weberror", lambda event: faults.append(event.error.stack))
        contexts[-1].on("console", note_breach)
        return contexts[-1].new_page()

    try:
        yield open_page
    finally:
        for context in contexts:
            context.close()
    assert not faults, faults


def control(page, name):
    return page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first


def press(page, name):
    control(page, name).click()


def tap(page, name):
    control(page, name).tap()


def unfold(page):
    for fold in page.locator("details.fold summary").all():
        fold.click()


def sign_in(page, site, name="owner"):
    page.goto(site.sign_in_link(name))
    press(page, "Sign in")
    page.wait_for_url("**/dashboard/")


def on_screen(page, x, y, frame="[data-pad] > svg"):
    """Where a point of the frame lies in the window."""
    return in_box(page.locator(frame).bounding_box(), x, y)


def in_box(box, x, y):
    scale = (box["height"] - 2) / 105  # within its border; a wide pad has the frame in its middle
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return middle[0] + (x - 52) * scale, middle[1] + (y - 52) * scale


def draw(page, strokes=LETTER, steps=4):
    page.locator("[data-pad] > svg").scroll_into_view_if_needed()
    for first, *rest in strokes:
        page.mouse.move(*on_screen(page, *first))
        page.mouse.down()
        for point in rest:
            page.mouse.move(*on_screen(page, *point), steps=steps)
        page.mouse.up()


def swipe(page, corners, steps=4):
    """Move a finger through points of the window, by Chromium's own touch events."""
    session = page.context.new_cdp_session(page)

    def send(phase, *places):
        fingers = [{"x": x, "y": y} for x, y in places]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": fingers})

    send("Start", corners[0])
    for start, end in pairwise(corners):
        for place in np.linspace(start, end, steps + 1)[1:].tolist():
            send("Move", place)
    send("End")
    session.detach()


def draw_by_touch(page, strokes=LETTER, steps=4):
    page.locator("[data-pad] > svg").scroll_into_view_if_needed()
    for corners in strokes:
        swipe(page, [on_screen(page, *point) for point in corners], steps)
