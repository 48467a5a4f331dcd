"""One question about one scene: its truth, and what each network says."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from numpy.random import Generator

from generation.abilities import Answer, Answerer
from generation.ink.errors import InputError
from generation.scenes import executor, questions, wording
from generation.scenes.language import learned, phrasing
from generation.scenes.language.truth import truth
from generation.scenes.programs import Program
from generation.scenes.scene import Scene

UNLEARNED = "The networks never learned this kind of question, so their guesses are not marked."
UNASKED = "The networks never learned this kind of question or its words, so they were not asked."


@dataclass(frozen=True)
class Reply:
    model: str
    answer: Answer
    milliseconds: float
    is_right: bool | None  # None where the question is of a kind that it never learned


@dataclass(frozen=True)
class Result:
    truth: str
    reading: str  # how the question was read, in plain words
    networks_question: str  # the words that they were given; empty if they were not asked
    program: Program  # empty unless the question is of a kind that they learned
    replies: tuple[Reply, ...]

    @property
    def answers(self) -> dict[str, str]:
        return {reply.model: reply.answer.text for reply in self.replies}

    @property
    def note(self) -> str:
        if self.program:
            return (
                f"The networks were asked in the wording they learned: “{self.networks_question}”"
            )
        return UNLEARNED if self.networks_question else UNASKED


def ask(scene: Scene, question: str, models: Iterable[Answerer]) -> Result:
    """The truth is found before any model is loaded. Raises RefusalError if there is none."""
    scene.check_complete()
    found = truth(question, scene)
    words, key, program = "", "", Program()
    with suppress(InputError):  # a word that the networks do not know
        words = " ".join(wording.words_of(question)) and question
    with suppress(InputError):  # "Which are red?" is a learned question only if one is
        if meaning := found.meaning:
            key = executor.truth(meaning.program, scene.layout)
            words, program = learned.words_for_networks(meaning), meaning.program
    replies = tuple(_replies([*models], scene, words, key)) if words else ()
    return Result(found.answer, found.reading, words, program, replies)


def suggest(scene: Scene, rng: Generator) -> list[str]:
    """A question of each kind that the networks learned, in plain words."""
    found = questions.suggest(scene.layout, rng)
    return [phrasing.sentence(learned.question_of(question.meaning)) for question in found]


def _replies(models: Sequence[Answerer], scene: Scene, words: str, key: str) -> Iterator[Reply]:
    if not models:
        return
    from generation.scenes.painting import paint  # needs torch

    pixels = paint([scene])
    for model in models:
        model.warm()
        start = time.perf_counter()
        answer = model.answer(pixels, words)
        milliseconds = 1000 * (time.perf_counter() - start)
        yield Reply(model.name, answer, milliseconds, answer.text == key if key else None)
