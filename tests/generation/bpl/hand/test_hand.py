"""The shipped hand, as a caller sees it."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from generation.bpl.hand.model import WEIGHTS, Hand, weights_path
from generation.bpl.hand.paths import MOST_POINTS
from generation.ink.drawing import FRAME
from generation.ink.errors import InputError
from generation.ink.geometry import arc_lengths
from generation.ink.raster import rasterize
from generation.ink.weights import Provenance
from generation.oneshot.hausdorff import Hausdorff
from tests.generation.bpl.shapes import drawn

SPOTS = st.tuples(st.floats(-20, 125), st.floats(-20, 125))
SCRIBBLES = st.lists(st.lists(SPOTS, min_size=1, max_size=4), min_size=1, max_size=5)


@pytest.fixture(scope="module")
def hand():
    return Hand.load(weights_path("background"))


def copies(hand, letter, rng, targets=6):
    return [d for _ in range(targets) for d in hand.exemplars(drawn(letter).paths, 5, rng)]


def part_count(drawing, pen=5.0):
    return ndimage.label(rasterize(drawing, 2 * FRAME, pen).mask, np.ones((3, 3)))[1]


def span(drawing):
    return np.ptp(drawing.points[:, :2], axis=0).max()


def test_examples_stay_the_same_letter(hand, rng):
    names = "T+LO=HZ"
    classes = [[drawn(name).fitted()] for name in names]
    right = [
        Hausdorff().classify(example.fitted(), classes).argmax() == number
        for number, name in enumerate(names)
        for example in copies(hand, name, rng, targets=2)
    ]
    assert np.mean(right) > 0.7  # chance is 0.14; this classifier gets 0.61 of people's, 20-way


@pytest.mark.parametrize(("letter", "parts"), [("T", 1), ("H", 1), ("=", 2), ("i", 2)])
def test_what_touches_stays_joined_and_the_rest_stays_apart(hand, rng, letter, parts):
    assert np.mean([part_count(d) == parts for d in copies(hand, letter, rng)]) > 0.8


def test_nine_drawers_differ_in_size_place_and_speed(hand, rng):
    nine = hand.exemplars(drawn("Z").paths, 9, rng)
    assert np.std([span(d) for d in nine]) > 3
    assert np.std([d.points[:, :2].mean(axis=0) for d in nine], axis=0).min() > 1.5
    assert np.std(np.log([d.duration for d in nine])) > 0.15


def test_strokes_given_backwards_are_drawn_from_the_top_and_the_left(hand, rng):
    backwards = [path[::-1] for path in drawn("=").paths[::-1]]
    examples = [d for _ in range(6) for d in hand.exemplars(backwards, 5, rng)]
    assert np.mean([d.paths[0][0, 1] < d.paths[-1][0, 1] for d in examples]) > 0.8
    assert np.mean([d.paths[0][0, 0] < d.paths[0][-1, 0] for d in examples]) > 0.8


def test_drawers_lift_the_pen_in_different_places(hand, rng):
    assert len({len(d.strokes) for d in copies(hand, "Z", rng, targets=12)}) > 1


def test_the_pen_slows_into_a_corner_and_takes_time_to_lift(hand, rng):
    corner, side = [], []
    for _ in range(40):
        drawing = hand.timed([*drawn("L").paths, np.array([[60.0, 30.0]])], rng)
        bend, dot = drawing.strokes
        waits, at = np.diff(bend[:, 2]), np.hypot(*(bend[:, :2] - (30, 82)).T).argmin()
        corner.append(waits[at - 2 : at + 2].mean())
        side.append(waits[8:18].mean())
        assert dot[0, 2] > bend[-1, 2]
    assert np.median(np.divide(corner, side)) > 2


def test_timing_keeps_the_paths_and_their_order(hand, rng):
    paths = drawn("H").paths[::-1]
    for path, timed in zip(paths, hand.timed(paths, rng).paths, strict=True):
        assert timed == pytest.approx(np.linspace(*path, len(timed)))


def test_writing_keeps_the_place_and_the_size(hand, rng):
    letter = drawn("H").moved(0.6, (5, 30))
    written = [hand.write(letter.paths, rng) for _ in range(10)]
    assert np.median([span(d) for d in written]) == pytest.approx(span(letter), rel=0.12)
    corners = np.median([d.points[:, :2].min(axis=0) for d in written], axis=0)
    assert corners == pytest.approx(letter.points[:, :2].min(axis=0), abs=3)


def test_a_dot_stays_a_dot_and_a_tiny_letter_stays_small(hand, rng):
    assert max(map(span, hand.exemplars([np.array([[50.0, 50.0]])], 20, rng))) < 9
    tiny = hand.exemplars(drawn("T").moved(0.15, (45, 45)).paths, 9, rng)
    assert 6 < np.median([span(d) for d in tiny]) < 24


def test_sixty_strokes_stay_apart(hand, rng):
    starts = [np.array([8.0 + 10 * (i % 10), 15 + 14 * (i // 10)]) for i in range(60)]
    examples = hand.exemplars(
        [np.array([start, start + np.array([4, 7])]) for start in starts], 2, rng
    )
    assert [part_count(d, pen=1.5) for d in examples] == pytest.approx([60, 60], rel=0.1)


def test_a_very_long_scribble_is_copied_in_a_bounded_number_of_points(hand, rng):
    (copy,) = hand.exemplars([rng.uniform(0, 100, (250, 2))], 1, rng)
    assert len(copy.points) < 3 * MOST_POINTS and span(copy) > 60
    with pytest.raises(InputError, match="the limit is 200 times"):
        hand.exemplars([rng.uniform(0, 100, (2000, 2))], 1, rng)


def test_a_hand_from_the_first_release_says_how_to_train_it_again(tmp_path):
    np.savez(tmp_path / "mine-hand.npz", spreads=np.ones(8))
    with pytest.raises(InputError, match=r"inkling learn hand DATA --out mine-hand\.npz"):
        Hand.load(tmp_path / "mine-hand.npz")


@given(SCRIBBLES)
def test_any_scribble_gives_drawings_inside_the_frame(hand, scribble):
    paths, rng = [np.array(path) for path in scribble], np.random.default_rng(0)
    for drawing in (*hand.exemplars(paths, 2, rng), hand.write(paths, rng)):
        assert ((drawing.points[:, :2] >= 0) & (drawing.points[:, :2] <= FRAME - 1)).all()
        assert max(np.diff(arc_lengths(path)).max(initial=0) for path in drawing.paths) < 30


def test_a_seed_reproduces_examples_even_after_saving(hand, tmp_path):
    hand.save(tmp_path / "hand.npz", Provenance())
    one, other = (
        each.exemplars(drawn("H").paths, 2, np.random.default_rng(3))[1]
        for each in (hand, Hand.load(tmp_path / "hand.npz"))
    )
    assert np.array_equal(one.points, other.points)


def test_each_set_of_alphabets_has_its_own_drawers_and_all_fit_in_nine_megabytes():
    counts = [
        len(Hand.load(weights_path(name)).drawers) for name in ("background", "five-a", "five-b")
    ]
    assert counts == [160, 100, 100]
    assert weights_path("five-a").read_bytes() != weights_path("five-b").read_bytes()
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 9e6


def test_drawing_does_not_import_torch():
    code = "import sys, generation.bpl.hand.model; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
