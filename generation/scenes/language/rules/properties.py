"""Rules for what is said of characters."""

from dataclasses import replace
from typing import Any

from generation.scenes.language import logic as lg
from generation.scenes.language.logic import ANY, Group, Groups, Property, all_of, parts_of
from generation.scenes.language.rules.parts import (
    Bare,
    Noun,
    Phrase,
    attribute_of,
    clash,
    head_of,
    is_definite,
    is_point,
    quantifier_of,
    resolved,
    rule,
    sealed,
    union,
)
from generation.scenes.language.rules.phrases import definite, domain, modify, the


@rule
def join(first: Property, word: str, second: Property) -> list[Property]:
    second = resolved(second, first)
    if isinstance(first, lg.Either) and word == "and":
        return [] if clash(first, second) else [all_of(first, second), *_regrouped(first, second)]
    if word == "and":
        return [] if clash(first, second) else [all_of(first, second)]
    if isinstance(first, lg.Not) and not isinstance(second, lg.Not):
        return []  # "not red or blue" is neither
    found: list[Property] = [union("or", first, second)]
    if isinstance(first, lg.All) and not any(attribute_of(p) == "shape" for p in first.parts):
        found.append(all_of(*first.parts[:-1], union("or", first.parts[-1], second)))
    return found


def _regrouped(first: lg.Either, second: Property) -> list[Property]:
    """The words "A or B and C" may also be "A, or B and C"."""
    return [replace(first, parts=(*first.parts[:-1], all_of(first.parts[-1], second)))]


@rule
def join_values(first: Property, word: str, second: Property) -> Property:
    is_union = word == "or" or clash(first, second)
    return union(word, first, second) if is_union else all_of(first, second)


@rule
def either(inner: Property) -> list[Property]:
    return [replace(inner, word="either")] if isinstance(inner, lg.Either) else []


@rule
def neither(*parts: Property) -> list[Property]:
    return negate(union("either", parts[0], *(resolved(p, parts[0]) for p in parts[1:])))


@rule
def negate(inner: Property) -> list[Property]:
    """Whether the cross is among the things "not above the cross" is in doubt."""
    match inner:
        case lg.Related("same" | "different" as relation, Group("the"), (_,)):
            return [replace(inner, relation="different" if relation == "same" else "same")]
        case lg.Most(among=None):
            return [lg.Not(replace(inner, among=ANY))]
    parts = inner.parts if isinstance(inner, lg.Either) else (inner,)
    anchors = [lg.Related("other", anchor) for part in parts if (anchor := lg.anchor_of(part))]
    return list(dict.fromkeys([lg.Not(inner), all_of(lg.Not(inner), *anchors)]))


@rule
def negate_whole(inner: Property) -> list[Property]:
    parts = inner.parts if isinstance(inner, lg.All | lg.Either) else ()
    return negate(inner) if parts and not any(isinstance(p, lg.Not) for p in parts) else []


@rule
def related(relation: str, phrase: Phrase, names: tuple[str, ...] = ()) -> list[Property]:
    """To be "larger than any cross" may be to be larger than one of them, or than each."""
    groups = definite(phrase)
    if relation in (*lg.SIZE_SCALES, "different"):
        groups += [
            Group("all", g.inner) for g in groups if isinstance(g, Group) and g.quantifier == "some"
        ]
    return [lg.Related(relation, group, names) for group in groups]


@rule
def related_twice(first: str, word: str, second: str, phrase: Phrase) -> list[Property]:
    pairs = ((lg.Related(first, g), lg.Related(second, g)) for g in definite(phrase))
    return [all_of(*pair) if word == "and" else lg.Either(pair, word) for pair in pairs]


@rule
def not_related(relation: str, phrase: Phrase) -> list[Property]:
    return [each for inner in related(relation, phrase) for each in negate(inner)]


@rule
def similar(relation: str, names: tuple[str, ...], phrase: Phrase) -> list[Property]:
    """Whether a circle is "the same colour as a circle" is in doubt."""
    match phrase:
        case Group("some", inner) if relation == "same" and head_of(inner):
            if lg.Other() not in parts_of(inner):
                return [lg.Related(each, phrase, names) for each in ("same", "alike")]
    return related(relation, phrase, names)


@rule
def touching(phrase: Phrase) -> list[Property]:
    return related("touching", phrase)


@rule
def at_least_as_large(size: str, phrase: Phrase) -> list[Property]:
    beyond = "larger" if size == "large" else "smaller"
    return [
        lg.Either((lg.Related("same", group, ("size",)), lg.Related(beyond, group)))
        for group in definite(phrase)
        if quantifier_of(group) == "the"
    ]


@rule
def as_large(size: str, phrase: Phrase) -> list[Property]:
    """The same size, or at least that."""
    at_least = at_least_as_large(size, phrase)
    return at_least and [*related("same", phrase, ("size",)), *at_least]


@rule
def except_group(phrase: Phrase) -> list[Property]:
    match phrase:
        case Bare(Noun(inner, True)) | Group("some", inner):
            return [lg.Not(inner)]
    return [lg.Related("other", group) for group in definite(phrase) if is_definite(group)]


@rule
def nearer(scale: str, anchor: lg.Anchor, other: Groups) -> list[Property]:
    return [lg.Related(scale, other, anchor=anchor)] if is_point(anchor) else []


@rule
def extreme(*parts: Any) -> lg.Most:
    return lg.Most(parts[-1], rank=parts[0] if len(parts) > 1 else 1)


@rule
def nth(rank: int, side: str) -> lg.Most:
    return lg.Most(side, rank=rank)


@rule
def nearest(*parts: Any) -> list[lg.Most]:
    *ranked, anchor = parts
    return [replace(extreme(*ranked), anchor=anchor)] if is_point(anchor) else []


@rule
def most_among(most: lg.Most, phrase: Phrase) -> list[Property]:
    return [replace(most, among=among) for among in domain(phrase)]


@rule
def the_most_of(most: lg.Most, phrase: Phrase) -> list[Groups]:
    return [Group("the", inner) for inner in most_among(most, phrase)]


@rule
def a_sort(noun: Noun) -> list[Property]:
    return sealed(noun.inner)


@rule
def plural_sort(noun: Noun) -> list[Property]:
    return sealed(noun.inner, is_plural=True) if noun.is_plural else []


@rule
def is_the(noun: Noun) -> list[Property]:
    found = [group for group in the(noun) if isinstance(group, Group)]
    return [
        g.inner if isinstance(g.inner, lg.Most) or noun.is_plural else lg.Related("is", g)
        for g in found
    ]


@rule
def is_only(noun: Noun) -> list[Property]:
    return [] if noun.is_plural else [lg.Only(inner) for inner in sealed(noun.inner)]


@rule
def nearest_noun(*parts: Any) -> list[Noun]:
    *ranked, noun, anchor = parts
    return [modify(noun, most) for most in nearest(*ranked, anchor)]


@rule
def nth_noun(rank: int, noun: Noun, side: str) -> Noun:
    return modify(noun, nth(rank, side))
