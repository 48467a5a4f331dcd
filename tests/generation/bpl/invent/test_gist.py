import numpy as np
import pytest

from generation import registry
from generation.bpl.invent.appearance import DENSITY
from generation.bpl.invent.gestures import doodle
from generation.bpl.invent.reuse import Reuse
from generation.bpl.invent.sketch import Sketch
from generation.ink.drawing import Drawing
from generation.ink.geometry import ink_length
from judging.machine import structure
from tests.generation.bpl.shapes import RING, drawn, pictured

SQUARENESS, STRAIGHT, CURLS, CORNERS, BAR, ASPECT = range(6)


def sketches(drawings):
    return [Sketch.of(drawing.paths) for drawing in drawings]


def gist(drawings):
    return np.mean([sketch.gist for sketch in sketches(drawings)], axis=0)


def test_a_gist_tells_what_a_glance_would():
    tee, ell, ring = (gist([drawn(letter)]) for letter in "TLO")
    assert tee[[SQUARENESS, ASPECT]] == pytest.approx([1, 0], abs=0.15)
    assert ring[[SQUARENESS, CORNERS]] == pytest.approx([0, 0], abs=0.05)
    assert tee[BAR] > 0.75 > 0.25 > ell[BAR]
    assert gist([Drawing.from_paths([RING / 4])])[CURLS] > 0.8 > 0.05 > ring[CURLS]


def test_every_doodle_is_a_few_finite_strokes_and_bars_come_when_asked_for(rng):
    donors = sketches([drawn("Z"), drawn("O"), Drawing.from_paths([[(50, 50)]])])
    plain, barred = ([doodle(donors, bars, 0, rng) for _ in range(150)] for bars in (0, 10))
    assert all(np.isfinite(np.concatenate(strokes)).all() for strokes in plain + barred)
    assert np.mean([len(strokes) <= 3 for strokes in plain]) > 0.8
    without, asked = (np.mean([Sketch.even(s, 24).gist[BAR] for s in x]) for x in (plain, barred))
    assert asked > without + 0.1


@pytest.mark.parametrize("shown", [pictured, drawn])
def test_inventions_are_square_or_round_as_their_examples_are(rng, shown):
    model = registry.load("bpl")
    square, curved = (gist(model.invent([*map(shown, x)], 12, rng)) for x in ("TH+L", "O"))
    assert square[SQUARENESS] > curved[SQUARENESS] + 0.2


@pytest.mark.parametrize(("name", "from_memory"), [("bpl", True), ("bpl-2015", False)])
def test_only_the_paper_s_model_takes_parts_from_the_examples(rng, monkeypatch, name, from_memory):
    model, lenders, begin = registry.load(name), [], Reuse.__init__
    monkeypatch.setattr(Reuse, "__init__", lambda *args: lenders.extend(args[1]) or begin(*args))
    model.invent([drawn(letter) for letter in "TZ"], 8, rng)
    assert {lender in model.inventor.remembered for lender in lenders} == {from_memory}


def test_from_nothing_many_characters_cross_themselves_and_many_do_not(rng):
    made = registry.load("bpl").invent([], 30, rng)
    assert 0.25 < np.mean([structure.measure(drawing).loops > 0 for drawing in made]) < 0.85


def test_inventions_have_the_size_and_the_ink_of_the_people_beside_them(rng):
    def measured(peers):
        made = sketches(registry.load("bpl").like([[peer] for peer in peers]).invent([], 8, rng))
        return np.median([(sketch.radius, sketch.appearance[DENSITY]) for sketch in made], axis=0)

    small, sparse = measured([drawn("L").moved(0.6)])
    large, dense = measured([Drawing.from_paths([rng.uniform(10, 95, (9, 2))]) for _ in range(4)])
    assert large > 1.3 * small and dense > sparse + 0.4


def test_a_script_of_dots_gets_dots(rng):
    cells = [
        rng.permutation([(x, y) for x in (40, 65) for y in (30, 52, 74)])[:3] for _ in range(5)
    ]
    examples = [Drawing.from_paths([[dot, dot + 1] for dot in cell]) for cell in cells]
    made = registry.load("bpl").invent(examples, 4, rng)
    assert np.median([ink_length(drawing.paths) for drawing in made]) < 30
