"""Fair questions: each is paired with scenes in which it has one answer, and answers are balanced.

A question is made first and then tried on thousands of scenes. Every answer that it has in some
of them is equally likely to be chosen, so its words alone say nothing of which is right.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Mask
from generation.ink.errors import InputError
from generation.scenes.executor import answer_indices, execute, truth
from generation.scenes.meanings import HOP_SHARES, KINDS, UNIQUE, Meaning, random_meaning
from generation.scenes.programs import MAX_STEPS, Program
from generation.scenes.wording import fits, say
from generation.scenes.world import Bytes, Layouts

TRIED_SCENES = 16_384  # for each question
FEWEST_SCENES = 3  # in which an answer must occur to be chosen
ATTEMPTS = 300  # meanings tried before settling for another type of question


@dataclass(frozen=True)
class Question:
    """What is asked, and its words for the networks."""

    text: str
    meaning: Meaning

    @property
    def program(self) -> Program:
        return self.meaning.program

    @property
    def kind(self) -> str:
        return self.meaning.kind


@dataclass(frozen=True)
class Posed:
    """A question, the scenes chosen for it, and its answer in each, as an index into ANSWERS."""

    question: Question
    scenes: NDArray[np.intp]
    answers: Bytes


def pose(
    layouts: Layouts, count: int, rng: np.random.Generator, hop_shares: Sequence[float] = HOP_SHARES
) -> Posed:
    """A random question, and `count` of the scenes, with repeats, that balance its answers."""
    dice = Random(int(rng.integers(2**63)))
    attempt = 0
    while True:
        if attempt % ATTEMPTS == 0:  # a few scenes may allow no question of some type
            kind, (hops,) = dice.choice(KINDS), dice.choices(range(len(hop_shares)), hop_shares)
        attempt += 1
        start = dice.randrange(max(len(layouts) - TRIED_SCENES, 0) + 1)
        meaning = random_meaning(kind, hops, dice)
        scenes, answers = _fair_scenes(meaning, layouts[start : start + TRIED_SCENES])
        tallies = np.bincount(answers)
        (common,) = np.nonzero(tallies >= FEWEST_SCENES)
        if len(common) > 1 and (question := _worded(meaning, dice)):
            break
    wanted = np.resize(rng.permutation(common), count)
    places = (np.cumsum(tallies) - tallies)[wanted] + rng.integers(tallies[wanted])
    picks = np.argsort(answers, kind="stable")[places]
    return Posed(question, start + scenes[picks], answers[picks])


def suggest(layout: Layouts, rng: np.random.Generator) -> list[Question]:
    """A fair question of each kind about one given scene, where the scene allows it."""
    dice = Random(int(rng.integers(2**63)))
    depths = dice.sample([0, 1, 1, 1, 2], len(KINDS))
    found = (_about(layout, kind, hops, dice) for kind, hops in zip(KINDS, depths, strict=True))
    return [question for question in found if question]


def _about(layout: Layouts, kind: str, most_hops: int, dice: Random) -> Question | None:
    for hops in range(most_hops, -1, -1):
        for _ in range(ATTEMPTS):
            meaning = random_meaning(kind, hops, dice)
            if _is_fair(meaning, layout) and (question := _worded(meaning, dice)):
                return question
    return None


def _is_fair(meaning: Meaning, layout: Layouts) -> bool:
    if not len(_fair_scenes(meaning, layout)[0]):
        return False
    try:
        truth(meaning.program, layout)
    except InputError:
        return False
    return True


def _fair_scenes(meaning: Meaning, layouts: Layouts) -> tuple[NDArray[np.intp], Bytes]:
    """The scenes in which the question has one answer and no idle part, and those answers."""
    program = meaning.program
    exists = (execute(phrase.head.program, layouts).values.any() for phrase in meaning.phrases)
    if len(program) > MAX_STEPS or not all(exists):  # so training never names a left-out pair
        return np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.int8)
    outcome = execute(program, layouts)
    fair = outcome.valid.copy()
    for phrase in meaning.definite:
        if phrase.link:  # a hop must be needed to single the character out
            fair &= ~_is_one(phrase.head.program, layouts)
    if meaning.subject:
        fair &= _is_one(meaning.subject.program, layouts)
    if meaning.kind == "compare attributes":  # nothing is compared with itself
        first = outcome.sets[len(meaning.phrases[0].program)]
        fair &= ~(first & outcome.sets[-1]).any(axis=0)
    (scenes,) = np.nonzero(fair)
    return scenes, answer_indices(program, outcome.values[scenes])


def _is_one(program: Program, layouts: Layouts) -> Mask:
    return execute((*program, UNIQUE), layouts).valid


def _worded(meaning: Meaning, dice: Random) -> Question | None:
    text = say(meaning, dice)
    return Question(text, meaning) if fits(text) else None
