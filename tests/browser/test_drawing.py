"""The Draw, Watch and Invent pages, on a site with no data."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from generation.ink import files
from tests.support.hands import LETTER, PHONE, draw, draw_by_touch, tap
from tests.support.letters import painted, saved

pytestmark = pytest.mark.browser


def submit(page):
    page.click("#submit")
    return nine(page)


def nine(page):
    expect(page.locator("[data-status]")).to_contain_text("Nine new ones")
    paths = page.locator("[data-sheet] svg").evaluate_all(
        "(inks) => inks.map((ink) => ink.querySelector('path').getAttribute('d'))"
    )
    assert len(set(paths)) == 9
    return paths


def saved_strokes(page):
    with page.expect_download() as download:
        page.click("[data-download=ndjson]")
    return files.decode("saved.ndjson", download.value.path().read_bytes())


def test_from_strokes_to_nine_exemplars_another_model_and_a_friends_screen(
    bare_site, page, new_page
):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(bare_site.url)
    draw(page)
    first = submit(page)
    expect(page.locator("[data-reading]")).to_contain_text("2 strokes")
    page.select_option("[data-model]", "bpl-one-spline")
    lesioned = nine(page)
    assert lesioned != first
    assert [len(each.ink.strokes) for each in saved_strokes(page)] == [1] * 9
    assert all(url.startswith(bare_site.url) for url in requested)

    friend = new_page(**PHONE)
    friend.goto(page.input_value("[data-link]"))
    assert nine(friend) == lesioned
    assert friend.evaluate("document.documentElement.scrollWidth") == 360
    expect(friend.locator("[data-hide]")).to_be_hidden()
    with page.expect_response("**/share/"):
        page.check("[data-hide]")
    assert friend.reload().status == 404


def test_the_idle_sheet_moves_on_unless_motion_is_reduced_and_gives_way_to_a_reply(
    bare_site, phone
):
    example = phone.locator(".example.aside path").first
    phone.clock.install()
    phone.emulate_media(reduced_motion="reduce")
    phone.goto(bare_site.url)
    first = example.get_attribute("d")
    expect(phone.locator("[data-sheet] svg")).to_have_count(9)
    for _ in range(3):
        phone.clock.fast_forward(5000)
    assert example.get_attribute("d") == first
    phone.emulate_media(reduced_motion="no-preference")
    phone.clock.fast_forward(5000)
    expect(phone.locator(".example path").first).not_to_have_attribute("d", first)
    draw_by_touch(phone, steps=1)
    phone.tap("#submit")
    reply = nine(phone)
    for _ in range(3):
        phone.clock.fast_forward(5000)
    assert nine(phone) == reply
    expect(phone.locator(".example")).to_be_hidden()


def test_a_large_upload_gets_nine_and_a_broken_one_gets_the_reason(bare_site, page):
    page.goto(f"{bare_site.url}/draw/")
    photo = {
        "name": "f.png",
        "mimeType": "image/png",
        "buffer": saved(painted(size=3300, mode="1")),
    }
    page.set_input_files("#upload", {**photo, "buffer": b"not a photo"})
    expect(page.locator("[data-error]")).to_contain_text("not a PNG, JPEG")
    page.set_input_files("#upload", photo)
    nine(page)
    expect(page.locator("[data-figure] svg")).to_be_visible()


def test_a_doubtful_upload_asks_with_no_earlier_nine_and_a_crop_settles_it(bare_site, page):
    image = Image.new("RGB", (600, 200), "white")
    image.paste(painted("P", 100, 3), (200, 50))
    image.paste(painted("Z", 100, 7), (440, 50))  # in another pen
    page.goto(f"{bare_site.url}/draw/")
    file = {"name": "two.png", "mimeType": "image/png", "buffer": saved(image)}
    page.set_input_files("#upload", file)
    expect(page.locator("[data-question]")).to_contain_text("Is this your drawing?")
    for _ in range(20):
        page.get_by_label("Bottom right of the crop").press("ArrowLeft")
    nine(page)
    expect(page.locator("[data-question]")).to_be_hidden()
    page.get_by_role("button", name="Whole image").click()
    expect(page.locator("[data-question]")).to_contain_text("Is this your drawing?")
    expect(page.locator("[data-sheet] svg")).to_have_count(0)
    expect(page.locator("[data-more]")).to_be_hidden()


def test_a_drawing_outlasts_an_outage_and_a_lost_reply_without_being_doubled(bare_site, page):
    links = []

    def lose_the_first_reply(route):
        links.append((response := route.fetch()).json()["link"])
        route.abort() if len(links) == 1 else route.fulfill(response=response)

    page.goto(bare_site.url)
    draw(page)
    page.context.set_offline(True)
    page.click("#submit")
    expect(page.locator("#offline")).to_be_visible()
    page.route("**/draw/strokes/", lose_the_first_reply)
    page.context.set_offline(False)
    nine(page)
    assert links == [page.input_value("[data-link]")] * 2
    expect(page.locator("#offline")).to_be_hidden()


def test_a_failed_job_tells_its_page_and_the_drawing_stays(bare_site, page):
    page.goto(f"{bare_site.url}/invent/")
    page.select_option("[data-model]", "bpl-novelty-control")
    expect(page.locator("[data-error]")).to_contain_text("needs at least one")
    draw(page)
    page.click("#go")
    expect(page.locator("#inventions svg")).to_have_count(10)
    page.reload()
    expect(page.locator("#examples path")).to_have_count(len(LETTER))


def test_letters_are_added_and_removed_and_the_sheet_is_saved(bare_site, page):
    page.goto(f"{bare_site.url}/invent/")
    for strokes in (LETTER, LETTER[:1], LETTER[1:]):
        draw(page, strokes)
        page.click("#add")
    page.locator("#examples button").last.press("Enter")
    expect(page.locator("#examples button")).to_have_count(2)
    page.click("#go")
    assert len(saved_strokes(page)) == 10


def test_a_rejected_drawing_is_not_ticked_and_watch_shows_it_without_its_pause(bare_site, phone):
    def pause_12_s(route):
        sent = route.request.post_data_json
        sent["strokes"][1] = [[x, y, t + 12_000] for x, y, t in sent["strokes"][1]]
        route.continue_(post_data=sent)

    phone.route("**/draw/strokes/", pause_12_s)
    phone.goto(bare_site.url)
    draw_by_touch(phone, steps=1)
    phone.tap("#submit")
    nine(phone)
    phone.route("**/share/", lambda r: r.fulfill(json=r.fetch().json() | {"review": "rejected"}))
    phone.tap("[data-offer]")
    expect(phone.get_by_label("Staff did not take it")).to_be_disabled()
    expect(phone.locator("[data-offer]")).not_to_be_checked()

    phone.clock.install()
    tap(phone, "Watch both pens")
    expect(phone.locator("#who")).to_have_text("You")
    phone.clock.pause_at(phone.evaluate("Date.now() / 1000") + 60)
    strokes = phone.locator("#person path")
    first_ends = int(strokes.first.get_attribute("data-times").split()[-1])
    assert int(strokes.last.get_attribute("data-times").split()[0]) > first_ends + 12_000
    phone.fill("#scrub", "0")
    phone.tap("#play")
    phone.clock.run_for(first_ends + 1000)
    assert strokes.last.evaluate("(path) => path.style.visibility") == ""


def test_watching_plays_pauses_scrubs_and_changes_speed(bare_site, page):
    page.goto(f"{bare_site.url}/watch/")
    expect(page.locator("[data-error]")).to_contain_text("Draw a character")
    page.goto(bare_site.url)
    draw(page)
    submit(page)
    page.clock.install()
    page.goto(f"{bare_site.url}/watch/")
    expect(page.locator("#who")).to_have_text("You")
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    showing = "(paths) => paths.filter((path) => path.style.visibility !== 'hidden').length"

    def advance(speed):
        page.fill("#scrub", "0")
        assert page.locator("#pens path").evaluate_all(showing) == 0
        page.select_option("#speed", speed)
        page.press("#play", "Enter")
        page.clock.run_for(400)
        page.press("#play", "Enter")
        page.clock.run_for(5000)
        return float(page.input_value("#scrub"))

    assert 0 < 2 * advance("0.25") < advance("1") < 1
    page.fill("#scrub", "1")
    assert page.locator("#person path").evaluate_all(showing) == len(LETTER)
