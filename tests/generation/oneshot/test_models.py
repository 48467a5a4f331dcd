"""What every classifier promises."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation import registry
from generation.bpl.classify.trial import Bitmap
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from generation.ink.picture import Picture
from generation.oneshot import background, combination, hausdorff, model
from generation.oneshot.runs import score
from tests.support.letters import LETTERS, handwritten, letter

NAMES = ["best", "relation", "bpl", "hausdorff"]
CLASSES = [[letter(name)] for name in LETTERS]
BLANK = Picture(np.zeros((105, 105), np.uint8))

points = st.tuples(st.integers(0, 104), st.integers(0, 104))
scribbles = st.lists(st.lists(points, min_size=1, max_size=4), min_size=1, max_size=3)


@pytest.mark.parametrize("name", NAMES)
def test_a_score_depends_on_pixels_alone(name, rng):
    test, classifier = handwritten("P", rng, 2), registry.load(name)
    scores = classifier.classify(test, CLASSES)
    backwards = Drawing.from_paths(path for path in reversed(test.paths))
    assert scores.argmax() == 1
    assert classifier.classify(backwards, CLASSES) == pytest.approx(scores)
    assert classifier.classify(as_character(test), CLASSES[::-1])[::-1] == pytest.approx(
        scores, abs=1e-3
    )


@pytest.mark.parametrize("name", NAMES)
def test_every_example_of_a_class_counts(name, rng):
    classes = [[letter("C"), letter("T")], [letter("N"), letter("Z")], [letter("P"), letter("F")]]
    picks = [registry.load(name).classify(handwritten(n, rng, 1), classes).argmax() for n in "TNF"]
    assert picks == [0, 1, 2]


@settings(max_examples=12)
@given(scribbles)
def test_any_scribble_gets_finite_scores_and_is_most_like_itself(strokes):
    scribble = Drawing.from_paths(strokes)
    for name in NAMES:
        scores = registry.load(name).classify(scribble, [CLASSES[1], [scribble]])
        assert np.isfinite(scores).all() and scores.argmax() == 1


@pytest.mark.parametrize("name", [*NAMES, "bpl-2015"])
@pytest.mark.parametrize(
    ("test", "classes", "cause"),
    [
        (BLANK, CLASSES, "test image.*blank"),
        (letter(), [CLASSES[0], [BLANK]], "Class 2.*blank"),
        (letter(), [CLASSES[0], []], "Class 2.*one or more"),
        (letter(), [letter()], "Class 1.*list"),
        (letter(), [], "no classes"),
    ],
)
def test_bad_input_is_named(name, test, classes, cause):
    with pytest.raises(InputError, match=cause):
        registry.load(name).classify(test, classes)


def test_an_image_too_speckled_to_parse_is_named_by_bpl_and_still_classified_by_best(rng):
    speckled = Picture.from_mask(as_character(letter("Z")).mask | (rng.random((105, 105)) < 0.03))
    with pytest.raises(InputError, match=r"Class 2: .*too noisy"):
        registry.load("bpl").classify(letter(), [CLASSES[0], [speckled]])
    with pytest.raises(InputError, match=r"The test image: .*too noisy"):
        registry.load("bpl").classify(speckled, CLASSES)
    tied = registry.load("best").classify(speckled, [CLASSES[2], CLASSES[2]])
    assert tied[0] == pytest.approx(tied[1])


def test_the_hausdorff_distance_of_two_bars_worked_by_hand():
    def bar(length, row):
        mask = np.zeros((105, 105), bool)
        mask[row, 10 : 10 + length] = True
        return Bitmap.of(Picture.from_mask(mask))

    # Centred, the longer bar overhangs by 1, 2 and 3 px at each end.
    assert hausdorff.distance(bar(5, 7), bar(11, 60)) == pytest.approx(12 / 11)


def test_best_knows_a_stranger_from_a_match(rng):
    best = registry.load("best")
    assert best.is_familiar(handwritten("Z", rng), letter("Z"))
    assert not best.is_familiar(handwritten("C", rng), letter("T"))


def test_the_baseline_and_bpl_classify_without_torch():
    code = (
        "import sys; from generation import registry; from tests.support.letters import letter\n"
        "for name in 'hausdorff', 'bpl', 'bpl-2015':\n"
        "    registry.load(name).classify(letter(), [[letter()]])\n"
        "print({'torch', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.data
def test_left_out_alphabets_are_classified_well_and_never_trained_on(rng):
    alphabets = background.left_out()
    assert sorted(alphabets) == sorted(background.LEFT_OUT)
    assert (
        len(background.training_data()) == 25 and not alphabets.keys() & background.training_data()
    )
    runs = background.within_alphabet(alphabets, 1, rng)
    assert max(score(registry.load(name), runs).errors for name in ("best", "bpl")) <= 2


@pytest.mark.data
def test_learn_best_writes_weights_that_classify(tmp_path, monkeypatch, rng):
    monkeypatch.setattr(combination, "RUNS", 1)
    best = model.load("best")
    fresh = combination.Combination(best.network, best.bpl, best.learn([], tmp_path / "w", 3))
    assert fresh.version != best.version
    assert fresh.classify(handwritten("N", rng), CLASSES).argmax() == 5
