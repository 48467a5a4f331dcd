import numpy as np
import pytest
from scipy.spatial.distance import cdist

from generation.bpl.files import Weights
from generation.bpl.generative.prior import load_prior
from generation.bpl.invent.appearance import PIECES, TOUCHING, distances
from generation.bpl.invent.critic import Context
from generation.bpl.invent.inventor import Inventor, Task, proposals
from generation.bpl.invent.marks import dotted
from generation.bpl.invent.reuse import Reuse
from generation.bpl.invent.sketch import Sketch
from generation.bpl.invent.train import train_inventor
from generation.bpl.settings import Settings
from generation.ink.weights import Provenance
from tests.generation.bpl.shapes import LETTERS, RING, drawn

PRIOR = load_prior()
SHIPPED = Inventor.read(Weights.shipped(Settings()).inventor)


def sketched(letter):
    return Sketch.of(drawn(letter).paths)


def pieces(sketch):
    return round(sketch.appearance[PIECES] ** 2)


def test_the_distance_between_outlines_is_the_mean_gap_both_ways():
    one, other = sketched("T").outline, sketched("O").outline
    gaps = cdist(one.T, other.T)
    expected = (gaps.min(axis=0).mean() + gaps.min(axis=1).mean()) / 2
    assert distances(one, np.array([other, one])) == pytest.approx([expected, 0])


def test_separate_pieces_are_counted():
    assert [pieces(sketched(letter)) for letter in "TH=iO"] == [1, 1, 2, 2, 1]


def test_strokes_that_touched_in_the_examples_touch_in_a_proposal(rng):
    reuse = Reuse([sketched(letter) for letter in "TH+"], PRIOR)
    made = [Sketch.centred(reuse.strokes(reuse.fresh(1, rng))) for _ in range(100)]
    assert np.mean([pieces(sketch) == 1 for sketch in made]) > 0.8


def test_dots_keep_clear_of_the_letter(rng):
    for _ in range(10):
        marked = dotted(sketched("H"), rng)
        gaps = np.concatenate(marked.strokes[3:])[:, None] - np.concatenate(marked.strokes[:3])
        assert TOUCHING < np.abs(gaps).min() < 20


@pytest.mark.parametrize("task", Task)
def test_the_critic_prefers_a_letter_to_scribbles(rng, task):
    examples = [sketched(letter) for letter in LETTERS if letter != "H"]
    scribbles = [Sketch.of([rng.uniform(25, 80, (12, 2))]) for _ in range(20)]
    features = Context(examples).features([sketched("H"), *scribbles])
    letter, *others = SHIPPED.critics[task].log_weights(features)
    assert letter > max(others)


def test_inventions_take_the_style_of_their_examples(rng):
    arcs = [Sketch.of([np.roll(RING[:-1], k, axis=0)[: 30 + k // 2]]) for k in range(0, 50, 7)]
    bars = [sketched(letter) for letter in "T+L=H"]

    def squareness(examples):
        steps = [np.diff(s) for made in SHIPPED.like(examples, PRIOR, 6, rng) for s in made.strokes]
        return np.cos(4 * np.angle(np.concatenate(steps))).mean()

    assert squareness(bars) > 0.6 > 0.3 > squareness(arcs)


def test_a_learned_inventor_tells_letters_from_proposals_and_survives_saving(
    rng, tmp_path, monkeypatch
):
    monkeypatch.setattr("generation.bpl.invent.train.EPISODES", 8)
    alphabet = [[drawn(letter)] for letter in LETTERS]
    train_inventor([alphabet], PRIOR, rng).save(tmp_path / "inventor.npz", Provenance())
    inventor = Inventor.read(tmp_path / "inventor.npz")
    [remembered] = inventor.alphabets
    assert [pieces(sketch) for sketch in remembered] == [*map(pieces, map(sketched, LETTERS))]
    examples, letters = remembered[:4], remembered[4:]
    made = proposals(Task.PRIOR, examples, PRIOR, 30, rng)
    weights = inventor.critics[Task.PRIOR].log_weights(Context(examples).features(letters + made))
    assert np.median(weights[:4]) > np.quantile(weights[4:], 0.75)
