"""What the rules pass to each other, and the steps that several of them take."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from generation.scenes.language import logic as lg
from generation.scenes.language.logic import Group, Groups, Property, all_of, parts_of

RULES: dict[str, Callable[..., Any]] = {}


@dataclass(frozen=True)
class Noun:
    inner: Property
    is_plural: bool
    has_noun: bool = True  # "more red than blue circles" leaves one out


@dataclass(frozen=True)
class Bare:
    """A noun with no determiner. What it means depends on where it stands."""

    noun: Noun


@dataclass(frozen=True)
class Further:
    """A comparative with no "than"."""

    scale: str
    anchor: lg.Anchor | None = None


Phrase = Groups | Bare


def rule(function: Callable[..., Any]) -> Callable[..., Any]:
    RULES[function.__name__] = function
    return function


def attribute_of(inner: Property) -> str:
    """The attribute that a value, or a union of values, is of."""
    if isinstance(inner, lg.Either) and len(names := set(map(attribute_of, inner.parts))) == 1:
        return names.pop()
    return lg.ATTRIBUTE_OF[inner.value] if isinstance(inner, lg.Has) else ""


def clash(first: Property, second: Property) -> bool:
    """Whether they give one attribute twice, as in "red and blue"."""
    named = set(map(attribute_of, parts_of(first))) - {""}
    return bool(named & set(map(attribute_of, parts_of(second))))


def union(word: str, *parts: Property) -> lg.Either:
    nested = (p.parts if isinstance(p, lg.Either) and p.word == word else (p,) for p in parts)
    return lg.Either(tuple(part for each in nested for part in each), word)


def resolved(inner: Property, earlier: Property) -> Property:
    """With "it" as the character that the earlier words relate to."""
    anchor = lg.anchor_of(earlier)
    return all_of(
        *(
            replace(p, group=anchor)
            if isinstance(p, lg.Related) and p.group == lg.IT and anchor
            else p
            for p in parts_of(inner)
        )
    )


def sealed(inner: Property, is_plural: bool = False) -> list[Property]:
    """With a superlative ranking all that the rest of its phrase describes."""
    found = [p for p in parts_of(inner) if isinstance(p, lg.Most) and p.among is None]
    if not found:
        return [inner]
    most = found[0]
    if len(found) > 1 or (is_plural and (most.scale not in lg.SIZE_SCALES or most.rank > 1)):
        return []
    among = all_of(*(part for part in parts_of(inner) if part != most))
    return [replace(most, among=among, allows_ties=is_plural)]


def pinned(inner: Property) -> Property:
    """Of one character, "on the left" means the leftmost."""
    return all_of(
        *(
            lg.Most(p.sides[0]) if isinstance(p, lg.Area) and p.is_vague else p
            for p in parts_of(inner)
        )
    )


def alternatives(inner: Property, word: str) -> list[Property]:
    """Gives "large circles and crosses" as large circles, and large crosses."""
    for part in parts_of(inner):
        if isinstance(part, lg.Either) and part.word == word:
            rest = [each for each in parts_of(inner) if each != part]
            return [all_of(each, *rest) for each in part.parts]
    return []


def quantifier_of(group: Phrase) -> str:
    return group.quantifier if isinstance(group, Group) else ""


def is_point(anchor: lg.Anchor | None) -> bool:
    return not isinstance(anchor, Group | lg.Joined) or quantifier_of(anchor) == "the"


def is_definite(group: Groups) -> bool:
    if isinstance(group, lg.Joined):
        return group.word == "and" and all(map(is_definite, group.groups))
    return group.quantifier in ("the", *lg.UNIVERSAL)


def shapes_of(inner: Property) -> set[Property]:
    return {part for part in parts_of(inner) if attribute_of(part) == "shape"}


def head_of(inner: Property) -> list[Property]:
    return [part for part in parts_of(inner) if attribute_of(part)]
