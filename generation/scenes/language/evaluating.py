"""Runs a question's tree on one scene. `executor` runs the networks' programs on thousands."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations

from generation.ink.errors import InputError
from generation.scenes.executor import LEVEL
from generation.scenes.language import logic as lg
from generation.scenes.language import phrasing
from generation.scenes.scene import Character, Scene, span_of
from generation.scenes.world import ATTRIBUTES, SIDE

Members = frozenset[int]  # indices into the scene's characters

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "exactly": operator.eq,
    "at least": operator.ge,
    "at most": operator.le,
    "more than": operator.gt,
    "fewer than": operator.lt,
    "other than": operator.ne,
    "twice": lambda count, other: count == 2 * other,
    "even": lambda count, _: count % 2 == 0,
    "odd": lambda count, _: count % 2 == 1,
}
TOO_CLOSE = "That is too close to call: it turns on a tie, or on two places that are nearly level."


class NoAnswerError(InputError):
    """The question was understood, and has no one answer in this scene."""


class NoReferentError(NoAnswerError):
    """It speaks of characters that the scene does not have, or has too many of."""

    def __init__(self, message: str, group: lg.Groups | None = None) -> None:
        super().__init__(message)
        self.group = group


def answer(question: lg.Question, scene: Scene) -> str:
    """The answer, if it stays the same however the nearly level characters are ordered."""
    outcomes: list[str | NoAnswerError] = []
    for slack in (0, LEVEL, -LEVEL - 1):
        try:
            outcomes.append(_Evaluator(scene.characters, slack).answer(question))
        except NoAnswerError as error:
            outcomes.append(error)
    exact = outcomes[0]
    if isinstance(exact, NoAnswerError) and not any(isinstance(o, str) for o in outcomes):
        raise exact
    if isinstance(exact, NoAnswerError) or len(set(outcomes)) > 1:
        raise NoAnswerError(TOO_CLOSE)
    return exact


class _Evaluator:
    """One character is further along a scale than another if it leads by over `slack` px."""

    def __init__(self, characters: Sequence[Character], slack: int) -> None:
        self.characters, self.slack = characters, slack
        self.everything = frozenset(range(len(characters)))
        self.members = cache(self._members)

    def answer(self, question: lg.Question) -> str:
        match question:
            case lg.Holds() | lg.Compare() | lg.Alike() | lg.Leads() | lg.Both():
                return "yes" if self._is_true(question) else "no"
            case lg.Count() | lg.Kinds():
                return str(self._amount(question))
            case lg.Surplus(larger, smaller):
                if (surplus := self._amount(larger) - self._amount(smaller)) < 0:
                    raise NoAnswerError(f"There are fewer {phrasing.plural(larger.inner)}.")
                return str(surplus)
            case lg.Query(attributes, group):
                values = (" ".join(self._values(n, attributes)) for n in self._listed(group))
                return phrasing.listed(dict.fromkeys(values))
            case lg.Which(inner):
                found = (f"the {self.characters[n]}" for n in self._across(self.members(inner)))
                return phrasing.listed(found) or "nothing"
            case lg.Frequent(how, attribute):
                return self._frequent(how, attribute)
            case lg.Choice(options):
                true = [name for name, statement in options if self._is_true(statement)]
                return phrasing.listed(true) or ("neither" if len(options) == 2 else "none")

    def _is_true(self, statement: lg.Statement) -> bool:
        match statement:
            case lg.Holds(group, inner):
                return self._quantified(group, self.members(inner))
            case lg.Compare(comparison, first, second):
                return COMPARISONS[comparison](self._amount(first), self._amount(second))
            case lg.Both(one, other):
                return self._is_true(one) & self._is_true(other)
            case lg.Leads(value, comparison):
                counts = self._tally(lg.ATTRIBUTE_OF[value])
                own = counts.pop(value, 0)
                return all(COMPARISONS[comparison](own, count) for count in counts.values())
            case lg.Alike(lg.Group("at least", inner, number), attributes, how):
                sets = combinations(self.members(inner), int(number))
                return any(self._are(how, each, attributes) for each in sets)
            case lg.Alike(group, attributes, how):
                if len(found := self._listed(group)) < 2:
                    raise NoReferentError("There is only one such character, so none to compare.")
                return self._are(how, found, attributes)

    def _are(self, how: str, found: Sequence[int], attributes: tuple[str, ...]) -> bool:
        if how == "same":
            return len({self._values(n, attributes) for n in found}) == 1
        fewest = len(found) if how == "distinct" else 2
        return all(len({self._values(n, (name,)) for n in found}) >= fewest for name in attributes)

    def _amount(self, amount: lg.Count | lg.Kinds | int) -> int:
        match amount:
            case lg.Count(inner):
                return len(self.members(inner))
            case lg.Kinds(attribute, group):
                return len({self._values(n, (attribute,)) for n in self._listed(group)})
        return amount

    def _tally(self, attribute: str) -> Counter[str]:
        return Counter(getattr(character, attribute) for character in self.characters)

    def _frequent(self, how: str, attribute: str) -> str:
        counts = self._tally(attribute)
        if how == "repeated":
            return phrasing.listed(v for v, count in counts.items() if count > 1) or "none"
        if how == "missing":
            return phrasing.listed(v for v in ATTRIBUTES[attribute] if v not in counts) or "none"
        extreme = (max if how == "commonest" else min)(counts.values())
        found = [value for value, count in counts.items() if count == extreme]
        return phrasing.listed(found) + " (a tie)" * (len(found) > 1)

    def _members(self, inner: lg.Property, subject: int | None = None) -> Members:
        """The characters that have the property. `subject` is the one being related to them."""
        match inner:
            case lg.Has(value):
                attribute = (lg.ATTRIBUTE_OF[value],)
                return self._where(lambda n: self._values(n, attribute) == (value,))
            case lg.Not(negated):
                return self.everything - self.members(negated, subject)
            case lg.All(parts):
                return self.everything.intersection(*(self.members(p, subject) for p in parts))
            case lg.Either(parts):
                return frozenset().union(*(self.members(part, subject) for part in parts))
            case lg.Related():
                return self._where(lambda n: self._is_related(n, inner))
            case lg.Area(sides, reach):
                return self._where(lambda n: all(self._is_within(n, s, reach) for s in sides))
            case lg.Most():
                return self._ranked(inner, subject)
            case lg.Only(alone):
                return found if len(found := self.members(alone, subject)) == 1 else frozenset()
            case lg.Other():
                if subject is None:
                    raise NoReferentError("It is not clear what “other” or “else” leaves out.")
                return self.everything - {subject}

    def _is_related(self, one: int, related: lg.Related) -> bool:
        if related.relation == "among":
            return one in self._listed(related.group)
        partners = self._where(lambda other: self._relates(one, other, related))
        if related.relation in lg.REFLEXIVE:
            return self._quantified(related.group, partners, one)
        if related.group == lg.Group("all"):  # "above everything" is above everything else
            return partners | {one} == self.everything
        return self._quantified(related.group, partners - {one}, one)

    def _relates(self, one: int, other: int, related: lg.Related) -> bool:
        match related.relation:
            case "same" | "alike":
                return self._are("same", (one, other), related.attributes)
            case "different":
                return self._are("distinct", (one, other), related.attributes)
            case "is" | "other":
                return (one == other) == (related.relation == "is")
            case "touching":  # a Scene refuses characters that touch
                return False
            case scale:
                slack = 0 if scale in lg.SIZE_SCALES else self.slack
                return self._lead(one, other, scale, related.anchor) > slack

    def _ranked(self, most: lg.Most, subject: int | None) -> Members:
        among = self.members(most.among or lg.ANY, subject)
        if isinstance(most.anchor, lg.Group):
            among -= self._referents(most.anchor)
        slack = 0 if most.allows_ties else self.slack

        def rank(one: int) -> int:
            return 1 + sum(
                self._lead(n, one, most.scale, most.anchor) > slack for n in among - {one}
            )

        return frozenset(one for one in among if rank(one) == most.rank)

    def _lead(self, one: int, other: int, scale: str, anchor: lg.Anchor | None) -> float:
        return self._measure(one, scale, anchor) - self._measure(other, scale, anchor)

    def _measure(self, one: int, scale: str, anchor: lg.Anchor | None = None) -> float:
        """How far along the scale the character is, in px."""
        character = self.characters[one]
        sign = -1 if scale in ("left", "above", "smaller", "closer") else 1
        if anchor:
            return sign * math.dist((character.x, character.y), self._place(anchor))
        if scale in lg.SIZE_SCALES:
            return sign * span_of(character.size)
        return sign * ((character.x if scale in ("left", "right") else character.y) - SIDE / 2)

    def _is_within(self, one: int, side: str, reach: float) -> bool:
        return self._measure(one, side) - SIDE * (1 / 2 - reach) > self.slack

    def _place(self, anchor: lg.Anchor) -> tuple[float, float]:
        if isinstance(anchor, lg.Point):
            x, y = (SIDE * (side in anchor.sides) for side in ("right", "below"))
            return (x, y) if anchor.sides else (SIDE / 2, SIDE / 2)
        (one,) = self._referents(anchor)
        return self.characters[one].x, self.characters[one].y

    def _quantified(self, group: lg.Groups, fitting: Members, subject: int | None = None) -> bool:
        """Whether enough of the group are among `fitting`."""
        if isinstance(group, lg.Joined):
            each = [self._quantified(part, fitting, subject) for part in group.groups]
            return all(each) if group.word == "and" else any(each) != (group.word == "neither")
        found = self._referents(group, subject)
        count = len(found & fitting)
        match group.quantifier:
            case "the" | "those" | "all":
                return count == len(found)
            case "some" | "no":
                return (count > 0) == (group.quantifier == "some")
            case comparison:
                number = len(found) / 2 if group.number == lg.HALF else group.number
                return COMPARISONS[comparison](count, number)

    def _referents(self, group: lg.Group, subject: int | None = None) -> Members:
        if group == lg.IT:
            raise NoReferentError("It is not clear what “it” stands for.")
        found = self.members(group.inner, subject)
        if lg.is_existential(group):
            return found
        wanted = 1 if group.quantifier == "the" else int(group.number)
        if not found:
            raise NoReferentError(f"There is no {phrasing.singular(group.inner)} here.", group)
        if wanted and len(found) != wanted:
            fit = f"{len(found)} characters fit" if len(found) > 1 else "1 character fits"
            raise NoReferentError(f"It says “{phrasing.named(group)}”, but {fit}.", group)
        return found

    def _listed(self, group: lg.Groups) -> list[int]:
        if isinstance(group, lg.Joined):
            return list(dict.fromkeys(n for part in group.groups for n in self._listed(part)))
        return self._across(self._referents(group))

    def _across(self, found: Iterable[int]) -> list[int]:
        return sorted(found, key=lambda n: self.characters[n].x)

    def _where(self, holds: Callable[[int], bool]) -> Members:
        return frozenset(filter(holds, self.everything))

    def _values(self, one: int, attributes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(getattr(self.characters[one], name) for name in attributes)
