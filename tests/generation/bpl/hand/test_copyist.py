"""The copyist, its network and its training pairs, each against an answer that is known."""

import numpy as np
import pytest
import torch
from django.core.management import call_command
from scipy.integrate import solve_ivp
from torch.nn.functional import scaled_dot_product_attention

import inkling
from generation import registry
from generation.bpl.hand import copyist, pairs, transformer
from generation.bpl.hand.correspondence import correspondence
from generation.bpl.hand.model import Hand, weights_path
from generation.bpl.hand.paths import SPACING, spaced
from generation.bpl.hand.transformer import Figures, evened, laid_out
from generation.ink import ndjson
from generation.ink.errors import InputError
from generation.ink.geometry import as_points
from tests.generation.bpl.shapes import drawn


@pytest.fixture(scope="module")
def hand():
    return Hand.load(weights_path("background"))


def paths(letter):
    return [spaced(path - 52) for path in drawn(letter).paths]


def copies(hand, strokes, rng, count=40, looseness=0.7, faithfulness=0.5):
    made = hand.copyist.copies(
        [[*map(evened, strokes)]] * count,
        copyist.settings_of(np.full(count, looseness), 0.0, False),
        rng.standard_normal((count, *copyist.DRAWS)),
        np.full(count, faithfulness),
    )
    return [np.array([as_points(copy[n]) for copy in made]) for n in range(len(strokes))]


def velocity(hand, figures, attend=transformer.attention):
    xp, count = figures.xp, len(figures.rows)
    weights = {name: xp.asarray(weight) for name, weight in hand.copyist.weights.items()}
    settings = xp.zeros((count, transformer.SETTINGS), dtype=xp.float32)
    moving = figures.moving(xp.sin(figures.rows[..., :2] / 5), 4.0)
    return transformer.velocity(weights, figures, moving, settings, settings[:, :1] + 0.4, attend)


def test_a_junction_holds_and_a_line_stays_straight_while_the_arms_vary(hand, rng):
    bars, stems = copies(hand, paths("T"), rng)
    assert np.median(np.abs(bars - stems[:, :1]).min(axis=1)) < SPACING
    bows = np.abs(((stems - stems[:, :1]) / (stems[:, -1:] - stems[:, :1])).imag).max(axis=1)
    assert np.median(bows) < 0.05
    left_arm = np.abs(stems[:, 0] - bars[:, 0]) / np.abs(bars[:, -1] - bars[:, 0])
    assert left_arm.mean() == pytest.approx(0.5, abs=0.06) and left_arm.std() > 0.02


def test_an_accident_is_dropped_unless_the_copy_is_faithful(hand, rng):
    bar, _ = paths("T")
    stem = spaced(np.array([(0, -27), (0, -2), (5, 4), (0, 10), (0, 36)], float))

    def kink(faithfulness):
        _, stems = copies(hand, [bar, stem], rng, faithfulness=faithfulness)
        across = (stems - stems[:, :1]) / (stems[:, -1:] - stems[:, :1])
        return 63 * np.abs(across.imag.mean(axis=0)).max()

    assert kink(0.0) < 0.7 * kink(1.0) and kink(1.0) == pytest.approx(5, abs=1.5)


def test_the_network_is_the_same_in_numpy_and_in_torch(hand):
    ours = Figures.padded([laid_out([*map(evened, paths(letter))]) for letter in "TZ"])
    theirs = Figures(torch.from_numpy(ours.rows), torch)
    found = velocity(hand, theirs, scaled_dot_product_attention).numpy()
    assert found * ours.is_ink == pytest.approx(velocity(hand, ours) * ours.is_ink, abs=2e-3)


def test_a_figure_moves_alike_wherever_it_lies_and_whatever_it_is_padded_to(hand, rng):
    # Shaken, so that no two points are equally near a third.
    tee, aitch = ([evened(rng.normal(path, 0.2)) for path in paths(letter)] for letter in "TH")
    [alone] = velocity(hand, Figures.padded([laid_out(tee)]))
    shifted = laid_out([stroke + np.array([64, -32]) for stroke in tee])
    beside, _ = velocity(hand, Figures.padded([shifted, laid_out(2 * aitch)]))
    assert beside[: len(alone)] == pytest.approx(alone, abs=0.02)


def test_the_solver_agrees_with_scipys():
    def flow(state, time):
        return np.sin(2 * time) - 0.6 * state

    start = np.array([1.0, -2.0])
    exact = solve_ivp(lambda time, state: flow(state, time), (0, 1), start, rtol=1e-8).y[:, -1]
    assert copyist.integrated(flow, start)[0] == pytest.approx(exact, abs=0.04)


def test_the_noise_has_its_stated_variance(rng):
    figures = Figures.padded([laid_out([evened(paths("O")[0])])] * 400)
    moves = copyist.noise(figures, rng.standard_normal((400, *copyist.DRAWS)))
    assert moves.var(axis=(0, 1)) == pytest.approx(copyist.SPECTRUM[:, 2].sum(), rel=0.12)


def test_a_copy_in_another_order_and_direction_is_followed_through_its_target(rng):
    target = paths("H")
    copy = [spaced(path[::-1] * (0.8, 1.1)) for path in target[::-1]]
    found = correspondence(target, copy, rng)
    for indices, stroke in zip(found.indices, copy, strict=True):
        ends = np.concatenate(target)[indices[[0, -1]]] * (0.8, 1.1)
        assert ends == pytest.approx(stroke[[0, -1]], abs=3)


def test_drawings_of_different_things_make_no_pairs(hand, rng):
    assert pairs.pairs_of([drawn("O"), drawn("H")], hand.planner, rng) == []
    assert pairs.pairs_of([drawn("H"), drawn("H").moved(0.8)], hand.planner, rng)


def test_learn_copyist_writes_weights_that_draw_and_needs_repeats(tmp_path):
    data, out = tmp_path / "pen.ndjson", tmp_path / "mine.npz"
    data.write_text("".join(ndjson.write_line(name, drawn(name)) for name in "TZ"))
    with pytest.raises(InputError, match="each drawn twice or more"):
        registry.load("copyist").learn([data], out, 0)
    data.write_text("".join(ndjson.write_line(name, drawn(name)) for name in "TZTZ"))
    call_command("learn", "copyist", data, "--out", out, "--steps", 2)
    [mine], [ours] = (inkling.load(model).draw(drawn("T"), 1, seed=0) for model in (out, "bpl"))
    assert not np.array_equal(mine.points, ours.points)
