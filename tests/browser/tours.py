"""Walks that between them reach every page. Each yields a name and a page at every stop."""

import re
from urllib.parse import urlsplit
from uuid import uuid4

import numpy as np
from django.urls import Resolver404, resolve
from playwright.sync_api import expect

from generation.ink.geometry import arc_lengths
from tests.support.crowd import Crowd, Visitor
from tests.support.hands import LETTER, control, draw, press, sign_in, unfold
from tests.support.judges import copy, judge, query, trial_on
from tests.support.letters import LETTERS, handwritten
from tests.support.visitors import STROKES

ZIGZAG = [[(25, 25), (80, 27), (24, 80), (82, 82)]]
PAGES = {}  # each tour's, by `page_at`


def page_at(url):
    """The name of an address's route, less its app. Django has one page for any row's history."""
    try:
        match = resolve(urlsplit(url).path)
    except Resolver404:
        return "nowhere"
    return re.sub(".+_history", "history", match.url_name or match.route)


def visits(pages):
    """Lists a tour's pages. The audit checks the list, and test_access.py that none is left."""

    def note(tour):
        PAGES[tour] = set(pages.split())
        return tour

    return note


def plain_pages(site, page, paths):
    for path in paths:
        page.goto(f"{site.url}{path}")
        yield path, page


@visits("judge sign-in admin/login/ nowhere draw home shared watch made mine invent join study")
def drawing(site, new_page):
    page = new_page()
    refusals = ["/judge/", "/dashboard/", "/nowhere/", "/join/?code=NONE", "/s/gone/"]
    yield from plain_pages(site, page, [*refusals, "/sign-in/", "/mine/", "/draw/", "/"])
    press(page, "More")
    yield "the menu", page
    page.keyboard.press("Escape")
    draw(page)
    page.click("#submit")
    expect(page.locator("[data-status]")).to_contain_text("Nine new ones")
    yield "a reply", page
    page.goto(page.input_value("[data-link]"))
    expect(page.locator("[data-status]")).to_contain_text("Nine new ones")
    yield "a shared reply", page
    page.goto(f"{site.url}/watch/")
    expect(page.locator("#play")).to_be_enabled()
    yield "watching", page
    page.goto(f"{site.url}/invent/")
    draw(page)
    page.click("#add")
    yield "a letter", page
    page.click("#go")
    page.check("[data-share]")
    expect(page.locator("[data-link]")).to_be_visible()
    yield "inventions", page
    yield from plain_pages(site, page, ["/mine/"])


@visits("made parses recognise ask play")
def reading(site, new_page):
    page = new_page()
    yield from plain_pages(site, page, ["/how/"])
    draw(page)
    page.click("#submit")
    expect(page.locator("#parses article")).to_have_count(5)
    yield "parses", page
    yield from plain_pages(site, page, ["/which/"])
    for strokes, button in ((LETTER, "#add"), (ZIGZAG, "#add"), (ZIGZAG, "#ask")):
        draw(page, strokes)
        page.click(button)
    expect(page.locator("#answer")).to_be_visible()
    yield "a sign recognised", page
    page.goto(f"{site.url}/ask/")
    press(page, "Draw your own")
    expect(page.locator("#cast button").first).to_be_visible()
    yield "a scene", page
    page.locator("#suggestions button").first.click()
    expect(page.locator("[data-model=program-engine]")).to_contain_text("% sure")
    yield "a question answered", page
    page.goto(f"{site.url}/play/questions/")
    trial_on(page, 1)
    yield "a question to answer", page


