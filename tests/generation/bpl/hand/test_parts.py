"""The hand's parts, each against a figure whose answer is known."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from generation.bpl.hand import alignment, denoiser, motor, order
from generation.bpl.hand.device import Device
from generation.bpl.hand.model import Hand, weights_path
from generation.bpl.hand.paths import as_drawing, sharpened, spaced, with_waits
from generation.bpl.hand.reading import ideal
from generation.ink.drawing import Drawing
from generation.ink.geometry import as_points, as_xy, gaussian_smoothed, path_length
from tests.generation.bpl.shapes import LETTERS, RING, drawn


@pytest.fixture(scope="module")
def hand():
    return Hand.load(weights_path("background"))


def paths(letter):
    return [spaced(path) for path in drawn(letter).paths]


def test_reading_straightens_wobble_and_restores_a_blunted_corner(rng):
    [ell] = paths("L")
    seen = gaussian_smoothed(ell + rng.normal(0, 0.4, ell.shape), 1.0)
    read = ideal(seen, 1.0)
    corner = 30 + 82j
    assert np.abs(as_points(seen) - corner).min() > 0.9 > 2 * np.abs(read - corner).min()
    assert np.minimum(np.abs(read.real - 30), np.abs(read.imag - 82)).mean() < 0.2


def test_reading_leaves_a_ring_round():
    radii = np.abs(ideal(spaced(RING), 1.0) - (52 + 52j))
    assert radii == pytest.approx(25, abs=1.2)


@given(st.sampled_from(sorted(LETTERS)), st.integers(0, 99))
def test_a_route_draws_all_the_ink_and_never_jumps_with_the_pen_down(hand, letter, seed):
    points = np.concatenate(own := paths(letter))
    [route] = order.routes(own, 1, hand.planner, np.random.default_rng(seed))
    drawn_points = as_points(points[np.concatenate(route.indices)])
    assert np.abs(as_points(points)[:, None] - drawn_points).min(axis=1).max() < order.NODE
    assert max(np.abs(np.diff(as_points(points[i]))).max() for i in route.indices) < 2 * order.NODE


def test_a_word_is_written_from_the_left(hand, rng):
    word = [path + np.array([80 * n, 0]) for n in (2, 0, 1) for path in paths("T")]
    for route in order.routes(word, 5, hand.planner, rng):
        letters = [np.concatenate(word)[indices, 0].mean() // 80 for indices in route.indices]
        assert letters == sorted(letters)


def test_waits_give_back_the_times_of_a_drawing():
    letter = drawn("H")
    again = as_drawing(with_waits(letter, 1.3), 1.3)
    for one, other in zip(letter.strokes, again.strokes, strict=True):
        assert other[[0, -1]] == pytest.approx(one[[0, -1]])


def test_a_corner_between_two_points_gets_its_tip_back_and_takes_no_longer():
    cut = np.array([(0, -5), (0, -3), (0, -1), (1, 0), (3, 0), (5, 0)], float)
    stroke = np.column_stack([cut, np.zeros(6)])
    assert sharpened(stroke)[3, :2] == pytest.approx([0, 0], abs=0.3)
    before, after = (as_drawing([each], 1).duration for each in (stroke, sharpened(stroke)))
    assert after == pytest.approx(before)
    assert len(sharpened(ring := np.column_stack([RING, np.zeros(60)]))) == len(ring)


def test_a_slow_device_records_a_quick_ring_as_a_polygon():
    quick = Drawing((np.column_stack([RING, 5.0 * np.arange(60)]),))
    polygon = Device(tick=20, grid=0.5).recorded(quick.strokes[0])
    assert np.diff(polygon[:-1, 2]) == pytest.approx(20)
    assert Device.of([Drawing((polygon,))]).tick == 20
    assert Device.of([Drawing((Device(grid=0.5).recorded(quick.strokes[0]),))]).grid == 0.5
    assert Device.of([quick]) == Device(tick=5)


def test_strokes_are_matched_whichever_way_and_in_whatever_order_they_ran(rng):
    mine, theirs = paths("T"), [spaced(p[::-1] * (0.8, 1.1)) for p in paths("T")[::-1]]
    for stroke, (match, *_) in zip(mine, alignment.matches([mine, theirs], rng)[0], strict=True):
        assert match.guide == pytest.approx(stroke * (0.8, 1.1), abs=4)
        assert match.distance < 0.05


def batch_of(letters, hand):
    strokes = [[np.column_stack([p, np.zeros(len(p)), p]) for p in paths(n)] for n in letters]
    styles = np.array([hand.motor.style(hand.drawers[0])] * len(letters))
    return motor.batched(strokes, styles, np.full(sum(map(len, strokes)), 0.15))


def test_the_denoiser_is_the_same_in_numpy_and_in_torch(hand):
    rows, batch = batch_of("TZ", hand)
    features = batch.features(rows, np.ones((3, 2)))
    ours = denoiser.forward(hand.motor.weights, *features, batch, lambda a, i: a[i])
    tensors = {name: torch.from_numpy(w) for name, w in hand.motor.weights.items()}
    theirs = denoiser.forward(tensors, *map(torch.from_numpy, features), batch, lambda a, i: a[i])
    assert theirs.numpy() == pytest.approx(ours, abs=1e-3)


def test_the_denoiser_removes_noise_wherever_the_stroke_lies_and_whatever_is_beside_it(hand, rng):
    rows, batch = batch_of("ZO", hand)
    noisy, levels = rows + motor.noise(len(rows), rng), np.ones((2, 2))
    guess = hand.motor.guess(noisy, batch, levels)
    roughness = [np.diff(each[:, :2] - rows[:, :2], axis=0).std() for each in (guess, noisy)]
    assert roughness[0] < 0.5 * roughness[1]
    count, shift = batch.bounds[1], np.array([40, -9, 0])
    alone = hand.motor.guess(noisy[:count] + shift, batch_of("Z", hand)[1], levels[:1])
    assert alone - shift == pytest.approx(guess[:count], abs=1e-2)


def test_the_sampler_turns_noise_into_the_distribution_that_its_guesses_imply(hand, rng):
    """With waits that are truly N(0, 1), the best guess is known, and so is the result."""
    silent = {name: 0 * weight for name, weight in hand.motor.weights.items()}
    exact = motor.Motor(silent, hand.motor.mean, hand.motor.spread)
    rows, batch = batch_of("O" * 30, hand)
    waits = exact.run(rows, batch, np.tile(motor.MOST_NOISE, (30, 1)), rng)[:, 2]
    assert (waits.mean(), waits.std()) == pytest.approx((0, 1), abs=0.08)


def test_spacing_keeps_a_ring_and_its_length():
    assert path_length(spaced(RING)) == pytest.approx(2 * np.pi * 25, rel=0.01)
    assert as_xy(as_points(spaced(RING)))[[0, -1]] == pytest.approx(RING[[0, -1]])
