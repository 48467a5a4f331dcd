import pytest
from playwright.sync_api import expect

from tests.support.hands import PHONE, draw

pytestmark = pytest.mark.browser

DRAWINGS = {
    ("cross", "red"): [[(25, 25), (80, 82)], [(78, 22), (27, 80)]],
    ("wedge", "blue"): [[(25, 25), (50, 85), (80, 22)]],
    ("zigzag", "green"): [[(25, 25), (80, 27), (24, 80), (82, 82)]],
}


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    page.get_by_role("button", name="Ask", exact=True).click()


def drag(page, name, x, y):
    """Carry a character to a place given in shares of the scene's side."""
    page.get_by_label(f"{name}; the arrow keys").hover()
    box = page.locator("#stage").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
    with page.expect_response("**/ask/arrange/"):
        page.mouse.up()
    expect(page.locator("#staging progress")).to_be_hidden()


def said_on(page, action):
    """What the page tells the server of its presence."""
    with page.expect_response("**/presence/") as told:
        action()
    assert told.value.ok
    return told.value.request.post_data_json


def test_a_picked_question_is_answered_step_by_step(bare_site, new_page):
    page = new_page(**PHONE)
    opened = said_on(page, lambda: page.goto(f"{bare_site.url}/ask/"))
    assert opened["here"] is True
    page.locator("#suggestions button").first.click()
    expect(page.locator("[data-model=program-engine]")).to_contain_text("% sure")
    expect(page.locator("[data-steps=module-network] li").first).to_contain_text("find")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    ask(page, "Is there a giraffe?")
    expect(page.locator("#refusal")).to_contain_text("“giraffe”")
    expect(page.locator("#answers")).to_be_hidden()
    page.locator("#refusal button").click()
    expect(page.locator("#reading")).to_contain_text("Read as: ")
    expect(page.locator("#refusal")).to_be_hidden()
    # Playwright does not see what a page sends as it really goes.
    left = said_on(page, lambda: page.dispatch_event("body", "pagehide"))
    assert left == {"page": opened["page"], "here": False}


def test_a_scene_of_ones_own_drawings_is_read_and_can_be_rearranged(bare_site, page):
    page.goto(f"{bare_site.url}/ask/")
    expect(page.locator("#stage .character").first).to_be_visible()
    page.get_by_role("button", name="Draw your own").click()
    page.get_by_role("button", name="Empty the scene").click()
    expect(page.locator("#stage .character")).to_have_count(0)
    for number, ((shape, colour), strokes) in enumerate(DRAWINGS.items()):
        draw(page, strokes)
        page.locator("[name=shape]").select_option(shape)
        page.locator("[name=color]").select_option(colour)
        page.get_by_role("button", name="Add to the scene").click()
        expect(page.locator("#stage .character")).to_have_count(number + 1)
        drag(page, f"large {colour} {shape}", 0.15 + 0.35 * number, 0.15)

    engine = page.locator("[data-model=program-engine]")
    ask(page, "How many things are left of the zigzag?")
    expect(engine).to_contain_text("2 ✓")
    drag(page, "large green zigzag", 0.3, 0.8)
    expect(engine).to_contain_text("1 ✓")
    drag(page, "large green zigzag", 0.2, 0.2)
    expect(page.locator("#staging [data-error]")).to_contain_text("too close")
    page.get_by_role("button", name="Remove the large green zigzag").dblclick()
    expect(page.locator("#stage .character")).to_have_count(2)
    page.press("#put-back", "Enter")
    expect(page.locator("#stage .character")).to_have_count(3)
    page.reload()
    expect(page.locator("#stage .character")).to_have_count(3)
