"""Who may reach each address. A route with no rule here fails `test_every_route_has_a_rule`.

Everything in the world below is Ada's, but for the judge's own record. An address that holds a
secret key is open to whoever has the key; those keys must not appear on others' pages.
"""

import re
from copy import deepcopy
from dataclasses import dataclass

import pytest
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.urls import get_resolver, resolve

from generation.models import Job, Result, Sample, Visitor
from generation.web import sockets
from judging import kinds
from judging.models import Item, Study
from judging.stats.power import Plan
from judging.studies import games
from tests.browser import tours
from tests.generation.web.test_sockets import admits
from tests.support.letters import letter
from tests.support.simulated import judged_study, researcher
from tests.support.visitors import Browser

pytestmark = pytest.mark.django_db

NOBODY = set()
ADA, OWNER = {"ada"}, {"owner"}
STAFF = {"ada", "another researcher", "owner"}
EVERYONE = KEY_HOLDERS = {"stranger", "judge", *STAFF}

RULES = {
    "GET /": EVERYONE,
    "GET /picture.png": EVERYONE,
    "GET /mine/": EVERYONE,
    "GET /health/": EVERYONE,
    "GET /sign-in/": EVERYONE,
    "GET /admin/login/": EVERYONE,
    "POST /sign-out/": EVERYONE,
    # Drawing
    "GET /draw/": EVERYONE,
    "POST /draw/strokes/": EVERYONE,
    "POST /draw/image/": EVERYONE,
    "GET /drawn/{drawing}/": KEY_HOLDERS,
    "GET /drawn/{hidden}/": ADA,
    "GET /drawn/{collected}/": NOBODY,
    "POST /drawn/{hidden}/ask/": ADA,
    "GET /drawn/{hidden}/reply/": ADA,
    "GET /drawn/{hidden}/exemplars.svg": ADA,
    "POST /drawn/{drawing}/share/": ADA,
    "POST /drawn/{drawing}/delete/": ADA,
    "POST /drawn/{collected}/delete/": NOBODY,
    "GET /drawn/{hidden}/picture.png": ADA,
    "GET /made/{made}/": ADA,
    "GET /made/{made}/picture.png": ADA,
    "POST /made/{made}/share/": ADA,
    "POST /made/{made}/delete/": ADA,
    "GET /made/{shared}/": KEY_HOLDERS,
    "GET /made/{shared}/picture.png": KEY_HOLDERS,
    "POST /made/{shared}/share/": ADA,
    "POST /made/{shared}/delete/": ADA,
    "GET /jobs/{token}/": ADA,
    "POST /presence/": EVERYONE,
    "GET /invent/": EVERYONE,
    "POST /invent/order/": EVERYONE,
    "GET /invented/{token}/": ADA,
    "GET /invented/{token}/sheet.svg": ADA,
    "GET /watch/": EVERYONE,
    "POST /watch/another/": EVERYONE,
    "GET /join/": EVERYONE,
    "GET /rooms/": EVERYONE,
    "POST /rooms/new/": EVERYONE,
    "GET /room/{room}/": KEY_HOLDERS,
    "POST /room/{room}/strokes/": KEY_HOLDERS,
    "GET /room/{room}/state/": KEY_HOLDERS,
    "GET /room/{room}/wall/": KEY_HOLDERS,
    "GET /room/{room}/wall/state/": KEY_HOLDERS,
    "POST /room/{room}/host/": ADA,
    "POST /room/{room}/take-down/{hung}/": ADA,
    "POST /room/{room}/delete/": ADA,
    "GET /room/{room}/picture.png": KEY_HOLDERS,
    "GET /which/": EVERYONE,
    "POST /which/prepare/": EVERYONE,
    "POST /which/ask/": EVERYONE,
    "GET /how/": EVERYONE,
    "POST /how/strokes/": EVERYONE,
    "POST /how/image/": EVERYONE,
    "POST /how/omniglot/": EVERYONE,
    "POST /how/refit/{refit}/": ADA,
    "GET /ask/": EVERYONE,
    "POST /ask/scene/": EVERYONE,
    "POST /ask/arrange/": EVERYONE,
    "POST /ask/question/": EVERYONE,
    # Judging
    "GET /judge/": EVERYONE,
    "GET /play/dynamic/": EVERYONE,
    "GET /duel/": EVERYONE,
    "GET /practice/": EVERYONE,
    "GET /class/": EVERYONE,
    "GET /s/{study}/": KEY_HOLDERS,
    "GET /s/{study}/picture.png": NOBODY,
    "GET /s/{lesson}/picture.png": KEY_HOLDERS,
    "GET /s/{study}/preview/": ADA,
    "POST /p/{judge}/answer/": KEY_HOLDERS,
    "POST /p/{judge}/withdraw/": KEY_HOLDERS,
    "POST /p/{judge}/screen/": KEY_HOLDERS,
    "POST /p/{judge}/reveal/": NOBODY,
    "POST /s/{lesson}/delete/": ADA,
    "POST /s/{study}/delete/": NOBODY,
    "GET /round/{trial}/": NOBODY,
    "GET /c/{class_code}/": KEY_HOLDERS,
    "GET /class/{lesson}/": ADA,
    "POST /class/{lesson}/slide/": ADA,
    "GET /class/{lesson}/drawings/": ADA,
    "POST /class/{lesson}/drawings/{collected_pk}/hide/": ADA,
    "POST /class/{lesson}/drawings/{collected_pk}/unhide/": ADA,
    # Results
    "GET /dashboard/": STAFF,
    "GET /dashboard/questions/": STAFF,
    "GET /dashboard/one-shot/": STAFF,
    "GET /dashboard/pen/": STAFF,
    "GET /dashboard/pen/{collection}/": ADA,
    "GET /dashboard/studies/{study}/": ADA,
    "GET /dashboard/studies/{study}/?live": ADA,
    "POST /dashboard/studies/{study}/examine/": ADA,
    "GET /dashboard/studies/{study}/export/": ADA,
    "GET /dashboard/studies/{study}/prompts/": ADA,
    "GET /dashboard/studies/{study}/pay/": ADA,
    "GET /dashboard/items/{item}/": ADA,
    # The admin
    "GET /admin/": STAFF,
    "GET /admin/judging/": STAFF,
    "GET /admin/search/?s=Ada&extended=1": STAFF,
    "GET /admin/jsi18n/": STAFF,
    "POST /admin/logout/": STAFF,
    "GET /admin/autocomplete/?app_label=judging&model_name=participant&field_name=study": STAFF,
    "GET /admin/r/{study_type}/{study_pk}/": NOBODY,
    "GET /admin/password_change/": NOBODY,
    "GET /admin/elsewhere/": NOBODY,
    "GET /admin/judging/study/": STAFF,
    "GET /admin/judging/study/add/": STAFF,
    "GET /admin/judging/study/power/": STAFF,
    "GET /admin/judging/study/{study_pk}/change/": ADA,
    "GET /admin/judging/study/{study_pk}/status/": ADA,
    "POST /admin/judging/study/{study_pk}/act/": ADA,
    "GET /admin/judging/study/{study_pk}/design/": ADA,
    "GET /admin/judging/study/{study_pk}/upload/": ADA,
    "GET /admin/judging/study/{study_pk}/people/": ADA,
    "GET /admin/judging/study/{study_pk}/review/": ADA,
    "GET /admin/judging/study/{study_pk}/pay/": ADA,
    "POST /admin/judging/study/{study_pk}/returned/": ADA,
}
# Django's five pages for a model: who may list its rows, see the row named, and delete it.
MODEL_RULES = {
    "judging/participant/{judge_pk}": (STAFF, ADA, ADA),
    "generation/offer/{offered_pk}": (STAFF, STAFF, NOBODY),
    "generation/offer/{collected_pk}": (STAFF, NOBODY, NOBODY),
    "generation/job/{job}": (OWNER, OWNER, NOBODY),
    "auth/user/{ada}": (OWNER, OWNER, NOBODY),
}
for row, (lists, sees, deletes) in MODEL_RULES.items():
    model = f"GET /admin/{row.rpartition('/')[0]}/"
    RULES |= {model: lists, f"{model}add/": NOBODY, f"GET /admin/{row}/delete/": deletes}
    RULES |= {f"GET /admin/{row}/{page}": sees for page in ("", "change/", "history/")}

