import ast
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from PIL import Image

import inkling
from generation import registry
from generation.bpl.generative import image
from generation.ink.raster import rasterize
from judging.machine import answering
from tests.support.letters import letter


@pytest.fixture(scope="module")
def bpl():
    return inkling.load("bpl-2015")


def points(drawings):
    return [drawing.points.tolist() for drawing in drawings]


def test_importing_loads_nothing_and_using_needs_no_django():
    code = """import sys, inkling
assert "numpy" not in sys.modules
inkling.read([[1, 2], [30, 40]])._repr_svg_(), inkling.load, inkling.draw
assert not {"django", "torch", "numba"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_name_exists_and_type_checkers_see_the_same_ones():
    tree = ast.parse(Path(inkling.__file__).read_text())
    declared = [node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)]
    assert sorted(filter(None, declared)) == dir(inkling)
    assert all(callable(getattr(inkling, name)) for name in dir(inkling))


def test_a_path_an_array_and_an_image_give_what_the_registry_gives(bpl, tmp_path):
    picture = inkling.Picture.from_mask(rasterize(letter("T")).mask)
    (drawn := Image.fromarray(~picture.mask)).save(tmp_path / "tee.png")
    expected = registry.load("bpl-2015").exemplars(picture, 2, np.random.default_rng(5))
    tensor = torch.tensor(picture.mask[None] * 1.0, requires_grad=True)
    for ink in (str(tmp_path / "tee.png"), picture.pixels, drawn, tensor):
        assert points(bpl.draw(ink, 2, seed=5)) == points(expected)
    made = inkling.draw(tmp_path / "tee.png", 2, np.random.default_rng(5), model="bpl-2015")
    assert (points(made), made.targets) == (points(expected), ["tee", "tee"])


def test_labels_last_through_slices_sums_and_a_file(tmp_path):
    records = [{"word": w, "drawer": "al", "strokes": letter(w).moved(9).paths} for w in "TF"]
    drawings = inkling.read(records)[::-1] + inkling.read({"C": letter("C")})
    drawings.save(tmp_path / "all.ndjson")
    back = inkling.read(tmp_path / "all.ndjson")
    assert (back.targets, back.drawers) == (["F", "T", "C"], ["al", "al", ""])
    assert back.by_target()["T"][0].paths[0] == pytest.approx(9 * letter("T").paths[0], abs=0.01)


def test_classes_may_be_a_dict_a_list_or_a_folder(tmp_path):
    for name in "FTZ":
        inkling.read(letter(name)).save(tmp_path / f"{name}.svg")
    named = {name: letter(name) for name in "FTZ"}
    choices = named, list(named.values()), tmp_path
    results = [inkling.classify(letter("T"), each, model="hausdorff") for each in choices]
    assert [result.best for result in results] == ["T", 1, "T"]
    assert np.argmax(results[0]) == 1


def test_every_result_shows_its_strokes(bpl):
    parses = bpl.parse(letter("T"), seed=0)
    results = {letter("T"): 2, parses[0]: 2, parses[0].type: 2, parses[0].token: 2}
    for result, strokes in [*results.items(), (parses, 10), (bpl.draw(letter("T"), 3), 6)]:
        shown = ElementTree.fromstring(result._repr_svg_())
        assert len(shown.findall(".//{*}path[@class='stroke']")) == strokes


def test_the_three_levels_add_up_to_a_parses_joint(bpl):
    picture = rasterize(letter("F"))
    best = bpl.parse(picture, seed=0)[0]
    levels = bpl.score_type(best.type) + bpl.score_token(best.type, best.token)
    assert levels + bpl.score_image(best.token, picture) == pytest.approx(best.joint)


def test_an_image_scores_the_same_in_every_form(bpl):
    token = bpl.sample_token(character := bpl.sample_type(k=3, seed=0), seed=0)
    picture, chances = bpl.sample_image(token, seed=0), bpl.get_pimg(token)
    mask = picture.mask
    expected = np.log(np.where(mask, chances, 1 - chances)).sum()
    for form in (picture, mask, ~mask, mask * 1.0, torch.tensor(mask)):
        assert image.log_prob(form, token) == pytest.approx(expected, rel=1e-3)
    for form in (255 - picture.pixels, Image.fromarray(~mask)):
        assert bpl.score_image(token, form) == pytest.approx(expected, rel=1e-3)
    for form in (255 - picture.pixels, mask[0], chances, "tee.png", None):
        with pytest.raises(inkling.InputError, match="should be a Picture"):
            image.log_prob(form, token)
    assert len(character.strokes) == 3
    assert bpl.score_token(bpl.sample_type(k=2, seed=0), token) == -np.inf


def test_the_judge_takes_a_loaded_model_as_it_takes_its_name(bpl):
    assert not answering.can_imitate(answering.model_of(bpl))
    assert answering.can_imitate(answering.model_of(inkling.load("bpl")))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda bpl: inkling.load("bpI"), "Choose from"),
        (lambda bpl: inkling.load("gone.npz"), "Cannot read"),
        (lambda bpl: inkling.parse(letter("T"), model="hausdorff"), "offers parse"),
        (lambda bpl: bpl.like(letter("T")), "offers imitate"),
        (lambda bpl: bpl.parse([letter("T")] * 2), "2 drawings"),
        (lambda bpl: bpl.draw(np.zeros((64, 64))), "blank"),
        (lambda bpl: bpl.draw(letter("T"), 0), "whole number from 1"),
        (lambda bpl: bpl.draw(letter("T"), seed="x"), "seed"),
        (lambda bpl: bpl.score_image(letter("T"), letter("T")), "Expected a Token"),
        (lambda bpl: inkling.Picture(np.eye(105)), "0 to 255"),
    ],
)
def test_a_mistake_is_named(bpl, call, cause):
    with pytest.raises(inkling.InputError, match=cause):
        call(bpl)
