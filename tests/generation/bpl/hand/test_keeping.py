"""Keeping a figure's parts, against copies whose faults are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from generation.bpl.hand import keeping
from generation.bpl.hand.paths import spaced
from generation.bpl.parse.tracing import traced
from generation.ink.drawing import Drawing
from generation.ink.geometry import gaussian_smoothed, ink_length, respaced, turning_angles
from generation.ink.picture import Picture
from generation.ink.raster import rasterize
from tests.generation.bpl.shapes import LETTERS, drawn


def kept(strokes, faithfulness, squaring=0.0, warp=0.0):
    rows = np.concatenate(strokes)
    return keeping.kept(strokes, faithfulness, squaring, warp + 0 * rows[:, :2], heed=0.04)


def paths(letter):
    return [spaced(path) for path in drawn(letter).paths]


def copied(target, moved):
    return np.column_stack([moved, np.arange(len(target)), target])


def test_a_rounded_corner_is_restored_as_far_as_the_writer_is_faithful():
    [ell] = paths("L")
    copy = copied(ell, gaussian_smoothed(ell, 3.0))
    careless, half, faithful = (
        np.degrees(np.abs(turning_angles(kept([copy], share)[0], 2)).max()) for share in (0, 0.5, 1)
    )
    assert careless < 35 < half < 70 < faithful


@given(st.sampled_from(sorted(LETTERS)), st.floats(-30, 30), st.floats(0, 1))
def test_a_copy_that_is_only_shifted_needs_no_correction(letter, shift, faithfulness):
    copy = [copied(path, path + shift) for path in paths(letter)]
    corrected = kept(copy, faithfulness)
    assert np.concatenate(corrected) == pytest.approx(np.concatenate(copy), abs=1e-6)


@pytest.mark.parametrize(("lean", "share_left"), [(0.05, (0, 0.6)), (1.0, (0.99, 1.01))])
def test_only_a_line_that_is_nearly_upright_is_squared(lean, share_left):
    line = spaced(np.array([(0, 0), (20 * lean, 20)]))
    [squared] = kept([copied(line, line)], 1, 1)
    assert share_left[0] <= np.ptp(squared[:, 0]) / (20 * lean) < share_left[1]


def test_a_stretched_line_is_longer_and_as_straight():
    line = spaced(np.array([(0.0, 0.0), (20, 15)]))
    [stretched] = kept([copied(line, line)], 1, warp=0.3 * line)
    assert ink_length([stretched]) > 1.15 * 25
    assert np.abs(turning_angles(stretched)).max() < 1e-6


def test_a_dot_that_drifted_onto_its_stem_is_moved_off():
    stem, dot = spaced(np.array([(0.0, 10), (0, 40)])), np.zeros((6, 2))
    stem, dot = kept([copied(stem, stem), copied(dot, dot + np.array([0, 9]))], 1)
    assert stem[0, 1] - dot[:, 1].max() > 6


@pytest.mark.parametrize("radius", [2.5, 4.5])
def test_a_knob_at_a_lines_end_is_traced_so_that_the_pen_fills_it(radius):
    knob = rasterize(Drawing.from_paths([[(52, 25)]]), pen_width=2 * radius).mask
    pin = knob | rasterize(Drawing.from_paths([[(52, 25), (52, 85)]])).mask
    again = rasterize(Drawing.from_paths(traced(Picture.from_mask(pin)))).mask
    assert again[25].sum() == pytest.approx(pin[25].sum(), abs=1)


def test_a_bowed_line_is_straightened_and_a_squared_ring_rounded():
    line, [ring] = spaced(np.array([(0.0, 0.0), (40, 0)])), paths("O")
    bowed = line + np.outer(np.sin(line[:, 0] * np.pi / 40), (0, 4))
    assert np.ptp(kept([copied(line, bowed)], 1)[0][:, 1]) < 2.5
    square = 52 + 22 * (ring - 52) / np.abs(ring - 52).max(axis=1, keepdims=True)
    radii = np.linalg.norm(kept([copied(ring, square)], 1)[0][:, :2] - 52, axis=1)
    assert radii.std() / radii.mean() < 0.04  # the square has 0.11


def test_lines_that_were_apart_do_not_run_together_however_unfaithful_the_copy():
    line = spaced(np.array([(0.0, 0.0), (40, 0)]))
    down = np.array([0, 1])
    one, other = kept([copied(line, line), copied(line + 12 * down, line + down)], 0)
    assert (other - one)[:, 1].min() > 6


@pytest.mark.parametrize("half_width", [8, 12, 25])
def test_a_vee_is_traced_to_its_point_from_both_sides(half_width):
    vee = np.array([(52.0 - half_width, 20), (52, 85), (52 + half_width, 20)])
    found = np.concatenate(traced(Picture.from_mask(rasterize(Drawing.from_paths([vee])).mask)))
    gaps = cdist(respaced(vee, 1.0), found).min(axis=1)
    assert np.quantile(gaps, 0.95) < 1.3 and gaps.max() < 2.5
