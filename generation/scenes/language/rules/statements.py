"""Rules for questions that are answered yes or no."""

from dataclasses import replace

from generation.scenes.language import logic as lg
from generation.scenes.language import phrasing
from generation.scenes.language.logic import ANY, Group, Groups, Property, all_of, parts_of
from generation.scenes.language.rules.parts import (
    Bare,
    Noun,
    Phrase,
    attribute_of,
    is_definite,
    quantifier_of,
    rule,
    sealed,
)
from generation.scenes.language.rules.phrases import definite, grouped
from generation.scenes.language.rules.properties import related


def _is_existential(group: Groups) -> bool:
    if isinstance(group, lg.Joined):
        return all(map(_is_existential, group.groups))
    return lg.is_existential(group)


@rule
def exists(phrase: Phrase) -> list[lg.Question]:
    return [lg.Holds(group) for group in _some(phrase)]


@rule
def exists_any(noun: Noun) -> list[lg.Question]:
    return exists(Bare(noun))


@rule
def exists_that(group: Groups, inner: Property) -> list[lg.Question]:
    """In "a circle here and a fork there", the last place is the fork's alone."""
    first = group.groups[0] if isinstance(group, lg.Joined) else Group("some")
    has_own = isinstance(first, Group) and not all(map(attribute_of, parts_of(first.inner)))
    return holds(group, inner) if _is_existential(group) and not has_own else []


@rule
def each_exists_that(group: Groups, inner: Property) -> list[lg.Question]:
    return exists_that(group, inner) if isinstance(group, lg.Joined) else []


@rule
def only_these(noun: Noun) -> list[lg.Question]:
    """Not with a clause: "only circles above the fork" may limit the circles, or the place."""
    is_plain = all(map(attribute_of, parts_of(noun.inner))) and noun.inner != ANY
    return [lg.Holds(Group("all"), noun.inner)] if is_plain else []


@rule
def has_beside(phrase: Phrase, group: Groups, relation: str) -> list[lg.Question]:
    anchors = [anchor for anchor in definite(phrase) if quantifier_of(anchor) == "the"]
    return [q for anchor in anchors for q in exists_that(group, lg.Related(relation, anchor))]


@rule
def holds_value(attribute: str, phrase: Phrase, inner: Property) -> list[lg.Question]:
    return holds(phrase, inner) if attribute_of(inner) == attribute else []


@rule
def holds_own_value(phrase: Phrase, attribute: str, inner: Property) -> list[lg.Question]:
    return holds_value(attribute, phrase, inner)


@rule
def holds(phrase: Phrase, said: Property) -> list[lg.Question]:
    inners = sealed(said)
    if isinstance(said, lg.Area) and said.is_vague and said.sides[0] in ("above", "below"):
        inners.append(lg.Most(said.sides[0], ANY))  # "at the top": in that half, or the highest
    return [q for group in definite(phrase) for inner in inners for q in _said_of(group, inner)]


def _said_of(group: Groups, inner: Property) -> list[lg.Question]:
    is_choice = isinstance(inner, lg.Either) and inner.word == "or"
    match group:
        case lg.Joined("or", groups) if all(map(is_definite, groups)):
            return [
                choice_of(*((phrasing.named(g), lg.Holds(g, _reflexive(inner))) for g in groups))
            ]
        case Group(_, own) if lg.is_existential(group):
            return [lg.Holds(replace(group, inner=all_of(own, inner)))]
        case Group("the") if isinstance(inner, lg.Either) and is_choice:
            if set(inner.parts) == {lg.Has("small"), lg.Has("large")}:
                return [lg.Query(("size",), group)]
            named = ((phrasing.predicate(p), lg.Holds(group, _reflexive(p))) for p in inner.parts)
            return [choice_of(*named)]
        case Group("those") if is_choice:
            return [lg.Query((name,), group)] if (name := attribute_of(inner)) else []
        case Group("the"):
            return [lg.Holds(group, _reflexive(each)) for each in _against_others(group, inner)]
        case Group("it") | lg.Joined():
            return [lg.Holds(group, _reflexive(inner))]
    return [q for subject in _without_anchor(group, inner) for q in _scopes(subject, inner)]


def _against_others(subject: Group, inner: Property) -> list[Property]:
    """A circle that is "above all the circles" may only be above the others."""
    match inner:
        case lg.Related(_, Group("the", own) as group) if lg.Other() in parts_of(own):
            rest = (part for part in parts_of(own) if part != lg.Other())
            other = replace(group, inner=all_of(*rest, lg.Related("other", subject)))
            return [replace(inner, group=other)]
        case lg.Related(relation, Group("those" | "all", own, 0) as group):
            others = replace(inner, group=replace(group, inner=all_of(lg.Other(), own)))
            return [inner] if relation in lg.REFLEXIVE else [inner, others]
    return [inner]