# Each socket admits only the browser to which this page gave its address.
SOCKET_PAGES = {
    "ws/changes/<token>/": "/dashboard/studies/{study}/",
    "ws/pen/<token>/": "/room/{room}/",
    "ws/wall/<token>/": "/room/{room}/wall/",
}
SHADOWED = re.compile("admin/(login|r|password_change)/")  # answered by our own routes above


@dataclass(frozen=True)
class World:
    people: dict
    names: dict
    secrets: set

    def ask(self, who, rule):
        """The response, after any redirects within the admin. It changes nothing."""
        method, url = rule.format(**self.names).split()
        browser = self.people[who]
        cookies = deepcopy(browser.cookies)
        with transaction.atomic():
            response = browser.generic(method, url, "{}" * (method == "POST"), "application/json")
            if response.status_code == 302 and response.url.startswith("/admin/"):
                response = _follow_in_admin(browser, response)
            transaction.set_rollback(True)
        browser.cookies = cookies
        return response


def _follow_in_admin(browser, response):
    """The admin refuses by sending one to its sign-in page, or to its index."""
    while response.status_code == 302:
        if response.url == "/admin/" or response.url.startswith("/admin/login/"):
            response.status_code = 403
            break
        response = browser.get(response.url)
    return response


@pytest.fixture
def world(monkeypatch, tmp_path):
    monkeypatch.setenv("INKLING_DATA", str(tmp_path))
    people = {who: Browser() for who in EVERYONE}
    ada, user = people["ada"], researcher("ada")
    for who in STAFF:
        people[who].force_login(researcher(who))
    User.objects.filter(username="owner").update(is_superuser=True)
    study = judged_study(user, {"Ada's model": 0.5}, Plan(judges=1, items=4, trials=2, clusters=1))
    judge = study.participants.get()
    judge.visitor, judge.recruiter_id = Visitor.objects.create(pk=people["judge"].id), "PROLIFIC7"
    judge.save()

    sheet = ada.send("/invent/order/", key="k").json()["sheet"]
    ada.send(ada.send("/invent/order/", key="other").json()["made"]["own"]["share"], is_shared=True)
    made, shared = Result.objects.order_by("pk")
    lesson = games.start(kinds.CLASS, Visitor.objects.get(pk=ada.id), user)
    own = {"label": "character", "visitor_id": ada.id}
    drawing, hidden, collected = Sample.objects.bulk_create(
        Sample.of(letter(), **fields)
        for fields in (
            {**own, "review": "offered"},
            {**own, "hidden": True},
            {"visitor": judge.visitor, "collection": lesson.collection, "review": "rejected"},
        )
    )
    seed = hidden.key.int % 2**32
    Sample.of(letter(), prompt=hidden, label="exemplar", model="bpl", seed=seed).save()
    job = Job.objects.earliest("pk")
    Job.objects.update(result={"examples": [], "inventions": [drawing.pk]})

    keys = {"study": study, "lesson": lesson, "judge": judge, "drawing": drawing, "hidden": hidden}
    keys |= {"made": made, "shared": shared}
    rows = {"ada": user, "job": job, "item": Item.objects.first(), "offered_pk": drawing}
    rows |= {"study_pk": study, "judge_pk": judge, "collected_pk": collected}
    rows["collection"] = lesson.collection
    names = {
        **{name: row.key for name, row in {**keys, "collected": collected}.items()},
        **{name: row.pk for name, row in rows.items()},
        "token": sheet.split("/")[2],
        "refit": ada.send("/how/omniglot/").json()["refit"].split("/")[3],
        "room": ada.post("/rooms/new/").url.split("/")[2],
        "trial": judge.trials.earliest("position").key,
        "class_code": lesson.collection.code,
        "study_type": ContentType.objects.get_for_model(Study).pk,
    }
    names["hung"] = ada.draw(f"/room/{names['room']}/strokes/").json()["ask"].split("/")[2]
    private = [names[name] for name in (*keys, "room", "class_code")]
    return World(people, names, {*map(str, private), "PROLIFIC7", "s model", study.title})


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^" if prefix else "")
        yield from (
            routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]
        )


