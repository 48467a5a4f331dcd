"""The true answer to a typed question, or why there is none and what to ask instead."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from generation.ink.errors import InputError
from generation.scenes.language import evaluating, learned, phrasing, reading
from generation.scenes.language import logic as lg
from generation.scenes.language.evaluating import NoAnswerError, NoReferentError
from generation.scenes.meanings import Meaning
from generation.scenes.scene import Scene


@dataclass(frozen=True)
class Truth:
    answer: str
    reading: str  # how the question was read, in plain words
    meaning: Meaning | None  # if it is of a kind that the networks learned


class RefusalError(InputError):
    """Why a question has no answer, with one that has in this scene."""

    def __init__(self, cause: str, example: str = "", is_understood: bool = False) -> None:
        super().__init__(f"{cause} Try: “{example}”" if example else cause)
        self.cause, self.example, self.is_understood = cause, example, is_understood


class _AmbiguityError(NoAnswerError):
    def __init__(self, questions: list[lg.Question]) -> None:
        first, second = (" ".join(phrasing.in_steps(question)) for question in questions[:2])
        super().__init__(f"That could mean “{first}” or “{second}”, and the answers differ.")
        self.questions = questions


def truth(text: str, scene: Scene) -> Truth:
    """Raises RefusalError, and never guesses."""
    try:
        return _truth(reading.readings(text), scene)
    except InputError as error:
        examples = (each for each in _examples(text, error, scene) if _has_answer(each, scene))
        raise RefusalError(
            str(error), next(examples, ""), isinstance(error, NoAnswerError)
        ) from None


def _truth(questions: list[lg.Question], scene: Scene) -> Truth:
    """A reading that speaks of what is not there drops out. All the others must agree."""
    by_answer: dict[str, lg.Question] = {}
    failures = []
    for question in sorted(questions, key=_plainness):
        try:
            by_answer.setdefault(evaluating.answer(question, scene), question)
        except NoReferentError as error:
            failures.append(error)
    if not by_answer:
        raise failures[0]
    if len(by_answer) > 1:
        raise _AmbiguityError(list(by_answer.values()))
    ((answer, question),) = by_answer.items()
    return Truth(answer, " ".join(phrasing.in_steps(question)), learned.meaning_of(question))


def _plainness(question: lg.Question) -> tuple[int, str]:
    words = phrasing.sentence(question)
    return len(words), words


def _has_answer(text: str, scene: Scene) -> bool:
    with suppress(InputError):
        return bool(_truth(reading.readings(text), scene))
    return False


def _examples(text: str, error: InputError, scene: Scene) -> Iterator[str]:
    """Questions that may work, from the nearest to what was asked."""
    if isinstance(error, _AmbiguityError):
        yield from map(phrasing.sentence, error.questions)
    if isinstance(error, NoReferentError) and isinstance(group := error.group, lg.Group):
        question = min(reading.readings(text), key=_plainness)
        for other in _stand_ins(group, scene):
            yield phrasing.sentence(_replaced(question, group, other))
    named = [each for each in scene.characters if each.shape in text.casefold()]
    for each in (*named, *scene.characters)[:2]:
        yield f"What is closest to the {each.color} {each.shape}?"
    yield "How many things are there?"


def _stand_ins(group: lg.Group, scene: Scene) -> Iterator[lg.Group]:
    """Single characters of the scene, with those most like the group first."""
    wanted = set(lg.parts_of(group.inner))
    described = [[lg.Has(c.shape), lg.Has(c.color), lg.Has(c.size)] for c in scene.characters]
    for parts in sorted(described, key=lambda parts: -len(wanted.intersection(parts)))[:2]:
        yield from (lg.Group("the", lg.all_of(*parts[:count])) for count in (1, 2, 3))
        yield lg.Group("the", lg.Most("left", parts[0]))


def _replaced(node: Any, old: lg.Group, new: lg.Group) -> Any:
    if node == old:
        return new
    if isinstance(node, tuple):
        return tuple(_replaced(each, old, new) for each in node)
    if is_dataclass(node) and not isinstance(node, type):
        return replace(
            node, **{f.name: _replaced(getattr(node, f.name), old, new) for f in fields(node)}
        )
    return node
