"""The faults that lose or double answers in other tools."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.hands import OLD_SAFARI, draw, on_screen
from tests.support.judges import SETTLE_MS, query, trial_on
from tests.support.processes import until

pytestmark = pytest.mark.browser

STUDIES = """
import json
from generation.ink import svg
from judging import kinds
from judging.studies import lifecycle
from judging.design import Design
from tests.judging.playing import plain_study
from tests.support.letters import letter

made = {"plain": plain_study(codes={"done": "THANKS"})}
made["consenting"] = plain_study(consent="May we?")
made["blocks"] = plain_study(trials=7, feedback_every=5)
made["movies"] = movies = plain_study(movie_ms=500)
Study.objects.filter(pk=movies.pk).update(preset="dynamic")
Item.objects.filter(condition__study=movies).update(options=[svg.figure(letter())] * 2)
timed = Design(prompts=2, seconds_to_draw=1)
made["timed"] = lifecycle.create(None, "Timed", "unconstrained", timed, kinds.COLLECTION)
made["timed"].phase = Study.Phase.READY
made["timed"].save()
lifecycle.open_study(made["timed"])
print(json.dumps({name: study.get_absolute_url() for name, study in made.items()}))
"""


@pytest.fixture(scope="module")
def links(bare_site):
    paths = json.loads(bare_site.python(STUDIES))
    return {name: bare_site.url + path for name, path in paths.items()}


@pytest.fixture
def answers(bare_site):
    """The newest participant's stored answers, as rows of the columns asked for."""
    newest = "participant_id = (SELECT MAX(id) FROM judging_participant) AND choice IS NOT NULL"
    return lambda columns="choice": query(
        bare_site, f"SELECT {columns} FROM judging_trial WHERE {newest} ORDER BY position"
    )


def press(page, numbers):
    for number in numbers:
        trial_on(page, number)
        page.keyboard.press("ArrowRight")


def test_an_old_safari_with_no_storage_can_consent_answer_and_draw(page, links, answers, bare_site):
    page.add_init_script(OLD_SAFARI)
    page.goto(links["consenting"])
    page.click("[name=agreed][value=true]")
    press(page, [1])
    trial_on(page, 2)
    until(answers, "the answer")
    page.goto(f"{bare_site.url}/invent/")
    draw(page)
    for close in (lambda: page.keyboard.press("Escape"), lambda: page.mouse.click(5, 300)):
        page.get_by_role("button", name="More", exact=True).click()
        expect(page.locator("#more")).to_be_visible()
        close()
        expect(page.locator("#more")).to_be_hidden()


def test_a_held_key_and_a_double_click_each_give_one_answer(page, links, answers):
    page.goto(links["plain"])
    trial_on(page, 1)
    for _ in range(3):  # after the first, these are the keyboard's repeats
        page.keyboard.down("ArrowLeft")
        page.wait_for_timeout(SETTLE_MS)
    page.keyboard.up("ArrowLeft")
    trial_on(page, 2)
    page.locator(".choice").last.dblclick(delay=SETTLE_MS)
    trial_on(page, 3)
    page.locator(".choice").first.focus()
    page.keyboard.press("Enter")
    press(page, [4])
    expect(page.locator("#code")).to_have_text("THANKS")
    assert answers() == [(0,), (1,), (0,), (1,)]


def test_with_no_network_the_next_trial_is_there_and_the_code_waits(page, links, answers):
    page.goto(links["plain"])
    with page.expect_response(lambda reply: "answer" in reply.url):
        press(page, [1])
    with page.expect_response(lambda reply: "answer" in reply.url):
        press(page, [2])
    trial_on(page, 3)
    page.context.set_offline(True)
    press(page, [3, 4])
    expect(page.locator("#offline")).to_be_visible()
    assert len(answers()) == 2 and "THANKS" not in page.content()
    page.context.set_offline(False)
    expect(page.locator("#code")).to_have_text("THANKS")
    assert len(answers()) == 4


def test_a_reload_sends_what_was_unsent_and_brings_back_the_same_sides(page, links, answers):
    page.goto(links["plain"])
    page.route("**/answer/", lambda route: route.abort())
    press(page, [1])
    before = trial_on(page, 2), page.locator(".choice").all_inner_texts()
    page.goto("about:blank")
    page.unroute("**/answer/")
    assert answers() == []
    page.goto(links["plain"])
    assert (trial_on(page, 2), page.locator(".choice").all_inner_texts()) == before
    assert answers() == [(1,)]


def test_two_tabs_are_one_participant(page, links, answers):
    page.goto(links["plain"])
    key = trial_on(page, 1)
    other = page.context.new_page()
    other.goto(links["plain"])
    assert trial_on(other, 1) == key
    press(page, [1, 2, 3, 4])
    expect(page.locator("#code")).to_have_text("THANKS")
    other.keyboard.press("ArrowLeft")
    expect(other.locator("#code")).to_have_text("THANKS")
    assert answers() == [(1,)] * 4


def test_a_block_ends_with_its_score_and_withdrawal_deletes_it(bare_site, page, links, answers):
    page.goto(links["blocks"])
    press(page, range(1, 6))
    expect(page.locator("[data-feedback]")).to_be_visible()
    right = sum(correct for [correct] in answers("correct"))
    expect(page.locator("[data-feedback] .stat")).to_have_text(f"{right} of 5")
    page.keyboard.press("Enter")
    key = trial_on(page, 6)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator("h1")).to_have_text("You have withdrawn")
    assert not query(bare_site, "SELECT 1 FROM judging_trial WHERE key = ?", key)


def test_movies_play_in_turn_before_answers_open_and_replays_are_counted(page, links, answers):
    page.goto(links["movies"])
    left, right = (page.locator(".choice").nth(n).locator(".stroke").first for n in (0, 1))
    expect(left).to_have_css("visibility", "visible")
    expect(right).to_have_css("visibility", "hidden")
    page.keyboard.press("ArrowLeft")
    trial_on(page, 1)
    page.get_by_role("button", name="Watch again").click()
    with page.expect_response(lambda reply: "answer" in reply.url):
        page.keyboard.press("ArrowRight")
    assert answers("choice, replays") == [(1, 1)]


def test_a_drawing_outlasts_a_reload_and_is_sent_when_time_is_up(bare_site, page, links):
    page.goto(links["timed"])
    page.route("**/drawing/", lambda route: route.abort())
    draw(page, [[(30, 30), (70, 70)]])
    page.goto("about:blank")
    page.unroute("**/drawing/")
    page.go_back()
    expect(page.locator("#count")).to_have_text("2 of 2")
    page.mouse.move(*on_screen(page, 50, 50))
    page.mouse.down()
    expect(page.locator("h1")).to_have_text("Thank you")
    assert query(bare_site, "SELECT COUNT(*) FROM generation_sample WHERE label = 'free'") == [(2,)]
