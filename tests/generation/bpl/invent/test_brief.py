import numpy as np
import pytest
from scipy.spatial.distance import directed_hausdorff

from generation import registry
from generation.bpl.invent.appearance import DENSITY
from generation.bpl.invent.brief import CAREFUL, HURRIED, Brief, care_for
from generation.bpl.invent.marks import dots_of, rings_of
from generation.bpl.invent.sketch import Sketch
from generation.ink.drawing import Drawing
from generation.ink.geometry import ink_length, respaced
from generation.ink.raster import rasterize
from judging.machine import structure
from tests.generation.bpl.shapes import HANGING, RING, drawn, hangs_from_a_bar, pictured


def sketches(drawings):
    return [Sketch.of(drawing.paths) for drawing in drawings]


@pytest.mark.parametrize("shown", [pictured, drawn])
def test_inventions_are_square_or_round_as_their_examples_are(rng, shown):
    def squareness(letters):
        made = sketches(registry.load("bpl").invent([*map(shown, letters)], 10, rng))
        steps = [np.diff(stroke) for sketch in made for stroke in sketch.strokes]
        return np.cos(4 * np.angle(np.concatenate(steps))).mean()

    assert squareness("TH+L") > squareness("O") + 0.2


@pytest.mark.parametrize("mark", ["dot", "ring"])
def test_a_mark_that_the_examples_have_comes_back_and_the_other_does_not(rng, mark):
    stems = [(13, 70)], [(60, 50), (13, 50)], [(50, 70), (50, 40), (13, 40)]
    marked = {
        "dot": [[[*stem, (13, 7)], [(40, 15)]] for stem in stems],
        "ring": [[np.vstack([stem, np.roll(RING[:-1], 30, axis=0) / 4])] for stem in stems],
    }
    examples = sketches(map(Drawing.from_paths, marked[mark]))
    made = Brief(examples, examples, CAREFUL, registry.load("bpl").inventor).invent(12, rng)
    finders = {"dot": dots_of, "ring": rings_of}
    counts = {name: sum(bool(find(s)) for s in made) for name, find in finders.items()}
    assert counts.pop(mark) >= 6 and max(counts.values()) <= 2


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


def test_two_inventors_take_turns_each_at_their_own_pace(rng):
    quick, slow = (Drawing(tuple(s * (1, 1, n) for s in drawn("T").strokes)) for n in (0.3, 3))
    made = registry.load("bpl").like([[quick], [slow]], 2).invent([], 8, rng)
    paces = [sum(np.ptp(s[:, 2]) for s in d.strokes) / ink_length(d.paths) for d in made]
    quicker, slower = sorted([paces[::2], paces[1::2]])
    assert max(quicker) < min(slower)


@pytest.mark.parametrize("letter", "+T")
def test_a_plain_example_is_not_invented_again(rng, letter):
    example = sketches([drawn(letter)])
    made = Brief(example, example, CAREFUL, registry.load("bpl").inventor).invent(12, rng)
    fitted = [Drawing.from_paths(sketch.paths).fitted() for sketch in (*example, *made)]
    own, *others = (np.concatenate([respaced(p, 2.0) for p in d.paths]) for d in fitted)
    assert (
        min(max(directed_hausdorff(own, o)[0], directed_hausdorff(o, own)[0]) for o in others) > 8
    )


def test_pictures_of_an_alphabet_get_letters_with_its_frame_and_size(rng):
    examples = [rasterize(Drawing.from_paths(paths).moved(0.7)) for paths in HANGING]
    made = sketches(registry.load("bpl").invent(examples, 12, rng))
    assert np.mean([hangs_from_a_bar(sketch.strokes, 6) for sketch in made]) > 0.6
    assert np.median([sketch.radius for sketch in made]) < 21


def test_it_hurries_beside_other_inventors_but_not_beside_the_alphabet_itself():
    examples, others = sketches(map(drawn, "TH+")), sketches(map(drawn, "OZL"))
    assert care_for(examples, examples[:2]) is CAREFUL and care_for(examples, others) is HURRIED


@pytest.mark.parametrize(("size", "has_steps"), [(105, True), (420, False)])
def test_beside_small_pictures_the_line_has_a_mouse_s_steps(rng, size, has_steps):
    model = registry.load("bpl").like([[rasterize(drawn(letter), size)] for letter in "OZ"])
    places = np.concatenate([drawing.points[:, :2] for drawing in model.invent([], 3, rng)])
    assert np.allclose(places, places.round()) == has_steps
