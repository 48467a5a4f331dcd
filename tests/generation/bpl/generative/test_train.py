import numpy as np
import pytest

from generation.bpl.generative import pauses, precedence
from generation.bpl.generative.program import Attachment
from generation.bpl.generative.train import train_prior
from generation.ink import datasets
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from tests.generation.bpl.shapes import LETTERS

START_SPREAD, SHIFT = 1.5, 7.0


def person(letter, rng):
    """Each corner strays by START_SPREAD, and the whole letter by SHIFT. A T's stem slides."""
    paths = [np.array(path, float) for path in LETTERS[letter]]
    if letter == "T":
        paths[1][:, 0] = rng.uniform(20, 85)
    shift = rng.normal(0, SHIFT, 2)
    return Drawing.from_paths(rng.normal(path, START_SPREAD) + shift for path in paths)


def test_a_stroke_is_cut_where_the_pen_rests():
    stroke = np.array([(0, 0, 0), (30, 0, 300), (30, 0, 600), (30, 20, 800)], float)
    across, down = pauses.substrokes(stroke)
    assert across[[0, -1]] == pytest.approx(np.array([(0, 0), (30, 0)]))
    assert down[[0, -1]] == pytest.approx(np.array([(30, 0), (30, 20)]))
    assert len(pauses.substrokes(stroke[:1])) == 1


def test_learning_recovers_what_made_the_drawings(rng):
    prior = train_prior([[person(letter, rng) for _ in range(40)] for letter in "T=L+"])
    assert prior.stroke_count.table[:2] == pytest.approx([0.25, 0.75], abs=0.03)
    assert prior.attachments[Attachment.INDEPENDENT] == pytest.approx(2 / 3, abs=0.08)
    assert prior.attachments[Attachment.ALONG] > 0.2
    assert prior.spreads.shift == pytest.approx(SHIFT, rel=0.2)
    assert 1.0 < prior.spreads.start[1] < 2.5  # the stem's own 1.5, and the bar's 1.06
    upper, lower = (precedence.features(pauses.spaced(np.array(p, float))) for p in LETTERS["="])
    assert (upper - lower) @ prior.precedence > 0
    shapes = [prior.primitives.sample(1, rng)[1][0] for _ in range(300)]
    level = [np.ptp(shape[:, 1]) < 25 and shape[-1, 0] > shape[0, 0] for shape in shapes]
    assert np.mean(level) == pytest.approx(4 / 7, abs=0.1)  # of seven strokes, four run rightwards


def test_too_little_data_is_refused(rng):
    with pytest.raises(InputError, match="at least 40 drawings"):
        train_prior([[person("T", rng)]])
    with pytest.raises(InputError, match="several people"):
        train_prior([[person("T", rng)] for _ in range(40)])


@pytest.mark.data
def test_the_first_five_alphabets_cut_as_an_independent_implementation_found():
    records = [r for r in datasets.background_strokes() if r.alphabet in datasets.FIRST_FIVE]
    strokes = [stroke for record in records for stroke in record.ink.strokes]
    sizes = np.array([len(piece) for stroke in strokes for piece in pauses.substrokes(stroke)])
    assert len(strokes) == 6170
    assert (len(sizes), (sizes >= 10).sum()) == pytest.approx((11_565, 9_900), rel=0.01)
