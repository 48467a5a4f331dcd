"""Figures built again from plain parts, against the relations that they are known to have."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import find_peaks

from generation.bpl.hand.assembly import assembled
from generation.bpl.hand.construction import flowing
from generation.bpl.hand.model import Hand, weights_path
from generation.bpl.hand.paths import spaced
from generation.bpl.hand.sketching import sketched
from generation.bpl.hand.style import Style
from generation.ink.drawing import FRAME
from generation.ink.geometry import as_points, as_xy, path_length
from judging.machine import structure
from tests.generation.bpl.shapes import LETTERS

CROWD = Style(looseness=1.3)


def rows(paths):
    even = [spaced(np.array(path, float)) for path in paths]
    return [np.column_stack([path, np.zeros(len(path)), path]) for path in even]


def sketches(paths, rng, count=30):
    made = (sketched(rows(paths), np.zeros(1, bool), 1.0, rng) for _ in range(count))
    return [[as_points(stroke) for stroke in strokes] for strokes in made]


def gap(point, stroke):
    return np.abs(stroke - point).min()


def test_unchanged_parts_are_put_back_where_they_were():
    strokes = rows(LETTERS["="])
    parts = [[np.diff(as_points(stroke))] for stroke in strokes]
    assert assembled(strokes, parts, False) == pytest.approx(as_points(np.vstack(strokes)), abs=0.1)


def test_parts_change_size_on_their_own_and_stay_straight_and_joined(rng):
    made = sketches(LETTERS["H"], rng)
    assert np.std([np.log(abs(bar[-1] - bar[0]) / abs(a[-1] - a[0])) for a, bar, _ in made]) > 0.05
    for left, bar, right in made:
        assert max(gap(bar[0], left), gap(bar[-1], right)) < 2
        assert np.abs(((left - left[0]) / (left[-1] - left[0])).imag).max() < 0.01


@pytest.mark.parametrize(("closes", "gaps"), [(False, (4, 9)), (True, (0, 2))])
def test_a_small_gap_is_kept_or_taken_for_a_junction(closes, gaps):
    strokes = rows([[(20, 25), (80, 25)], [(50, 30), (50, 80)]])
    points = assembled(strokes, [[np.diff(as_points(s))] for s in strokes], closes)
    bar, stem = np.split(points, [len(strokes[0])])
    assert gaps[0] <= gap(stem[0], bar) < gaps[1]


@pytest.mark.parametrize("mark", [[(44, 45), (56, 45)], [(50, 50), (57, 50)], [(56, 44), (56, 56)]])
@pytest.mark.parametrize("way", [1, -1])
def test_closing_gaps_spares_a_short_crossbar_spur_or_tick(mark, way):
    strokes = rows([[(50, 20), (50, 80)], mark[::way]])
    points = assembled(strokes, [[np.diff(as_points(s))] for s in strokes], True)
    assert points == pytest.approx(as_points(np.vstack(strokes)), abs=2)


def test_a_small_zigzag_keeps_its_teeth(rng):
    path = [(0, 0), (24, 0), (28, -6), (32, 0), (36, -6), (40, 0), (64, 0)]
    for [stroke] in sketches([path], rng):
        assert len(find_peaks(-stroke.imag, prominence=1)[0]) == 2


def test_a_short_fork_is_often_drawn_in_one_movement_and_a_tee_never(rng):
    fork = rows([[(30, 70), (50, 35), (50, 20)], [(50, 35), (70, 70)]])
    made = [flowing(fork, rng) for _ in range(40)]
    ones = [strokes[0] for strokes in made if len(strokes) == 1]
    assert 10 < len(ones) < 35
    assert path_length(ones[0][:, :2]) == pytest.approx(2 * (np.hypot(20, 35) + 15), rel=0.05)
    assert all(len(flowing(rows(LETTERS["T"]), rng)) == 2 for _ in range(20))


@pytest.fixture(scope="module")
def hand():
    return Hand.load(weights_path("background"))


POINTS = st.tuples(st.integers(0, 104), st.integers(0, 104))


@given(st.lists(st.lists(POINTS, min_size=1, max_size=5), min_size=1, max_size=4))
def test_a_crowd_copies_any_scribble_inside_the_frame(hand, scribble):
    paths = [np.array(path, float) for path in scribble]
    for copy in hand.exemplars(paths, 2, np.random.default_rng(0), CROWD):
        assert np.abs(copy.points[:, :2] - FRAME / 2).max() <= FRAME / 2


@pytest.mark.parametrize("turns", [4, 12, 40])
def test_a_tight_coil_in_a_wide_figure_takes_little_memory(hand, rng, turns):
    along = np.linspace(0, 1, 40 * turns)
    coil = as_xy(50 + 50j + (0.5 + along) * np.exp(2j * np.pi * turns * along))
    tracemalloc.start()
    hand.exemplars([np.array([(2.0, 53), (102, 53)]), coil], 1, rng, CROWD)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 300e6


def test_some_of_a_crowd_take_a_small_gap_for_a_junction(hand, rng):
    paths = [np.array([(20.0, 25), (80, 25)]), np.array([(50.0, 32), (50, 85)])]

    def share_joined(style):
        made = hand.exemplars(paths, 48, rng, style)
        return np.mean([structure.measure(copy).pieces == 1 for copy in made])

    assert share_joined(Style()) < 0.1 < share_joined(CROWD) < 0.6
