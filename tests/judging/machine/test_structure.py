import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.ink.drawing import Drawing
from generation.ink.images import read_image
from generation.ink.picture import Picture
from generation.ink.raster import rasterize
from judging.machine import structure
from judging.machine.judge import examine
from judging.machine.sides import DRIFT, as_shown, comparable
from tests.support.letters import LETTERS, arc, handwritten, letter, line, painted, saved

RING = arc(50, 50, 40, 0, 360)
SMILE = arc(50, 55, 22, 20, 160)
EYES = [arc(x, 38, 3, 0, 360) for x in (36, 64)]
SQUARE = line((10, 10), (90, 10), (90, 90), (10, 90), (10, 10))
STAR = line(*(50 + 40 * np.array([np.sin(a), -np.cos(a)]) for a in np.arange(6) * 0.8 * np.pi))


def counts(ink):
    found = structure.measure(ink)
    return found.pieces, found.loops, found.corners


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ([RING], (1, 1, 0)),
        ([SQUARE], (1, 1, 4)),
        ([STAR], (1, 6, 5)),
        (LETTERS["Z"], (1, 0, 2)),
        (LETTERS["T"], (1, 0, 0)),
        ([RING, SMILE], (2, 1, 0)),
        ([[(5, 5)]], (1, 0, 0)),
    ],
)
def test_pieces_loops_and_corners_are_those_of_the_figure(paths, expected):
    assert counts(Drawing.from_paths(paths)) == expected


def test_an_image_drawn_by_pillow_gives_the_same_counts():
    assert counts(read_image(saved(painted("Z", width=6)))) == (1, 0, 2)
    assert counts(read_image(saved(painted("P"))))[:2] == (1, 1)
    assert counts(Picture(np.zeros((30, 40), np.uint8))) == (0, 0, 0)


def test_the_small_loops_of_a_long_word_survive():
    word = Drawing.from_paths(arc(10 * n, 0, 1.8, 0, 360) for n in range(10))
    assert counts(word)[:2] == (10, 10)


def test_a_square_is_straight_and_a_circle_is_not():
    square, ring = (structure.measure(Drawing.from_paths([path])) for path in (SQUARE, RING))
    assert square.straightness > 0.75 and ring.straightness < 0.1


@given(st.sampled_from([*LETTERS]), st.floats(0.05, 20), st.floats(-500, 500))
def test_size_place_and_stroke_order_play_no_part(name, scale, shift):
    other = Drawing.from_paths(path[::-1] for path in LETTERS[name][::-1])
    assert counts(other.moved(scale, (shift, 0))) == counts(letter(name))


def test_a_copy_keeps_its_target_to_within_a_quarter():
    face = Drawing.from_paths([RING, SMILE, *EYES])
    assert structure.keeps(face.moved(0.3), face)
    assert structure.keeps(Drawing.from_paths([RING, *EYES]), face)  # three pieces of four
    assert not structure.keeps(Drawing.from_paths([RING, SMILE, EYES[0]]), face)  # two loops of 3


def test_drift_is_high_only_where_the_copies_share_a_distortion(rng):
    target, bent = structure.measure(letter("F")), handwritten("F", rng, wobble=5)
    apart = [structure.measure(handwritten("F", rng)) for _ in range(9)]
    alike = [structure.measure(bent.moved(scale)) for scale in np.linspace(0.8, 1.2, 9)]
    assert structure.shared_drift(apart, target) < 0.6
    assert structure.shared_drift(alike, target) > 0.95
    assert as_shown([letter("F")], [bent] * 2, []).people.structure_measures[
        DRIFT
    ] == pytest.approx(1)


def test_the_judge_says_that_small_loops_were_lost(rng):
    def face(eyes):
        return Drawing.from_paths(p + rng.normal(0, 1, 2) for p in [RING, SMILE, *eyes])

    rings, dots = [arc(x, 38, 1.6, 0, 360) for x in (36, 64)], [[(36, 38)], [(64, 38)]]
    pairs = [as_shown([face(rings)], [face(rings)], [face(dots)], str(n)) for n in range(20)]
    tells = examine(pairs, network=False).tells
    assert any("loops" in tell and "(20 of 20 trials" in tell for tell in tells)


def test_strokes_beside_images_are_measured_as_images():
    face = Drawing.from_paths([RING, arc(36, 38, 2, 0, 360)])
    people, machine = comparable([as_shown([face], [rasterize(face)], [face])])
    assert people.structure_measures == machine.structure_measures
