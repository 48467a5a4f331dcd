"""Kinds and presets are data: nothing asks for one by name, and a new record is enough."""

import ast
import re
from dataclasses import replace
from pathlib import Path

import pytest

from generation.models import Visitor
from judging import kinds, presets
from judging.studies import games, lifecycle
from judging.views import games as game_views
from tests.judging.playing import Player, built, collected, use_scribe
from tests.support.visitors import run_jobs

ROOT = Path(__file__).parents[2]
RECORDS = {ROOT / "judging" / "kinds.py", ROOT / "judging" / "presets.py"}
RECORD_TYPES = (kinds.Rules, presets.Preset, presets.Layout, presets.Activity)
CONSTANTS = "|".join(
    name
    for module in (kinds, presets)
    for name, value in vars(module).items()
    if isinstance(value, RECORD_TYPES)
)
NAME_FIELD = r"\.(kind|preset|ability|layout|(rules|preset|test|layout)\.name)"
NAMED = re.compile(rf"(.*{NAME_FIELD}|(.*\.)?({CONSTANTS})(\.name)?)")
QUERIES = {"filter", "exclude", "Q", "When", "get_object_or_404"}
DEMONSTRATION = "kinds.DEMO.name"  # with a preset, the unique key of one row
IN_TEMPLATE = re.compile(rf"{{%\s*(el)?if\b[^%]*{NAME_FIELD}(?![\w.])|is_game")
IN_SCRIPT = re.compile(r"-layout\b|\.(kind|preset|ability|layout)\b")


def branches(source):
    """The lines of Python that compare, match or query by one of the names."""
    return [node.lineno for node in ast.walk(ast.parse(source)) if is_branch(node)]


def is_branch(node):
    match node:
        case ast.Compare():
            return any(NAMED.fullmatch(ast.unparse(n)) for n in (node.left, *node.comparators))
        case ast.Match():
            return NAMED.fullmatch(ast.unparse(node.subject))
        case ast.Call() if ast.unparse(node.func).rpartition(".")[2] in QUERIES:
            return any(
                re.search(rf"['\"]|\b({CONSTANTS})\b", value) and value != DEMONSTRATION
                for keyword in node.keywords
                if re.search(r"(^|__)(kind|preset)(__in)?$", keyword.arg or "")
                for value in [ast.unparse(keyword.value)]
            )
    return False


def test_no_module_branches_on_a_name():
    paths = {path for app in ("judging", "turing") for path in (ROOT / app).rglob("*.py")}
    paths = {path for path in paths - RECORDS if not {"migrations", "stats"} & set(path.parts)}
    assert len(paths) > 50
    assert {path: lines for path in paths if (lines := branches(path.read_text()))} == {}


@pytest.mark.parametrize(
    ("files", "pattern"), [("templates/**/*.html", IN_TEMPLATE), ("static/js/**/*.js", IN_SCRIPT)]
)
def test_no_template_or_script_branches_on_a_name(files, pattern):
    paths = list(ROOT.glob(files))
    assert paths and [path for path in paths if pattern.search(path.read_text())] == []


@pytest.mark.parametrize(
    "source",
    [
        "study.kind == 'duel'",
        "study.rules is kinds.CLASS",
        "study.rules.name in ('duel', 'class')",
        "test is ALPHABET",
        "test.activity.ability != 'invent'",
        "match study.preset:\n case 'dynamic': pass",
        "Cell.objects.filter(study__kind=kinds.STUDY.name)",
        "Q(kind__in=['demo'])",
    ],
)
def test_the_guard_sees_a_branch_in_python(source):
    assert branches(source)


def test_the_guard_sees_a_branch_in_a_template_or_a_script():
    assert IN_TEMPLATE.search('{% if is_owner and study.kind == "study" %}')
    assert IN_TEMPLATE.search('{% elif preset.layout.name == "movies" %}')
    assert IN_SCRIPT.search('root.querySelector(".movies-layout svg")')


@pytest.mark.django_db
def test_a_new_kind_is_one_record(monkeypatch, rf, admin_client):
    """The host draws and then judges beside their friends, as in no kind that is shipped."""
    party = kinds.Rules(
        name="party",
        label="Party game",
        game=kinds.Game(
            title="Party",
            design={"prompts": 2, "cells": 1, "trials": 2},
            heading="Fool your guests",
            lede="",
            button="Begin",
            person="The host",
            about="",
            steps={},
        ),
        drawers=kinds.Who.HOST,
        judges_own_drawings=True,
        is_shared_with_staff=True,
        other_players="The party",
    )
    use_scribe(monkeypatch)
    monkeypatch.setitem(kinds.KINDS, party.name, party)
    assert "Fool your guests" in game_views.start(rf.get("/party/"), party).text

    host = Player()
    host.post("/practice/")  # makes the browser a visitor
    study = games.start(party, Visitor.objects.get(pk=host.id))
    run_jobs()
    guest = Player().join(study)
    assert guest.state["screen"] == "waiting"
    host.join(study).copy_all()
    run_jobs()
    for player, is_right in ((host, True), (guest, False)):
        player.do()
        assert len(player.judge(is_right)) == 2
    assert re.search("The party.*>100%<", guest.state["html"])
    assert "Party game" in admin_client.get("/dashboard/").text


@pytest.mark.django_db
def test_a_new_test_is_one_record(monkeypatch, admin_client, admin_user):
    """Invented letters as movies, which no shipped test shows."""
    moving = replace(
        presets.UNCONSTRAINED, name="moving", title="Moving letters", layout=presets.MOVIES, cells=1
    )
    use_scribe(monkeypatch)
    monkeypatch.setitem(presets.PRESETS, moving.name, moving)
    assert "Moving letters" in admin_client.get("/admin/judging/study/add/").text

    study = built("moving", collected("moving", drawers=2).but(trials=2), admin_user)
    lifecycle.open_study(study)
    judge = Player().join(study)
    assert "data-movies" in judge.state["html"]
    assert [trial["options"][0][:4] for trial in judge.judge()] == ["<svg", "<svg"]
    assert "Moving letters" in admin_client.get(f"/dashboard/studies/{study.key}/").text
