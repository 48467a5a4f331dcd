"""Between a question's tree and the narrower meanings that the networks learned."""

from collections.abc import Sequence
from random import Random
from typing import Any

from generation.scenes import wording
from generation.scenes.language import logic as lg
from generation.scenes.meanings import DEPTHS, Meaning, Phrase
from generation.scenes.programs import MAX_STEPS, RELATIONS, Step, hops
from generation.scenes.world import ATTRIBUTES

_COMPARISONS = {"exactly": "equal_integer", "fewer than": "less_than", "more than": "greater_than"}


class _UnlearnedError(Exception):
    pass


class _Plainest(Random):
    """Dice that pick each template's first wording, which is its plainest."""

    def choice(self, options: Sequence[Any]) -> Any:  # type: ignore[override]
        return options[0]

    def random(self) -> float:
        return 1.0


def words_for_networks(meaning: Meaning) -> str:
    return wording.say(meaning, _Plainest())


def question_of(meaning: Meaning) -> lg.Question:
    first, last = _inner(meaning.phrases[0]), _inner(meaning.phrases[-1])
    names = (meaning.attribute,)
    match meaning.kind:
        case "count":
            return lg.Count(first)
        case "exist" if meaning.subject:
            subject = _inner(meaning.subject)
            said = (part for part in lg.parts_of(first) if part not in lg.parts_of(subject))
            return lg.Holds(lg.Group("the", subject), lg.all_of(*said))
        case "exist":
            return lg.Holds(lg.Group("some", first))
        case "query":
            return lg.Query(names, lg.Group("the", first))
        case "compare counts":
            comparison = next(k for k, name in _COMPARISONS.items() if name == meaning.function)
            return lg.Compare(comparison, lg.Count(first), lg.Count(last))
    return lg.Holds(lg.Group("the", first), lg.Related("alike", lg.Group("the", last), names))


def _inner(phrase: Phrase) -> lg.Property:
    parts: list[lg.Property] = [lg.Has(value) for value in phrase.filters.values()]
    if phrase.link and phrase.anchor:
        anchor, shared = (
            lg.Group("the", _inner(phrase.anchor)),
            phrase.link.function[len("same_") :],
        )
        value = phrase.link.value
        parts.append(lg.Related(value, anchor) if value else lg.Related("same", anchor, (shared,)))
    return lg.all_of(*parts)


def meaning_of(question: lg.Question) -> Meaning | None:
    """None unless training had questions of this kind."""
    try:
        meaning = _meaning(question)
    except _UnlearnedError:
        return None
    is_short = hops(meaning.program) < len(DEPTHS) and len(meaning.program) <= MAX_STEPS
    return meaning if is_short and wording.fits(words_for_networks(meaning)) else None


def _meaning(question: lg.Question) -> Meaning:
    match question:
        case lg.Count(inner):
            return Meaning("count", "count", (_phrase(inner),))
        case lg.Holds(lg.Group("some", inner), lg.ANY):
            return Meaning("exist", "exist", (_phrase(inner),))
        case lg.Query((name,), lg.Group("the", inner)):
            return Meaning("query", f"query_{name}", (_one(inner, name),))
        case lg.Which(lg.Related("is", lg.Group("the", inner)) | inner):
            return Meaning("query", "query_shape", (_one(inner, "shape"),))
        case lg.Compare(comparison, lg.Count(first), lg.Count(last)) if comparison in _COMPARISONS:
            phrases = (_phrase(first), _phrase(last))
            return Meaning("compare counts", _COMPARISONS[comparison], phrases)
        case lg.Holds(
            lg.Group("the", first), lg.Related("alike", lg.Group("the", last), (name,))
        ) | lg.Alike(
            lg.Joined("and", (lg.Group("the", first), lg.Group("the", last))), (name,), "same"
        ):
            phrases = (_one(first, name), _one(last, name))
            return Meaning("compare attributes", f"equal_{name}", phrases)
        case lg.Holds(lg.Group("the", subject), said):
            return _about_one(_one(subject, ""), _phrase(lg.all_of(subject, said)))
    raise _UnlearnedError


def _about_one(subject: Phrase, whole: Phrase) -> Meaning:
    """As "Is the cross red?" where a template allows, and else as "Is there a red cross?"."""
    added = len(whole.filters) - len(subject.filters)
    is_placed = whole.link is not None and whole.link.function == "relate"
    has_template = not subject.link and (not added if is_placed else added == 1 and not whole.link)
    return Meaning("exist", "exist", (whole,), subject if has_template else None)


def _one(inner: lg.Property, hidden: str) -> Phrase:
    """In training, a phrase never named the attribute that was asked about or shared."""
    phrase = _phrase(inner)
    is_named = hidden in phrase.filters or phrase.link == Step(f"same_{hidden}")
    if is_named or not (phrase.filters or phrase.link):
        raise _UnlearnedError
    return phrase


def _phrase(inner: lg.Property) -> Phrase:
    parts = lg.parts_of(inner)
    filters = {k: v for k, values in ATTRIBUTES.items() for v in values if lg.Has(v) in parts}
    named: list[lg.Property] = [lg.Has(value) for value in filters.values()]
    match [part for part in parts if part not in named]:
        case []:
            return Phrase(filters)
        case [lg.Related(relation, lg.Group("the", anchor))] if relation in RELATIONS:
            return Phrase(filters, Step("relate", relation), _one(anchor, ""))
        case [lg.Related("same", lg.Group("the", anchor), (name,))] if name not in filters:
            return Phrase(filters, Step(f"same_{name}"), _one(anchor, name))
    raise _UnlearnedError
