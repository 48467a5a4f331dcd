"""Rules for questions of what and which."""

from typing import Any

from generation.scenes.language import logic as lg
from generation.scenes.language import phrasing
from generation.scenes.language.logic import ANY, Group, Groups, Property, all_of, parts_of
from generation.scenes.language.rules.parts import (
    Bare,
    Further,
    Noun,
    Phrase,
    is_definite,
    is_point,
    pinned,
    quantifier_of,
    rule,
    sealed,
)
from generation.scenes.language.rules.phrases import definite, domain
from generation.scenes.language.rules.statements import choice_of, holds


def _contest(further: Further, groups: tuple[Groups, ...]) -> list[lg.Question]:
    """Which of the characters is further along the scale than the others."""
    if any(quantifier_of(g) != "the" for g in groups) or not is_point(further.anchor):
        return []
    options = []
    for group in groups:
        rivals = [other for other in groups if other is not group]
        beaten = (lg.Related(further.scale, other, anchor=further.anchor) for other in rivals)
        options.append((phrasing.named(group), lg.Holds(group, all_of(*beaten))))
    return [choice_of(*options)]


@rule
def choose_further(phrase: Phrase, further: Further) -> list[lg.Question]:
    lists = (g for g in definite(phrase) if isinstance(g, lg.Joined) and g.word == "or")
    return [question for joined in lists for question in _contest(further, joined.groups)]


@rule
def choose_further_after(*parts: Any) -> list[lg.Question]:
    return choose_further(parts[-1], parts[-2]) if _fits(parts[-1], *parts[:-2]) else []


@rule
def choose_subject(*parts: Any) -> list[lg.Question]:
    *noun, inner, phrase = parts
    if not (_fits(phrase, *noun) and isinstance(phrase, lg.Joined) and phrase.word == "or"):
        return []
    if isinstance(inner, lg.Most):
        return (
            _contest(Further(inner.scale, inner.anchor), phrase.groups) if inner.rank == 1 else []
        )
    if isinstance(inner, lg.Area) and inner.is_vague:
        return _contest(Further(inner.sides[0]), phrase.groups)
    return holds(phrase, inner)


def _fits(phrase: Phrase, noun: Noun | None = None) -> bool:
    """Whether every option is what the question asks for, as in "Which circle ...?"."""
    asked = set(parts_of(noun.inner)) if noun else set()
    options = phrase.groups if isinstance(phrase, lg.Joined) else ()
    return all(isinstance(g, Group) and asked <= set(parts_of(g.inner)) for g in options)


@rule
def choose_nearer(anchor: Phrase, scale: str, first: Phrase, second: Phrase) -> list[lg.Question]:
    if not (isinstance(anchor, Group) and isinstance(first, Group) and isinstance(second, Group)):
        return []
    return _contest(Further(scale, anchor), (first, second))


@rule
def nearer_than(anchor: Phrase, scale: str, first: Phrase, second: Phrase) -> list[lg.Question]:
    contests = choose_nearer(anchor, scale, first, second)
    return [each.options[0][1] for each in contests if isinstance(each, lg.Choice)]


@rule
def query(names: tuple[str, ...], phrase: Phrase) -> list[lg.Query]:
    return [lg.Query(names, group) for group in definite(phrase) if is_definite(group)]


@rule
def query_after(phrase: Phrase, names: tuple[str, ...]) -> list[lg.Query]:
    return query(names, phrase)


@rule
def query_that(noun: Noun, names: tuple[str, ...]) -> list[lg.Query]:
    return query(names, Bare(noun))


@rule
def query_all(names: tuple[str, ...]) -> lg.Query:
    return lg.Query(names, Group("those"))


@rule
def query_every(name: str) -> lg.Query:
    return lg.Query((name,), Group("all"))


@rule
def query_where(name: str, inner: Property) -> list[lg.Query]:
    return query_all_where(name, pinned(inner))


@rule
def query_all_where(name: str, inner: Property) -> list[lg.Query]:
    """A shape "above the fork" is a character, and `which` reads that."""
    inners = [] if name == "shape" else sealed(inner)
    return [
        lg.Query((name,), Group("the" if isinstance(i, lg.Most) else "those", i)) for i in inners
    ]


@rule
def which(*parts: Any) -> list[lg.Question]:
    noun, said = parts if len(parts) > 1 else (Noun(ANY, is_plural=False), parts[0])
    if isinstance(said, lg.Only):
        return [lg.Which(lg.Related("is", Group("the", all_of(noun.inner, said.inner))))]
    inner = all_of(noun.inner, said if noun.is_plural else pinned(said))
    if isinstance(said, lg.Area) and len(said.sides) > 1 and not noun.is_plural:
        return [
            lg.Which(lg.Related("is", Group("the", inner)))
        ]  # a corner, by whichever reach fits
    return [lg.Which(each) for each in sealed(inner, noun.is_plural)]


@rule
def which_that(*parts: Any) -> list[lg.Question]:
    *noun, place, inner = parts
    return which(*noun, all_of(place, inner))


@rule
def which_of(phrase: Phrase, said: Property) -> list[lg.Question]:
    return [q for among in domain(phrase) for q in which(Noun(among, is_plural=False), said)]


@rule
def which_there(noun: Noun | None = None) -> list[lg.Question]:
    return which(noun or Noun(ANY, is_plural=True), ANY)


@rule
def which_further(noun: Noun, further: Further) -> list[lg.Question]:
    is_sound = is_point(further.anchor)
    return which(noun, lg.Most(further.scale, anchor=further.anchor)) if is_sound else []


@rule
def which_of_further(phrase: Phrase, further: Further) -> list[lg.Question]:
    return [q for among in domain(phrase) for q in which_further(Noun(among, False), further)]
