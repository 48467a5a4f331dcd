import numpy as np
import pytest
from scipy.spatial.distance import cdist

from generation import registry
from generation.bpl.classify import matching, train
from generation.bpl.classify.cloud import singles
from generation.bpl.classify.warp import TERMS
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from tests.support.letters import LETTERS, handwritten, letter, line

VARIANTS = [entry.name for entry in registry.entries("classify") if entry.name.startswith("bpl")]
CLASSES = [[letter(name)] for name in LETTERS]


def sheared(drawing, slant):
    return Drawing.from_paths((path - 52) @ [[1, 0], [slant, 1]] + 52 for path in drawing.paths)


def gap(paths, drawing):
    return cdist(np.concatenate(paths), drawing.points[:, :2]).min(axis=1).mean()


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_tells_plain_letters_apart(variant, rng):
    model = registry.load(variant, "classify")
    picks = [model.classify(handwritten(name, rng, 1.5), CLASSES[2:5]).argmax() for name in "ZCT"]
    assert picks == [0, 1, 2]


def test_the_warp_follows_a_slant_that_the_affine_lesion_cannot():
    slanted = sheared(letter("N"), 0.35)
    warped, affine = (
        registry.load(m, "refit").morph(letter("N"), slanted) for m in ("bpl", "bpl-affine")
    )
    assert gap(warped.after, slanted) < 1.8
    assert min(gap(warped.before, slanted), gap(affine.after, slanted)) > 2.5


@pytest.mark.parametrize("has_dot", [False, True])
def test_a_dot_counts(has_dot):
    plain = LETTERS["C"]
    classes = [[Drawing.from_paths(paths)] for paths in (plain, [*plain, line((58, 52), (59, 53))])]
    test = sheared(classes[has_dot][0], 0.2).moved(0.85, (9, 5))
    assert registry.load("bpl").classify(test, classes).argmax() == has_dot


def test_the_solver_agrees_with_numpy(rng):
    modes, precisions, pulls = map(
        singles, (rng.normal(size=(9, 40)), rng.random(40), rng.normal(size=40))
    )
    root, amounts = np.zeros((9, 9), np.float32), np.zeros(9, np.float32)
    matching._solve(modes, precisions, pulls, root, amounts)
    precision = np.eye(9) + (modes * precisions) @ modes.T
    assert amounts == pytest.approx(np.linalg.solve(precision, modes @ pulls), abs=1e-4)
    assert root == pytest.approx(np.linalg.cholesky(precision), abs=1e-4)


def test_learning_finds_the_kind_of_variation_that_is_in_the_pairs(monkeypatch, rng):
    monkeypatch.setattr(train, "RUNS", 1)

    def spreads(vary):
        alphabet = [[vary(letter(name), sign) for sign in (-1, 1)] for name in LETTERS]
        tuning = train.train_tuning([alphabet], registry.load("bpl").prior, rng)
        return dict(zip(TERMS, tuning.spreads, strict=True))

    slanted = spreads(lambda drawing, sign: sheared(drawing, 0.15 * sign))
    moved = spreads(lambda drawing, sign: drawing.moved(1, (4 * sign, 0)))
    assert slanted["shear"] > 4 * moved["shear"]
    assert slanted["shear"] > 2 * slanted["stretch"]


def test_weights_are_recovered_from_trials_that_they_decided(rng):
    truth, runs = np.array([2.0, -0.1, 0.0]), []
    for measures in rng.normal(0, [1, 10, 1], (150, 8, 8, 3)):
        picks = (measures @ truth + rng.gumbel(size=(8, 8))).argmax(axis=1)
        runs.append([np.roll(row, n - picks[n], axis=0) for n, row in enumerate(measures)])
    found = train.train_weights(np.array(runs), penalty=1e-9)
    assert found * [1, 10, 1] == pytest.approx([2, -1, 0], abs=0.15)


def test_learning_needs_pairs(rng):
    with pytest.raises(InputError, match="drawn twice"):
        train.train_tuning([[[as_character(letter())]] * 3], registry.load("bpl").prior, rng)