@visits("lobby room wall dashboard-pen dashboard-pen-collection")
def room(site, new_page):
    wall, phone = new_page(), new_page()
    yield from plain_pages(site, wall, ["/rooms/"])
    press(wall, "Open a room")
    pad = f"/room/{wall.inner_text('h1').split()[-1]}/"
    phone.goto(f"{site.url}{pad}")
    draw(phone)
    phone.click("#submit")
    expect(wall.locator("#tiles [data-machine] svg")).to_have_count(1)
    yield "a room's pad", phone
    yield "a room's wall", wall
    send_by_touch(site, pad)
    sign_in(wall, site)
    [[collection]] = query(site, "SELECT max(id) FROM generation_collection")
    wall.goto(f"{site.url}/dashboard/pen/{collection}/")
    expect(wall.locator("#live .notice")).to_contain_text("needs 8 drawings")  # of the mouse
    expect(wall.locator("#live .plots > div > svg")).to_have_count(3)
    expect(wall.locator(".tabs [aria-current]")).to_have_text("Law of the pen")
    yield "the law of a room's pens", wall
    yield from plain_pages(site, wall, ["/dashboard/pen/"])


def send_by_touch(site, room):
    """Enough letters for a law, from a finger that speeds up along each stroke."""
    visitor, rng = Visitor(Crowd(site.url)), np.random.default_rng(0)
    visitor.request("page", room)
    for name in [*LETTERS] * 4:
        strokes, clock = [], 0
        for path in handwritten(name, rng).paths:
            times = clock + 60 * arc_lengths(path) ** 0.6
            strokes.append(np.column_stack([path, times]).tolist())
            clock = times[-1] + 200
        drawn = {"strokes": strokes, "pointer": "touch", "key": uuid4().hex}
        visitor.request("submit", f"{room}strokes/", drawn)


@visits("duel study")
def duel(site, new_page):
    host, friend = new_page(), new_page()
    yield from plain_pages(site, host, ["/duel/"])
    press(host, "Start a duel")
    expect(host.locator(".task")).to_be_visible()
    yield "a character to copy", host
    copy(host, 4)
    friend.goto(host.input_value("#link"))
    yield "a duel's link", host
    judge(site, friend, [False])
    expect(friend.locator("h1")).to_have_text("Your pick is in")
    yield "waiting for the reveal", friend
    expect(host.locator("[data-action=reveal]:not([data-confirm])")).to_be_visible()
    press(host, "Reveal")
    expect(friend.locator("h1")).to_have_text("The machine fooled you")
    yield "a duel revealed", friend


@visits("class projector class-drawings")
def classroom(site, new_page):
    projector, phone = new_page(), new_page()
    yield from plain_pages(site, projector, ["/class/"])
    press(projector, "Start a class")
    phone.goto(projector.inner_text("#link"))
    copy(phone, 3)
    expect(projector.locator("#drawn")).to_have_text("3")
    yield "a class drawing", projector
    home = projector.url
    projector.goto(f"{home}drawings/")
    yield "a class's drawings", projector
    projector.goto(home)
    press(projector, "Start judging")
    phone = new_page()
    phone.goto(projector.inner_text("#link"))
    judge(site, phone, [True, False, True])
    expect(phone.locator("h1")).to_have_text("Your answers are in")
    yield "a class judging", projector
    press(projector, "Reveal")
    expect(projector.locator(".reviewed").first).to_be_visible()
    yield "a class revealed", projector


@visits("practice study round dashboard dashboard-questions")
def practice(site, new_page):
    page = new_page()
    sign_in(page, site)
    yield from plain_pages(site, page, ["/practice/"])
    press(page, "Start practice")
    copy(page, 5)
    trial_on(page, 1)
    yield "a trial", page
    judge(site, page, [True, True, False, True, True])
    expect(page.locator("#score")).to_be_visible()
    yield "a score", page
    yield from plain_pages(site, page, ["/dashboard/questions/", "/dashboard/"])


@visits("""
    generation_offer_changelist generation_offer_change generation_job_changelist
    generation_job_change auth_user_changelist auth_user_change
""")
def owner(site, new_page):
    page, visitor = new_page(), Visitor(Crowd(site.url))
    visitor.request("page", "/draw/")
    drawn = visitor.request("submit", "/draw/strokes/", {"strokes": STROKES, "key": "k"}).json()
    visitor.request("offer", drawn["sharing"]["url"], {"action": "offer"})
    sign_in(page, site)
    [[offer]] = query(site, "SELECT max(id) FROM generation_sample WHERE review = 'offered'")
    for model, row in {"generation/offer": offer, "generation/job": 1, "auth/user": 1}.items():
        yield from plain_pages(site, page, [f"/admin/{model}/", f"/admin/{model}/{row}/change/"])


