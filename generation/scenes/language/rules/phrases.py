"""Rules for nouns, and for the groups of characters that they name."""

from dataclasses import replace

from generation.scenes.language import logic as lg
from generation.scenes.language.logic import ANY, Group, Groups, Property, all_of, parts_of
from generation.scenes.language.rules.parts import (
    RULES,
    Bare,
    Noun,
    Phrase,
    alternatives,
    clash,
    is_definite,
    pinned,
    quantifier_of,
    rule,
    sealed,
    shapes_of,
    union,
)
from generation.scenes.language.rules.words import DETERMINERS


@rule
def noun(word: str, ending: str = "") -> Noun:
    return Noun(lg.Has(word) if word in lg.ATTRIBUTE_OF else ANY, bool(ending))


@rule
def adjectives(first: Property, rest: Noun | None = None) -> list[Noun]:
    return describe(first, rest or Noun(ANY, is_plural=True, has_noun=False))


@rule
def describe(adjective: Property, noun: Noun) -> list[Noun]:
    inner = all_of(adjective, noun.inner)
    return [] if clash(adjective, noun.inner) else [replace(noun, inner=inner)]


@rule
def modify(noun: Noun, inner: Property) -> Noun:
    return replace(noun, inner=all_of(noun.inner, inner))


@rule
def one_that(noun: Noun, inner: Property) -> list[Noun]:
    return [] if noun.is_plural else [modify(noun, inner)]


@rule
def several_that(noun: Noun, inner: Property) -> list[Noun]:
    return [modify(noun, inner)] if noun.is_plural else []


@rule
def join_nouns(first: Noun, word: str, second: Noun) -> list[Noun]:
    pairs = ((a, b) for a in sealed(first.inner) for b in sealed(second.inner))
    return [Noun(union(word, *pair), first.is_plural or second.is_plural) for pair in pairs]


def definite(phrase: Phrase) -> list[Groups]:
    """Outside "is there", a noun alone is as good as one with "the"."""
    return the(phrase.noun) if isinstance(phrase, Bare) else [phrase]


def domain(phrase: Phrase) -> list[Property]:
    """The characters that follow "of", as in "the largest of the circles"."""
    return [
        _being(group) if isinstance(group, Group) else union("either", *map(_being, group.groups))
        for group in definite(phrase)
        if is_definite(group) and quantifier_of(group) != "the"
    ]


def _being(group: Groups) -> Property:
    if isinstance(group, Group) and group.quantifier in lg.UNIVERSAL:
        return lg.Related("among", group) if group.number else group.inner
    return lg.Related("is", group)


def _excepts_in_vain(inner: Property) -> bool:
    """In "above the wedge, besides the cross", it is not from wedges that the cross is left out."""
    for part in parts_of(inner):
        match part:
            case lg.Related("other", Group(_, excepted)) | lg.Not(excepted) if shapes_of(excepted):
                return bool(shapes_of(inner)) and shapes_of(inner) != shapes_of(excepted)
    return False


def grouped(like: Group, noun: Noun) -> list[Groups]:
    """With "the" or "a", a list of nouns is a list of groups."""
    is_one = like.quantifier == "the"
    for word in ("and", "or") if is_one else ("and",) if like.quantifier == "some" else ():
        if each := alternatives(noun.inner, word):
            found = [grouped(like, replace(noun, inner=inner)) for inner in each]
            return [lg.Joined(word, tuple(g[0] for g in found))] if all(found) else []
    if is_one and _excepts_in_vain(noun.inner):
        return []
    inners = sealed(pinned(noun.inner) if is_one else noun.inner, noun.is_plural)
    return [replace(like, inner=inner) for inner in inners]


@rule
def the(noun: Noun) -> list[Groups]:
    return grouped(Group("those" if noun.is_plural else "the"), noun)


@rule
def the_number(number: str, noun: Noun) -> list[Groups]:
    return grouped(Group("those", number=int(number)), noun) if int(number) > 1 else []


@rule
def all_number(number: str, noun: Noun) -> list[Groups]:
    return grouped(Group("all", number=int(number)), noun) if int(number) > 1 else []


@rule
def determined(word: str, noun: Noun) -> list[Groups]:
    if word == "both" and not noun.is_plural:
        return []
    found = grouped(DETERMINERS[word], noun)
    is_list = word == "both" and alternatives(noun.inner, "and")  # "both circles and crosses"
    return grouped(Group("some"), noun) if is_list else found


@rule
def determined_of(word: str, noun: Noun) -> list[Groups]:
    """Unlike "a circle and cross", "any of the circles and crosses" is one of them."""
    inners = sealed(noun.inner, is_plural=True) if noun.is_plural and word != "a" else []
    return [replace(DETERMINERS[word], inner=inner) for inner in inners]


RULES["numbered"] = grouped


@rule
def join_groups(first: Groups, word: str, second: Groups) -> list[Groups]:
    if isinstance(second, lg.Joined) and second.word != word:
        return []
    if isinstance(first, Group) and first.quantifier == "all" and first.inner != ANY:
        last = parts_of(first.inner)[-1]
        if isinstance(last, lg.Related) and last.relation == "other":
            return []  # "everything except A and B" leaves out both
    return [
        lg.Joined(word, (first, *(second.groups if isinstance(second, lg.Joined) else [second])))
    ]


@rule
def either_group(first: Groups, second: Groups) -> list[Groups]:
    return [replace(joined, word="either") for joined in join_groups(first, "or", second)]


@rule
def neither_group(first: Groups, second: Groups) -> Groups:
    return lg.Joined("neither", (first, second))
