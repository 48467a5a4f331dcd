"""Changes to how a figure is put together, and its pauses, against figures with known answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.bpl.hand.construction import mirrored, rebuilt, warp
from generation.bpl.hand.pacing import paced
from generation.bpl.hand.paths import as_drawing, spaced, with_waits
from generation.bpl.hand.style import Specimen
from generation.ink.drawing import Drawing
from tests.generation.bpl.shapes import RING, drawn


def rebuilt_by(paths, further):
    strokes = [np.column_stack([p, np.zeros(len(p)), p]) for p in map(spaced, paths)]
    return [stroke[:, :2] for stroke in rebuilt(strokes, np.array([[further, 0, 0]]))]


@given(st.floats(-4, 4))
def test_a_junction_is_overshot_or_left_open_and_a_free_end_changes_half_as_much(further):
    _, stem = rebuilt_by([np.array([(20.0, 0), (80, 0)]), np.array([(50.0, 0), (50, 60)])], further)
    assert stem[[0, -1]].ravel() == pytest.approx([50, -further, 50, 60 + further / 2], abs=0.15)


def test_an_arc_is_led_on_round_its_circle():
    [arc] = rebuilt_by([RING[:30]], 16.0)
    assert np.linalg.norm(arc[-1] - RING[29]) > 7
    assert np.linalg.norm(arc - 52, axis=1) == pytest.approx(25, abs=0.5)


def test_a_warp_keeps_columns_upright_and_in_their_order(rng):
    grid = np.mgrid[:60:5, :60:5].reshape(2, -1).T.astype(float)
    xs = (grid + warp(grid, rng.normal(0, 3, (32, 2))))[:, 0].reshape(12, 12)
    assert np.ptp(xs, axis=1).max() == 0 and np.diff(xs[:, 0]).min() > 2.4 < np.ptp(
        np.diff(xs[:, 0])
    )


@pytest.mark.parametrize(("letter", "share_left"), [("T", (0, 0.1)), ("L", (0.99, 1.01))])
def test_only_a_symmetric_figure_is_kept_from_growing_lopsided(letter, share_left):
    xy = np.concatenate([*map(spaced, drawn(letter).paths)])
    tilt = np.outer(xy[:, 0] - xy[:, 0].mean(), (0, 0.2))
    assert share_left[0] <= mirrored(xy, tilt[None], 1).std() / tilt.std() < share_left[1]


def test_the_pen_is_lifted_for_as_long_as_the_people_lifted_theirs(rng):
    letter = drawn("H")
    slow = Drawing(tuple(s + np.array([0, 0, 1500 * n]) for n, s in enumerate(letter.strokes)))
    strokes = as_drawing(paced(with_waits(letter, 1), [Specimen.of(slow)], rng), 1).strokes
    assert strokes[1][0, 2] - strokes[0][-1, 2] == pytest.approx(1800, rel=0.2)