@visits("home play dashboard-one-shot")
def public_games(site, new_page):
    page = new_page()
    sign_in(page, site)
    yield from plain_pages(site, page, ["/"])
    for game in ("exemplars", "dynamic", "alphabet", "one-shot"):
        page.goto(f"{site.url}/play/{game}/")
        trial_on(page, 1)
        yield f"a trial of {game}", page
    page.locator(".choice").first.click()
    expect(control(page, "Continue")).to_be_in_viewport(ratio=1)
    yield "an answer explained", page
    yield from plain_pages(site, page, ["/dashboard/one-shot/"])


@visits("""
    index app_list study study-preview dashboard-study history
    judging_study_add judging_study_change judging_study_changelist judging_study_design
    judging_study_upload judging_study_people judging_study_review judging_study_pay
    judging_study_power judging_participant_changelist judging_participant_change
    judging_participant_delete
""")
def study(site, new_page):
    page, judging = new_page(), new_page()
    sign_in(page, site, "grace")
    press(page, "New study")
    page.get_by_label("Title").fill("Copies")
    page.get_by_label("The question test").check()
    expect(page.get_by_label("Built-in models")).to_be_hidden()
    page.get_by_label("New examples").check()
    page.get_by_label("Built-in models").check()
    yield "a new study", page
    press(page, "Create the study")
    steps = page.url.removeprefix(site.url)
    yield "a study's steps", page
    press(page, "Edit the design")
    unfold(page)
    small = {"items": 2, "trials": 2, "control_trials": 0, "judges": 2, "survey": "Any remarks?"}
    for name, value in small.items():
        page.locator(f"[name={name}]").fill(str(value))
    page.locator("[name=quiz]").fill("What do you pick?\n- The neater side\n* The machine's side")
    page.get_by_label("Exclude under this median time").fill("")
    yield "a study's design", page
    press(page, "Save the design")
    press(page, "Make the stimuli")
    expect(page.locator("#phase")).to_have_text("Ready to open")
    [[key]] = query(site, "SELECT key FROM judging_study WHERE title = 'Copies'")
    page.goto(f"{site.url}/s/{key}/preview/")
    expect(page.get_by_role("button", name="I agree to take part")).to_be_visible()
    yield "a preview", page
    page.goto(f"{site.url}{steps}")
    press(page, "Freeze and open")
    judging.goto(page.inner_text("#link"))
    yield from taking_part(judging)
    page.locator(".steps").get_by_role("link", name="Dashboard").click()
    expect(page.get_by_text("1 of 2 planned judges finished")).to_be_visible()
    yield "a study's results", page
    [[person]] = query(site, "SELECT max(id) FROM judging_participant WHERE model = ''")
    own = [f"participant/{person}/{part}/" for part in ("change", "history", "delete")]
    lists = [
        f"/admin/judging/{path}" for path in ("", "study/", "study/power/", "participant/", *own)
    ]
    forms = [steps.replace("change", form) for form in ("upload", "people", "review", "pay")]
    yield from plain_pages(site, page, ["/admin/", *lists, *forms])


def taking_part(page):
    for stop, button in (("consent", "I agree to take part"), ("instructions", "Continue")):
        expect(page.get_by_role("button", name=button)).to_be_visible()
        yield stop, page
        press(page, button)
    page.get_by_label("The machine's side").check()
    yield "a quiz", page
    press(page, "Check my answers")
    for number in (1, 2):
        trial_on(page, number)
        page.keyboard.press("ArrowLeft")
    page.get_by_label("Any remarks?").fill("None")
    yield "a survey", page
    press(page, "Finish")
    expect(page.get_by_label("Any remarks?")).to_have_count(0)
    yield "a study's end", page
