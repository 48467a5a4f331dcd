import numpy as np
import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from pydantic import ValidationError

from generation.ink import stimuli_2015 as originals
from generation.ink.errors import InputError
from generation.ink.picture import Picture
from generation.jobs import jobs, worker
from generation.models import Sample
from judging import kinds, presets
from judging.design import PEOPLE, UPLOAD, Arm, Design
from judging.items import prompts, turing
from judging.models import Cell, Item, Study, Trial
from judging.runner import drawing_tasks
from judging.studies import build, lifecycle
from tests.judging.playing import Player, Scribe, built, collected, judging_of, use_scribe
from tests.support.letters import letter
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def scribe(monkeypatch):
    use_scribe(monkeypatch)


@pytest.fixture
def design():
    return collected("exemplars", drawers=8).but(cells=2, trials=4)


def against(*machines):
    return [Arm(name=machine, machine=machine) for machine in machines]


def test_workers_make_every_item_and_record_how_to_make_it_again(design):
    study = built("exemplars", design.but(conditions=against("bpl", "bpl-affine"), catch_trials=1))
    assert (study.phase, lifecycle.progress(study)) == ("ready", (8, 8))
    _, people, machine = turing.samples(Item.objects.filter(is_catch=False).last())
    again = Scribe().exemplars(None, 2, np.random.default_rng(machine[0].seed))
    assert {s.digest for s in machine} == {Sample.of(ink).digest for ink in again}
    assert all(sample.visitor for sample in people)


def test_a_model_sees_no_strokes_and_cannot_put_its_best_first(monkeypatch):
    def best_first(model, target, count, rng):
        assert isinstance(target, Picture)
        return [letter("P"), letter("Z")]

    monkeypatch.setattr(Scribe, "exemplars", best_first)
    study = built("exemplars", collected("exemplars", drawers=24).but(cells=2, trials=4))
    firsts = {turing.samples(item)[2][0].digest for item in Item.objects.all()}
    assert (study.problem, len(firsts)) == ("", 2)


def test_building_in_many_chunks_and_twice_over_makes_each_item_once(design, monkeypatch):
    monkeypatch.setattr(build, "CHUNK_SECONDS", 0)
    study = lifecycle.create(None, "Twice", "exemplars", design)
    lifecycle.make_stimuli(study)
    lifecycle.make_stimuli(study)
    run_jobs()
    assert (Study.objects.get(pk=study.pk).phase, Item.objects.count()) == ("ready", 4)


def test_revising_mid_build_leaves_nothing_of_the_old_design(design):
    study = lifecycle.create(None, "Revised", "exemplars", design)
    lifecycle.make_stimuli(study)
    while not Item.objects.exists():
        worker.run_next(jobs.BULK)
    lifecycle.revise(study, design.but(cells=1))
    run_jobs()
    assert not Item.objects.exists() and not Sample.objects.exclude(model="").exists()
    assert drawing_tasks.drawings_in(design.people_collection).count() == 8


def test_opening_freezes_a_study_and_its_copy_is_a_draft(design):
    study = built("exemplars", design)
    lifecycle.open_study(study)
    for change in (lambda: lifecycle.revise(study, design), lambda: lifecycle.make_stimuli(study)):
        with pytest.raises(InputError, match="copy it"):
            change()
    draft = lifecycle.copy(study, None)
    assert draft.plan.but(codes=study.plan.codes, control_trials=0) == study.plan != draft.plan
    with pytest.raises(InputError, match="Make the stimuli"):
        lifecycle.open_study(draft)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [({"trials": 5}, "would have 4 items"), ({"conditions": against(UPLOAD)}, "Upload your")],
)
def test_a_build_that_cannot_succeed_says_why(design, changes, reason):
    study = built("exemplars", design.but(**changes))
    assert study.phase == "draft" and reason in study.problem


def test_a_model_that_returns_too_few_drawings_is_named(design, monkeypatch):
    monkeypatch.setattr(Scribe, "exemplars", lambda *arguments: [])
    assert "“BPL” has 0" in built("exemplars", design).problem


@pytest.mark.parametrize(
    ("preset", "changes", "reason"),
    [
        ("exemplars", {"conditions": []}, "at least one condition"),
        ("exemplars", {"feedback_every": 1}, "blocks"),
        ("exemplars", {"conditions": against("hausdorff")}, "cannot draw"),
        ("exemplars", {"conditions": against("2015:bpl")}, "2015 people's images"),
        ("exemplars", {"conditions": against(PEOPLE)}, "needs 18 people"),
        ("alphabet", {"conditions": against("bpl-affine")}, "cannot draw"),
        ("dynamic", {"cells": 4}, "one drawing"),
    ],
)
def test_an_unworkable_design_is_refused(preset, changes, reason):
    with pytest.raises(InputError, match=reason):
        lifecycle.create(None, "No", preset, presets.find_test(preset).design().but(**changes))


def test_a_design_refuses_two_conditions_of_one_name():
    with pytest.raises(ValidationError, match="same name"):
        Design(conditions=against("bpl", "bpl"))


def test_the_control_sets_people_against_others_and_uses_no_drawing_twice(design):
    built("exemplars", design.but(conditions=against(PEOPLE), trials=2))
    judged = Cell.objects.exclude(option=None)
    assert judged.count() == judged.values("sample__visitor").distinct().count() == 8


