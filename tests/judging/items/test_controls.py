import json

import numpy as np
import pytest

from generation.ink.geometry import ink_length
from generation.ink.picture import Picture
from generation.ink.raster import rasterize
from judging import presets
from judging.blinding import blinding
from judging.items import controls, turing
from judging.models import Item, Trial
from judging.models.item import borrowed_from
from judging.starts import STARTS
from judging.studies import lifecycle
from tests.judging.playing import TESTS_OF_2015, Player, built, collected, plain_study, use_scribe
from tests.judging.reading import Owner, analyzed
from tests.support.letters import letter
from tests.support.simulated import researcher

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("test", presets.turing_tests().values(), ids=lambda test: test.name)
def test_every_new_study_has_controls(test):
    judged = [start for start in STARTS.values() if start.kind.has_trials]
    judged = [start for start in judged if start.suits_words or not test.asks_for_words]
    assert {start.design(test).control_trials for start in judged} == {8}


@pytest.mark.parametrize("preset", TESTS_OF_2015)
def test_controls_are_mixed_in_and_look_like_other_trials_on_the_wire(preset, monkeypatch):
    use_scribe(monkeypatch)
    study = built(preset, collected(preset, drawers=3).but(cells=1, trials=3, control_trials=5))
    lifecycle.open_study(study)
    seen = Player().join(study).judge()
    assert (len(seen), Trial.objects.filter(item__is_control=True).count()) == (8, 5)
    assert len({option[:20] for trial in seen for option in trial["options"]}) == 1
    people = [item.options[turing.PERSON].strip() for item in Item.objects.all()]
    assert len(set(people)) == 8


@pytest.mark.data
@pytest.mark.parametrize("preset", TESTS_OF_2015)
def test_the_real_flawed_machine_scribbles_beside_the_2015_images(preset, monkeypatch):
    monkeypatch.setattr(blinding, "GRID_PIXELS", 150)
    study = lifecycle.create(None, "2015", preset, presets.find_test(preset).replication())
    _, make = controls.makers(study.conditions.first()).popitem()
    item = make()
    assert len(item.options[0]) == len(item.options[1])
    lengths = [ink_length(sample.ink.paths) for sample in turing.samples(item)[2]]
    assert min(lengths) > 1.5 * ink_length(letter("P").fitted().paths)


@pytest.mark.parametrize("turns", range(4))
def test_strokes_and_pictures_are_mirrored_alike(turns):
    drawing = letter("P")
    strokes = rasterize(controls._mirrored(drawing, turns)).mask
    pixels = controls._mirrored(Picture(rasterize(drawing).pixels), turns).mask
    assert (strokes & pixels).sum() > 0.9 * pixels.sum()
    assert not np.array_equal(pixels, rasterize(drawing).mask)


def test_a_control_never_comes_before_the_item_whose_people_it_borrows():
    study = plain_study(items=8, trials=8, control_trials=8)
    for _ in range(10):
        names = [Trial.objects.get(key=t["key"]).item.name for t in Player().join(study).judge()]
        borrowing = [name for name in names if name.startswith("control")]
        assert len(borrowing) == 8
        assert all(names.index(borrowed_from(name)) < names.index(name) for name in borrowing)


def take_part(study, misses):
    """Right on half of the trials, and on all but `misses` of the controls."""
    player, flips = Player().join(study), iter(np.random.default_rng(misses).permutation(20) < 10)
    while player.state["screen"] == "trials":
        trial = player.state["trials"][0]
        if "scribble" in trial["options"]:
            player.answer(trial, (misses := misses - 1) < 0)
        else:
            player.answer(trial, "person" not in trial["options"] or bool(next(flips)))


@pytest.mark.parametrize(
    ("misses", "words"),
    [
        ([0, 1, 0, 1], "The machine passes"),
        ([0, 1, *[4] * 5], "No pass: only 2 of 7 judges beat chance"),
        ([2, 4], "very judge so far is excluded"),
    ],
)
def test_the_dashboard_methods_and_analyze_say_why_there_is_no_pass(misses, words, tmp_path):
    design = {"trials": 20, "control_trials": 8, "catch_trials": 1, "margin": 0.45}
    owner = Owner(study := plain_study(items=40, owner=researcher("ada"), **design))
    for count in misses:
        take_part(study, count)
    page, download = owner.dashboard().text, owner.download()
    methods = download["methods.txt"].decode()
    assert words in page and words in methods and "No person has answered" not in page
    assert "at least 7 of 8 right" in methods
    assert len(owner.pay_list()) == len(misses)
    [result] = json.loads(download["results.json"])
    assert words in result["sentence"]
    if shown := owner.findings():
        assert analyzed(download, tmp_path) == shown == [result]
    else:
        assert (result["id_level"], result["without_exclusions"]["judges"]) == (None, len(misses))


def test_a_study_without_controls_says_that_attention_was_not_checked():
    owner = Owner(study := plain_study(owner=researcher("ada")))
    Player().join(study).judge()
    assert "Attention was not checked" in owner.dashboard().text
    assert "Attention was not checked" in owner.download()["methods.txt"].decode()
    assert "Attention is not checked" in owner.admin().text
    assert lifecycle.copy(study, study.owner).plan.control_trials == 8
