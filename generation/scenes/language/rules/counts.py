"""Rules for counting, and for comparing counts."""

from dataclasses import replace
from typing import Any

from generation.scenes.language import logic as lg
from generation.scenes.language import phrasing
from generation.scenes.language.logic import ANY, Group, Property, all_of, parts_of
from generation.scenes.language.rules.parts import (
    RULES,
    Bare,
    Noun,
    Phrase,
    alternatives,
    attribute_of,
    clash,
    head_of,
    is_definite,
    resolved,
    rule,
    sealed,
    shapes_of,
)
from generation.scenes.language.rules.phrases import definite, domain, modify
from generation.scenes.language.rules.statements import choice_of
from generation.scenes.language.rules.words import NEGATED


@rule
def count(noun: Noun, inner: Property = ANY) -> list[lg.Count]:
    pairs = ((a, b) for a in sealed(noun.inner, True) for b in sealed(inner, True))
    return [lg.Count(all_of(*pair)) for pair in pairs]


@rule
def count_that(noun: Noun, place: Property, inner: Property) -> list[lg.Count]:
    return count(noun, all_of(place, inner))


@rule
def count_kinds_of(attribute: str, noun: Noun) -> list[lg.Kinds]:
    return count_kinds(attribute, Bare(replace(noun, is_plural=True)))


@rule
def leads(value: lg.Has, attribute: str = "") -> list[lg.Question]:
    """Whether it may share the lead is in doubt."""
    fits = attribute in ("", attribute_of(value))
    return [lg.Leads(value.value, each) for each in ("more than", "at least") if fits]


@rule
def leads_by(comparison: str, noun: Noun, attribute: str) -> list[lg.Question]:
    match noun.inner:
        case lg.Has(value) if lg.ATTRIBUTE_OF[value] == attribute and comparison == "more than":
            return [lg.Leads(value, comparison)]
    return []


@rule
def shortfall(first: Noun, second: Noun) -> list[lg.Question]:
    return [lg.Surplus(b, a) for a, b in _rivals(first, second, may_share=True)]


@rule
def count_things(inner: Property = ANY) -> list[lg.Count]:
    return count(Noun(ANY, is_plural=True), inner)


@rule
def count_of(phrase: Phrase, inner: Property = ANY) -> list[lg.Count]:
    return [each for among in domain(phrase) for each in count(Noun(among, True), inner)]


@rule
def count_kinds(attribute: str, phrase: Phrase | None = None) -> list[lg.Kinds]:
    groups = definite(phrase or Group("those"))
    return [lg.Kinds(attribute, group) for group in groups if is_definite(group)]


def _completed(noun: Noun, other: Noun) -> Noun:
    """In "more red than blue circles", the side without a noun borrows the other's."""
    return noun if noun.has_noun else modify(noun, all_of(*shapes_of(other.inner)))


def _rivals(
    first: Noun, rival: Noun | Property, may_share: bool
) -> list[tuple[lg.Count, lg.Count]]:
    """The two counts. A place at the end may be the second's alone, or both's."""
    second = rival if isinstance(rival, Noun) else Noun(all_of(*head_of(first.inner), rival), True)
    second = replace(second, inner=resolved(second.inner, first.inner))
    first = _completed(first, second)
    if clash(first.inner, second.inner):  # "red circles than blue", but not "circles than blue"
        second = _completed(second, first)
    firsts = [first]
    if may_share and isinstance(rival, Noun) and all_of(*head_of(first.inner)) == first.inner:
        places = [part for part in parts_of(second.inner) if not attribute_of(part)]
        firsts.append(modify(first, all_of(*places)))
    return [(a, b) for each in firsts for a in count(each) for b in count(second)]


@rule
def compare(comparison: str, first: Noun, rival: Noun | Property) -> list[lg.Question]:
    if isinstance(rival, Noun) and alternatives(rival.inner, "or"):
        return []  # "than crosses or forks": each of them, or both together
    return [lg.Compare(comparison, *pair) for pair in _rivals(first, rival, may_share=True)]


@rule
def compare_whole(comparison: str, first: Noun, second: Noun) -> list[lg.Question]:
    return [lg.Compare(comparison, *pair) for pair in _rivals(first, second, may_share=False)]


@rule
def compare_pair(comparison: str, first: Noun, second: Noun) -> list[lg.Question]:
    return compare(comparison, first, second) if comparison in ("exactly", "other than") else []


@rule
def compare_parts(
    comparison: str, noun: Noun, first: Property, second: Property
) -> list[lg.Question]:
    return compare_whole(comparison, modify(noun, first), modify(noun, second))


RULES["compare_amounts"] = lambda first, comparison, second: lg.Compare(comparison, first, second)


@rule
def outnumber(first: Phrase, second: Phrase) -> list[lg.Question]:
    return [lg.Compare("more than", a, b) for a in count_of(first) for b in count_of(second)]


@rule
def choose_count(comparison: str, first: Noun, *rest: Any) -> list[lg.Question]:
    if comparison not in NEGATED or rest[:-1] not in ((), (comparison,)):
        return []
    return [
        choice_of(
            *((phrasing.plural(x.inner), lg.Compare(comparison, x, y)) for x, y in ((a, b), (b, a)))
        )
        for a, b in _rivals(first, rest[-1], may_share=True)
    ]


RULES["choose_count_after"] = choose_count


@rule
def amount_is(amount: lg.Count | lg.Kinds, number: Group) -> list[lg.Question]:
    is_whole = number.number != lg.HALF
    return [lg.Compare(number.quantifier, amount, int(number.number))] if is_whole else []


@rule
def has_kinds(number: Group, attribute: str) -> list[lg.Question]:
    return amount_is(lg.Kinds(attribute, Group("those")), number)


@rule
def surplus(first: Noun, second: Noun) -> list[lg.Question]:
    return [lg.Surplus(*pair) for pair in _rivals(first, second, may_share=True)]