def test_a_rejection_has_an_unopened_study_built_again_without_it(design, admin_client):
    study, opened = built("exemplars", design.but(trials=3)), built("exemplars", design)
    lifecycle.open_study(opened)
    drawers = Study.objects.filter(kind=kinds.COLLECTION.name)
    drawers.update(owner=User.objects.get())
    review = reverse("admin:judging_study_review", args=[drawers.get().pk])
    admin_client.post(review, {"rejected": Sample.objects.get(drawer="drawer002").pk})
    with pytest.raises(InputError, match="Make the stimuli"):
        lifecycle.open_study(study)
    assert Study.objects.get(pk=opened.pk).phase == "open"
    run_jobs()
    people = Cell.objects.filter(option=turing.PERSON, item__condition__study=study)
    shown = people.values_list("sample__drawer", flat=True)
    assert sorted(shown) == [f"drawer00{n}" for n in (0, 1, 3, 4, 5, 6)]


def test_an_open_study_keeps_its_drawings_off_public_pages(design):
    study = built("exemplars", design)
    drawn = Sample.objects.exclude(visitor=None)
    assert drawn.shown().count() == 8
    lifecycle.open_study(study)
    assert not drawn.shown().exists()
    lifecycle.close(study)
    assert drawn.shown().count() == 8


class TestCollections:
    @pytest.fixture
    def drawers(self):
        """Drawers invent freely, four letters each."""
        plan = presets.UNCONSTRAINED.collection_design().but(consent="", instructions="", prompts=1)
        study = lifecycle.create(None, "Drawers", "unconstrained", plan, kinds.COLLECTION)
        lifecycle.make_stimuli(study)
        run_jobs()
        lifecycle.open_study(study)
        return study

    def judging(self, drawers):
        return built("unconstrained", judging_of(drawers, trials=2))

    def test_a_drawing_sent_twice_is_kept_once_and_an_empty_one_is_refused(self, drawers):
        player = Player().join(drawers)
        player.copy()
        player.state["task"] = 0
        assert player.copy()["task"] == 1
        assert "empty" in player.copy(strokes=[])["error"]
        assert drawing_tasks.drawings_in(drawers.collection_id).count() == 1

    def test_nobody_judges_their_own_drawings_even_from_another_browser(self, drawers):
        ada = Player().join(drawers).copy_all()
        Player().join(drawers, PROLIFIC_PID="bob").copy_all()
        assert drawers.plan.codes.done in ada.state["html"]
        with pytest.raises(InputError, match="still drawing"):
            self.judging(drawers)
        lifecycle.close(drawers)
        lifecycle.open_study(study := self.judging(drawers))
        judges = ada.join(study), Player().join(study, PROLIFIC_PID="bob"), Player().join(study)
        assert [len(judge.judge()) for judge in judges] == [0, 0, 2]

    def test_a_drawer_who_withdraws_leaves_every_study(self, drawers):
        ada, _ = (Player().join(drawers).copy_all() for _ in range(2))
        lifecycle.close(drawers)
        lifecycle.open_study(study := self.judging(drawers))
        judge = Player().join(study)
        ada.do("withdraw")
        assert not Sample.objects.filter(visitor=ada.id).exists()
        assert Item.objects.get(is_retired=True).options == ["", ""]
        assert judge.do()["screen"] == "exit" and not Trial.objects.exists()


@pytest.mark.data
class TestPublicData:
    @pytest.mark.parametrize(
        ("preset", "count", "clusters"),
        [
            ("exemplars", 49, 2),
            ("dynamic", 50, 50),
            ("alphabet", 90, 10),
            ("unconstrained", 50, 50),
        ],
    )
    def test_a_replication_has_the_papers_trials_and_untouched_stimuli(
        self, preset, count, clusters
    ):
        test = presets.find_test(preset)
        study = lifecycle.create(None, "2015", preset, test.replication())
        found = prompts.of_study(study)
        assert (study.plan.trials, study.plan.blank_ms) == (count, 200)
        assert (len(found), len({prompt.cluster for prompt in found})) == (count, clusters)
        item = turing.makers(study.conditions.first())[found[0].name]()
        for source, side in zip(("people", "bpl"), turing.inks(item)[1:], strict=True):
            original = originals.side(test.stimuli, source, found[0].number)
            assert np.array_equal([p.pixels for p in side], [p.pixels for p in original])

    @pytest.mark.parametrize("people", ["2015", "2015-images", "omniglot-background"])
    @pytest.mark.parametrize("preset", ["exemplars", "dynamic"])
    def test_each_source_of_people_makes_items(self, preset, people):
        design = (
            presets.find_test(preset)
            .design()
            .but(people=people, items=2, trials=2, control_trials=0)
        )
        study = built(preset, design)
        assert (study.problem, Item.objects.count()) == ("", 2)

    def test_omniglots_prompts_are_spread_over_alphabets_and_the_control_has_other_drawers(self):
        changes = {
            "people": "omniglot-background",
            "items": 16,
            "trials": 16,
            "conditions": against(PEOPLE),
        }
        study = lifecycle.create(
            None, "Real", "exemplars", presets.EXEMPLARS.design().but(**changes)
        )
        assert len({prompt.cluster for prompt in prompts.of_study(study)}) >= 8
        _, make = turing.makers(study.conditions.get()).popitem()
        _, people, others = turing.samples(make())
        assert len({sample.drawer for sample in people + others}) == 18

    def test_drawers_are_shown_an_alphabet(self):
        plan = presets.ALPHABET.collection_design().but(items=2, prompts=2)
        study = lifecycle.create(None, "Drawers", "alphabet", plan, kinds.COLLECTION)
        lifecycle.make_stimuli(study)
        run_jobs()
        assert [len(shown) for shown in drawing_tasks.subjects(study.collection_id).values()] == [
            10,
            10,
        ]