def test_every_route_has_a_rule(world):
    paths = (rule.format(**world.names).split()[1].partition("?")[0] for rule in RULES)
    ruled = {resolve(path).route for path in paths}
    unruled = set(routes(get_resolver().url_patterns)) - ruled
    assert [route for route in unruled if not SHADOWED.match(route)] == []
    assert set(routes(sockets.routes)) == set(SOCKET_PAGES)


def test_every_page_is_on_a_tour_of_the_accessibility_check(world):
    """An address that answers nobody in this world counts as a page, since it may be one."""
    pages, answered, refused = set(), set(), set()
    for rule in (rule for rule in RULES if rule.startswith("GET")):
        askers = [who for who in ("stranger", "ada", "owner") if who in RULES[rule]]
        if askers:
            response = world.ask(askers[0], rule)
            answered.add(name := tours.page_at(response.request["PATH_INFO"]))
            if (
                response.status_code == 200
                and not response.streaming
                and b"<html" in response.content
            ):
                pages.add(name)
        elif "/admin/" not in rule:
            refused.add(tours.page_at(rule.format(**world.names).split()[1]))
    pages |= refused - answered
    assert {"home", "mine", "round"} <= pages
    assert pages.difference(*tours.PAGES.values()) == set()


def test_each_address_admits_whom_its_rule_names_and_shows_others_nothing_of_adas(world):
    admitted, leaks = {rule: set() for rule in RULES}, []
    for rule, allowed in RULES.items():
        for who in EVERYONE:
            response = world.ask(who, rule)
            if response.status_code not in (403, 404):
                admitted[rule].add(who)
            if who != "ada" and not response.streaming and not ("{" in rule and who in allowed):
                shown = response.content.decode(errors="replace") + response.get("Location", "")
                unasked = (each for each in world.secrets if each not in rule.format(**world.names))
                leaks += [(who, rule, secret) for secret in unasked if secret in shown]
    assert {rule: who for rule, who in admitted.items() if who != RULES[rule]} == {}
    assert leaks == []


@pytest.mark.django_db(transaction=True)
def test_each_socket_admits_only_the_browser_that_was_given_it(world):
    for route, page in SOCKET_PAGES.items():
        text = world.ask("ada", f"GET {page}").text
        url = re.search("/" + route.replace("<token>", '[^"/]+'), text)[0]
        assert {who for who, browser in world.people.items() if admits(url, browser)} == ADA
