import re
from collections import Counter, defaultdict
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.ink.errors import InputError
from generation.scenes import wording, world
from generation.scenes.executor import truth
from generation.scenes.meanings import KINDS, Meaning, Phrase, random_meaning
from generation.scenes.programs import ANSWERS, Step, hops
from generation.scenes.questions import pose, suggest
from tests.generation.scenes.staging import SCENE


@pytest.fixture(scope="module")
def posed():
    rng = np.random.default_rng(0)
    layouts = world.random_layouts(8000, rng)
    return [pose(layouts, 12, rng) for _ in range(1000)]


@given(st.integers(0, 2**32))
def test_characters_keep_apart_and_are_never_level(seed):
    layouts = world.random_layouts(20, np.random.default_rng(seed))
    for index in range(len(layouts)):
        here = layouts.present[:, index]
        x, y, size = (a[here, index].astype(int) for a in (layouts.x, layouts.y, layouts.size))
        assert 3 <= len(x) <= 6 and min(*np.diff(np.sort(x)), *np.diff(np.sort(y))) >= 8
        covered = np.zeros((world.SIDE, world.SIDE), int)
        for column, row, half in zip(x, y, np.array(world.SPANS)[size] // 2 + 2, strict=True):
            covered[row - half : row + half, column - half : column + half] += 1
        assert covered.max() == 1


def test_training_scenes_have_every_pair_but_those_left_out(rng):
    def pairs(layouts):
        found = zip(layouts.shape[layouts.present], layouts.color[layouts.present], strict=True)
        return {(world.SHAPES[shape], world.COLORS[color]) for shape, color in found}

    every, seen = pairs(world.random_layouts(300, rng, 0.5)), pairs(world.random_layouts(300, rng))
    assert len(every) == 25 and every - seen == set(world.LEFT_OUT)


def test_no_training_question_names_a_left_out_pair(posed):
    named = {(b.value, a.value) for each in posed for a, b in pairwise(each.question.program)}
    assert ("circle", "red") in named and not named & set(world.LEFT_OUT)


def test_every_kind_comes_at_every_depth(posed):
    found = {(each.question.kind, hops(each.question.program)) for each in posed}
    assert found == {(kind, depth) for kind in KINDS for depth in range(4)}


def test_the_words_alone_do_not_give_the_answer(posed):
    for each in posed:
        tallies = Counter(each.answers.tolist()).values()
        assert len(tallies) > 1 and max(tallies) - min(tallies) <= 1
    firsts = Counter(ANSWERS[each.answers[0]] for each in posed)
    assert firsts["yes"] / (firsts["yes"] + firsts["no"]) == pytest.approx(0.5, abs=0.06)


def test_the_same_words_never_mean_two_things_and_one_thing_is_said_many_ways():
    dice, meant, said = Random(0), defaultdict(set), defaultdict(set)
    for _ in range(10_000):
        meaning = random_meaning(dice.choice(KINDS), dice.randrange(2), dice)
        words = tuple(wording.words_of(wording.say(meaning, dice)))
        meant[words].add(meaning.program)
        said[meaning.program].add(words)
    assert max(map(len, meant.values())) == 1 and max(map(len, said.values())) > 20


def test_each_colour_and_relation_in_a_program_is_in_its_words(posed):
    for each in posed:
        values = [step.value for step in each.question.program]
        for word in (*world.COLORS, "left", "right"):
            assert len(re.findall(rf"\b{word}\b", each.question.text)) == values.count(word)


def test_even_a_few_scenes_get_questions(rng):
    layouts = world.random_layouts(20, rng)
    assert all(len(set(pose(layouts, 2, rng).answers)) == 2 for _ in range(5))


def test_suggested_questions_have_answers(rng):
    suggested = suggest(SCENE.layout, rng)
    assert [question.kind for question in suggested] == list(KINDS)
    assert all(truth(question.program, SCENE.layout) in ANSWERS for question in suggested)


def test_case_spelling_and_punctuation_do_not_matter():
    typed = wording.encode("  WHAT’S the color of the X ??")
    assert typed == wording.encode("What is the colour of the x?")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Is the purple circle a giraffe?", "words “purple”, “giraffe”"),
        ("How many cirlces?", "word “cirlces”"),
        ("?!", "no words"),
        ("red " * 41, "limit is 40 words"),
    ],
)
def test_what_cannot_be_read_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        wording.encode(text)


@pytest.mark.parametrize(("anchor", "has_other"), [("cross", True), ("fork", False)])
def test_things_are_other_only_than_one_of_their_kind(anchor, has_other):
    phrase = Phrase({"shape": "cross"}, Step("same_size"), Phrase({"shape": anchor}))
    said = [wording.say(Meaning("count", "count", (phrase,)), Random(seed)) for seed in range(20)]
    assert any(" other " in text for text in said) == has_other
