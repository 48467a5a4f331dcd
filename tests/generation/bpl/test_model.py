import subprocess
import sys

import numpy as np
import pytest

from generation import registry
from generation.bpl.settings import VARIANTS
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.picture import Picture
from tests.generation.bpl.shapes import LETTERS, drawn, pictured
from tests.support import novelty
from tests.support.strokes import agreement


def offering(ability):
    return [entry.name for entry in registry.entries(ability) if entry.name in VARIANTS]


def same(one, other):
    return all(np.array_equal(a.points, b.points) for a, b in zip(one, other, strict=True))


def in_frame(drawings):
    return all(((d.points[:, :2] >= 0) & (d.points[:, :2] <= 104)).all() for d in drawings)


def test_every_variant_is_registered_with_its_own_version():
    names = {entry.name for entry in registry.entries() if entry.name.startswith("bpl")}
    assert names == set(VARIANTS)
    assert len({registry.load(name).version for name in names}) == len(names)


@pytest.mark.parametrize("name", offering("exemplars"))
@pytest.mark.parametrize("target", [drawn("H"), pictured("H"), Drawing.from_paths([[(5, 5)]])])
def test_exemplars_differ_from_each_other_and_repeat_with_the_seed(name, target):
    first, again = (
        registry.load(name).exemplars(target, 3, np.random.default_rng(1)) for _ in "ab"
    )
    assert len(first) == 3 and in_frame(first) and same(first, again)
    assert not same(first[:1], first[1:2])


@pytest.mark.parametrize("name", offering("invent"))
@pytest.mark.parametrize("letters", ["", "i", "TLO"])
def test_inventions_differ_from_each_other_and_repeat_with_the_seed(name, letters):
    model, examples = registry.load(name), [pictured(letter) for letter in letters]
    if name == "bpl-novelty-control" and not examples:
        with pytest.raises(InputError, match="needs at least one"):
            model.invent(examples, 2, np.random.default_rng(1))
        return
    made, again = (model.invent(examples, 2, np.random.default_rng(1)) for _ in "ab")
    assert len(made) == 2 and in_frame(made) and same(made, again)
    assert not same(made[:1], made[1:])


def spread_about(name, rng):
    made = registry.load(name).exemplars(pictured("Z"), 20, rng)
    return np.mean(novelty.nearest(made, novelty.outlines([pictured("Z")])))


def test_the_token_lesions_vary_less_and_more_than_the_paper_s_model(rng):
    names = "bpl-affine", "bpl-2015", "bpl-no-token-learning"
    affine, paper, loose = (spread_about(name, rng) for name in names)
    assert affine < paper < loose / 1.3


def test_the_order_lesions_spoil_the_direction_of_strokes(rng):
    def forwards(name):
        made = registry.load(name).exemplars(pictured("="), 30, rng)
        return np.mean([way for drawing in made for way in agreement(drawing, drawn("="))[2]])

    assert forwards("bpl") > 0.8
    assert 0.3 < forwards("bpl-random-order") < 0.7
    assert forwards("bpl-reversed") < 0.2


def test_the_one_spline_lesion_never_lifts_the_pen(rng):
    model = registry.load("bpl-one-spline")
    made = [*model.exemplars(pictured("H"), 3, rng), *model.invent([], 3, rng)]
    assert {len(drawing.strokes) for drawing in made} == {1}


def test_a_bad_example_is_named(rng):
    blank = Picture(np.zeros((105, 105), np.uint8))
    with pytest.raises(InputError, match=r"Example 2.*blank"):
        registry.load("bpl").invent([pictured("T"), blank], 1, rng)


def test_inventions_lie_farther_from_their_examples_than_warped_copies_do(rng):
    """On these few, plain letters the ratio is about 0.8, and varies by 0.1 with the seed."""
    prompts = [[pictured(other) for other in LETTERS if other != letter] for letter in LETTERS]
    real = [[pictured(letter)] for letter in LETTERS]

    def check(name):
        made = [registry.load(name).invent(prompt, 4, rng) for prompt in prompts]
        return novelty.from_examples(prompts, made, real)

    assert check("bpl").ratio > 0.6
    copies = check("bpl-novelty-control")
    assert copies.ratio < 0.5 and not copies.passed


def test_drawing_and_inventing_import_neither_torch_nor_scikit_learn():
    code = (
        "import sys; from generation import registry; registry.load('bpl').warm();"
        "print({'torch', 'sklearn', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