def _without_anchor(group: Group, inner: Property) -> list[Group]:
    """Whether "all the red things" that are above the cross are meant to include the cross."""
    if not (anchor := lg.anchor_of(inner)):
        return [group]
    own = [part for part in parts_of(group.inner) if part != lg.Other()]
    others = replace(group, inner=all_of(*own, lg.Related("other", anchor)))
    is_plain = lg.Other() in parts_of(group.inner) or (not own and _reflexive(inner) == inner)
    return [others] if is_plain else [group, others]


def _scopes(group: Group, inner: Property) -> list[lg.Question]:
    """To say "all are not red" may mean that none is, or that some are not."""
    found: list[lg.Question] = [lg.Holds(group, _reflexive(inner))]
    if group.quantifier == "all" and isinstance(inner, lg.Not):
        found.append(lg.Holds(Group("some", all_of(group.inner, inner))))
    return found


def _reflexive(inner: Property) -> Property:
    """Said of given characters, "the same colour as the cross" is true of the cross too."""
    match inner:
        case lg.Related("same", Group("the")):
            return replace(inner, relation="alike")
        case lg.All(parts) | lg.Either(parts):
            return replace(inner, parts=tuple(map(_reflexive, parts)))
        case lg.Not(negated):
            return lg.Not(_reflexive(negated))
    return inner


def choice_of(*options: tuple[str, lg.Statement]) -> lg.Choice:
    return lg.Choice(options)


@rule
def both(first: lg.Question, second: lg.Question) -> list[lg.Question]:
    are_statements = isinstance(first, lg.Statement) and isinstance(second, lg.Statement)
    return [lg.Both(first, second)] if are_statements else []  # type: ignore[arg-type]


@rule
def both_hold(first: lg.Question, group: Groups, inner: Property) -> list[lg.Question]:
    """As in "Is the fork black and the wedge green?"."""
    is_about_one = isinstance(first, lg.Holds) and quantifier_of(first.group) == "the"
    return [q for second in holds(group, inner) for q in both(first, second) if is_about_one]


def _alike(phrase: Phrase, names: tuple[str, ...], *hows: str) -> list[lg.Question]:
    groups = [
        replace(g, quantifier="at least", number=2)
        if isinstance(g, Group) and g.quantifier == "some"
        else g
        for g in definite(phrase)
    ]
    return [
        lg.Alike(group, names, how)
        for group in groups
        for how in hows
        if (is_definite(group) and quantifier_of(group) != "the")
        or (isinstance(group, Group) and group.quantifier == "at least" and group.number >= 2)
    ]


@rule
def same(phrase: Phrase, names: tuple[str, ...]) -> list[lg.Question]:
    return _alike(phrase, names, "same")


def _some(phrase: Phrase) -> list[Groups]:
    """After "is there", a noun alone is as good as one with "any"."""
    groups = grouped(Group("some"), phrase.noun) if isinstance(phrase, Bare) else [phrase]
    return [group for group in groups if _is_existential(group)]


@rule
def some_same(phrase: Phrase, names: tuple[str, ...]) -> list[lg.Question]:
    return [question for group in _some(phrase) for question in same(group, names)]


@rule
def some_different(phrase: Phrase, names: tuple[str, ...]) -> list[lg.Question]:
    return [question for group in _some(phrase) for question in distinct(group, names)]


@rule
def choose_likeness(phrase: Phrase, names: tuple[str, ...]) -> list[lg.Question]:
    return [
        choice_of(("the same", each), ("different", replace(each, how="varied")))
        for each in same(phrase, names)
        if isinstance(each, lg.Alike) and is_definite(each.group) and len(names) == 1
    ]


@rule
def distinct(phrase: Phrase, names: tuple[str, ...]) -> list[lg.Question]:
    return _alike(phrase, names, "distinct")


@rule
def different(phrase: Phrase, names: tuple[str, ...]) -> list[lg.Question]:
    hows = ["distinct"] if quantifier_of(phrase) == "all" else ["distinct", "varied"]
    return _alike(phrase, names, *hows)


@rule
def attributes_alike(query: lg.Query, how: str) -> list[lg.Question]:
    return (same if how == "same" else different)(query.group, query.attributes)


@rule
def attribute_like(query: lg.Query, how: str, other: Phrase, name: str = "") -> list[lg.Question]:
    inners = related(how, other, query.attributes) if name in ("", *query.attributes) else []
    return [question for inner in inners for question in holds(query.group, inner)]
