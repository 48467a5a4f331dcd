"""One question about one scene, put to several networks, with the executor's true answer."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from generation.abilities import Answer, Answerer
from generation.ink.errors import InputError
from generation.scenes import executor, model
from generation.scenes.painting import paint
from generation.scenes.programs import Program, from_names, to_clevr
from generation.scenes.scene import Scene

READER = "program-engine"  # predicts the program of a typed question


@dataclass(frozen=True)
class Reply:
    model: str
    answer: Answer
    milliseconds: float


@dataclass(frozen=True)
class Result:
    """The replies, and the executor's answer or why it has none."""

    replies: tuple[Reply, ...]
    program: Program  # empty if the question could not be read as one
    is_read: bool  # whether the program is a network's reading of the words, and so may be wrong
    truth: str | None
    trouble: str


def ask(scene: Scene, question: str, models: Iterable[Answerer], program: Program = ()) -> Result:
    """`program` is the question's own, if it has one. Only the executor is shown it."""
    scene.check_complete()
    pixels, replies = paint([scene]), []
    for each in models:
        each.warm()
        start = time.perf_counter()
        answer = each.answer(pixels, question)
        replies.append(Reply(each.name, answer, 1000 * (time.perf_counter() - start)))
    if is_read := not program:
        read = next((reply.answer for reply in replies if reply.model == READER), None)
        read = read or model.load(READER).answer(pixels, question)
        program = from_names(step.name for step in read.steps)
    try:
        to_clevr(program)
    except InputError:
        return Result(
            tuple(replies), (), is_read, None, "The question could not be read as a program."
        )
    try:
        return Result(tuple(replies), program, is_read, executor.truth(program, scene.layout), "")
    except InputError as error:
        return Result(tuple(replies), program, is_read, None, str(error))
