"""Typed questions, against written-out answers and against the networks' own executor."""

from random import Random

import numpy as np
import pytest

from generation.ink.errors import InputError
from generation.scenes import executor, shapes, world
from generation.scenes.language import evaluating, learned, phrasing
from generation.scenes.language.truth import RefusalError, truth
from generation.scenes.programs import ANSWERS
from generation.scenes.questions import pose
from generation.scenes.scene import drawn
from tests.generation.scenes.staging import SCENE
from tests.support.typed_questions import FOLDER, REFUSED, agrees, outcome, read, scene_of

WRITTEN = list(read(FOLDER / "development.txt"))


@pytest.fixture(scope="module")
def problems():
    rng = np.random.default_rng(0)
    layouts = world.random_layouts(1500, rng)
    glyphs = {shape: shapes.prototypes(shape) for shape in world.SHAPES}
    posed = (pose(layouts, 1, rng) for _ in range(40))
    return [
        (drawn(layouts, p.scenes[0], glyphs, rng), p.question, ANSWERS[p.answers[0]]) for p in posed
    ]


def test_ordinary_questions_get_their_written_answers():
    found = ((question, label, *outcome(scene, question)) for scene, question, label in WRITTEN)
    assert [row for row in found if not agrees(row[2], row[1])] == []


def test_a_generated_question_in_plain_words_is_read_back_as_its_program(problems):
    for scene, question, answer in problems:
        tree = learned.question_of(question.meaning)
        found = truth(phrasing.sentence(tree), scene)
        assert found.answer == evaluating.answer(tree, scene) == answer
        assert found.meaning.program == question.program
        assert executor.truth(found.meaning.program, scene.layout) == answer


def test_the_networks_own_wording_is_never_given_another_answer(problems):
    found = [(outcome(scene, question.text)[0], answer) for scene, question, answer in problems]
    assert all(said == REFUSED or agrees(said, answer) for said, answer in found)
    assert sum(said == REFUSED for said, _ in found) < len(found) / 4


def test_a_long_question_is_put_in_steps():
    text = "What shape is the thing that is below the thing that is the same colour as the circle?"
    scene = scene_of("large red circle 24 24", "small red cross 64 44", "large blue wedge 104 64")
    assert truth(text, scene).reading == (
        "A is the thing that is the same colour as the circle. What shape is the thing below A?"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Is there a giraffe?", "“giraffe”"),
        ("How many cirlces?", "Did you mean “circle"),
        ("What is next to the fork?", "“next” has no exact meaning"),
        ("Red is is many?", "not this way"),
        ("?!", "no question"),
        ("red " * 41, "limit is 40 words"),
        ("What size is the red thing?", "2 characters fit. Try: “What size is the circle"),
        ("Is the zigzag red?", "There is no zigzag here"),
        ("Is there one red thing?", "“Is there exactly 1 red thing.” or “Is there at least 1"),
        ("Is the circle the largest?", "a tie"),
    ],
)
def test_a_refusal_has_its_cause_and_an_example_that_works(text, cause):
    with pytest.raises(RefusalError, match=cause) as raised:
        truth(text, SCENE)
    assert truth(raised.value.example, SCENE).answer


def test_nearly_level_characters_are_too_close_to_call():
    scene = scene_of("small red circle 30 30", "small red cross 32 70", "small blue fork 90 90")
    for text in ("Is the circle left of the cross?", "What shape is the leftmost thing?"):
        with pytest.raises(RefusalError, match="too close to call"):
            truth(text, scene)
    assert (
        truth("What colour is the leftmost thing that is below the circle?", scene).answer == "red"
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("how many reds, please", "How many red things are there?"),
        ("Are the O and the X the same color?", "Is the circle the same colour as the cross?"),
        ("Is the fork under the ring?", "Is the fork below the circle?"),
        ("Is the circle larger than the fork?", None),
        ("How many things are red or blue?", None),
        ("What colour is the red cross?", None),
    ],
)
def test_only_learned_kinds_have_words_for_the_networks(text, words):
    meaning = truth(text, SCENE).meaning
    assert (meaning and learned.words_for_networks(meaning)) == words


def test_spliced_questions_are_answered_or_refused_and_nothing_else():
    dice, questions = Random(0), [question.split() for _, question, _ in WRITTEN]
    for _ in range(40):
        first, second = dice.sample(questions, 2)
        words = first[: dice.randrange(len(first))] + second[dice.randrange(len(second)) :]
        try:
            assert truth(" ".join(words), SCENE).reading.endswith("?")
        except InputError as error:
            assert isinstance(error, RefusalError) and error.example
