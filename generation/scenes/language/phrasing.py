"""A question's tree in plain words, for people. `wording` has the words that the networks read."""

from collections.abc import Iterable
from itertools import chain, count
from string import ascii_uppercase

from generation.scenes.language import logic as lg
from generation.scenes.programs import RELATIONS
from generation.scenes.world import ATTRIBUTES

_RELATIONS = {
    "left": "to the left of",
    "right": "to the right of",
    "above": "above",
    "below": "below",
    "larger": "larger than",
    "smaller": "smaller than",
    "closer": "closer to {anchor} than",
    "farther": "farther from {anchor} than",
    "same": "the same {attributes} as",
    "alike": "the same {attributes} as",
    "different": "a different {attributes} from",
    "touching": "touching",
    "is": "",
    "other": "other than",
    "among": "among",
}
_SUPERLATIVES = {
    "left": "leftmost",
    "right": "rightmost",
    "above": "highest",
    "below": "lowest",
    "larger": "largest",
    "smaller": "smallest",
    "closer": "closest",
    "farther": "farthest",
}
_SIDES = {"left": "left", "right": "right", "above": "top", "below": "bottom"}
_RANKS = ("", "second ", "third ", "fourth ", "fifth ", "sixth ")
_COUNTS_COMPARED = {
    "more than": "more {} than",
    "fewer than": "fewer {} than",
    "exactly": "exactly as many {} as",
    "at least": "at least as many {} as",
    "at most": "at most as many {} as",
    "twice": "twice as many {} as",
}
_ALIKE = {
    "same": "the same {}",
    "distinct": "all different in {}",
    "varied": "not all of the same {}",
}
_FREQUENT = {
    "commonest": "Which {} is the most common",
    "rarest": "Which {} is the least common of those here",
    "repeated": "Which {}s occur more than once",
    "missing": "Which {}s are missing",
}


def sentence(question: lg.Question) -> str:
    """One sentence, in which each "that" belongs to the noun just before it."""
    return _Speaker(names_steps=False).say(question)


def in_steps(question: lg.Question) -> list[str]:
    """Sentences that give letters to the characters on the way, and then the question."""
    speaker = _Speaker(names_steps=True)
    last = speaker.say(question)
    return [*(f"{letter} is {words}." for words, letter in speaker.letters.items()), last]


def singular(inner: lg.Property) -> str:
    return _Speaker(names_steps=False).noun(inner, is_plural=False)


def plural(inner: lg.Property) -> str:
    return _Speaker(names_steps=False).noun(inner, is_plural=True)


def named(group: lg.Groups) -> str:
    return _Speaker(names_steps=False).group(group)


def predicate(inner: lg.Property) -> str:
    return _Speaker(names_steps=False).predicate(inner, is_plural=False)


def listed(names: Iterable[str], word: str = "and") -> str:
    """As in "red, green and blue"."""
    *first, last = list(names) or [""]
    return f"{', '.join(first)} {word} {last}" if first else last


class _Speaker:
    def __init__(self, names_steps: bool) -> None:
        self.names_steps = names_steps
        self.letters: dict[str, str] = {}
        self.unused = chain(ascii_uppercase, map(str, count(1)))

    def say(self, question: lg.Question) -> str:
        text = " ".join(self._asked(question).split())
        return f"{text[0].upper()}{text[1:]}?"

    def _asked(self, question: lg.Question) -> str:
        match question:
            case lg.Holds(group, inner):
                is_plural = _is_plural(group)
                if inner == lg.ANY:
                    return f"{_be(is_plural)} there {self.group(group)}"
                return f"{_be(is_plural)} {self.step(group)} {self.predicate(inner, is_plural)}"
            case lg.Compare():
                return self._compared(question)
            case lg.Alike(group, attributes, how):
                return f"are {self.step(group)} {_ALIKE[how].format(_attributes(attributes))}"
            case lg.Leads(value, comparison):
                how = _COUNTS_COMPARED[comparison].format(self.noun(lg.Has(value), is_plural=True))
                return f"are there {how} any other {_attributes([lg.ATTRIBUTE_OF[value]])}"
            case lg.Both(first, second):
                return f"{self._asked(first)}, and {self._asked(second)}"
            case lg.Count(inner):
                head, rest = _split(inner)
                said = self._clauses(rest, is_plural=True) or "there"
                return f"how many {_other(inner)}{self.noun(head, is_plural=True)} are {said}"
            case lg.Kinds(attribute, group):
                return f"how many different {_attributes([attribute])}s do {self.group(group)} have"
            case lg.Surplus(larger, smaller):
                more, fewer = (self.noun(each.inner, True) for each in (larger, smaller))
                return f"how many more {more} are there than {fewer}"
            case lg.Query(attributes, group):
                return (
                    f"what {_attributes(attributes)} {_be(_is_plural(group))} {self.group(group)}"
                )
            case lg.Which(lg.Related("is", group)):
                return f"which is {self.group(group)}"
            case lg.Which(lg.Most() as inner):
                return f"which is {self.predicate(inner, is_plural=False)}"
            case lg.Which(inner):
                head, rest = _split(inner)
                head, rest = (head, rest) if rest or head == lg.ANY else (lg.ANY, [head])
                return f"which {self.noun(head, True)} are {self._clauses(rest, True) or 'there'}"
            case lg.Frequent(how, attribute):
                return _FREQUENT[how].format(_attributes([attribute]))
            case lg.Choice(options):
                return ", or ".join(self._asked(statement) for _, statement in options)

    def _compared(self, question: lg.Compare) -> str:
        comparison, first, second = question.comparison, question.first, question.second
        words = _COUNTS_COMPARED.get(comparison)
        if words and isinstance(first, lg.Count) and isinstance(second, lg.Count):
            one, other = (_other(n.inner) + self.noun(n.inner, True) for n in (first, second))
            there = "there are" if _split(second.inner)[1] else ""
            return f"are there {words.format(one)} {there} {other}"
        other = "" if comparison in ("even", "odd") else self._amount(second)
        return f"is {self._amount(first)} {comparison} {other}"

    def _amount(self, amount: lg.Count | lg.Kinds | int) -> str:
        match amount:
            case lg.Count(inner):
                return f"the number of {self.noun(inner, is_plural=True)}"
            case lg.Kinds(attribute, group):
                among = "" if group == lg.Group("those") else f" among {self.group(group)}"
                return f"the number of different {_attributes([attribute])}s{among}"
        return str(amount)

    def step(self, group: lg.Groups | lg.Point) -> str:
        """The group or, where it is one character that takes a clause to find, its letter."""
        if isinstance(group, lg.Point):
            return f"the {_sides(group.sides)} corner" if group.sides else "the centre"
        if isinstance(group, lg.Joined):
            opening = group.word if group.word in ("either", "neither") else ""
            word = {"either": "or", "neither": "nor"}.get(group.word, group.word)
            return f"{opening} {listed(map(self.step, group.groups), word)}".strip()
        words = self.group(group)
        if not (self.names_steps and group.quantifier == "the" and _split(group.inner)[1]):
            return words
        if words not in self.letters:
            self.letters[words] = next(self.unused)
        return self.letters[words]

    def group(self, group: lg.Groups) -> str:
        if isinstance(group, lg.Joined):
            return self.step(group)
        if group == lg.IT:
            return "it"
        noun, number = self.noun(group.inner, _is_plural(group)), f"{group.number:g}"
        match group.quantifier:
            case "the":
                return f"the {noun}"
            case "all" if group.number:
                return f"both {noun}" if group.number == 2 else f"all {number} {noun}"
            case "those" | "all":
                opening = "the" if group.quantifier == "those" else "all the"
                return f"{opening} {number} {noun}" if group.number else f"{opening} {noun}"
            case "some":
                return _indefinite(_other(group.inner) + noun)
            case "no":
                return f"no {noun}"
            case "even" | "odd":
                return f"an {group.quantifier} number of {noun}"
            case comparison:
                number = "half of the" if group.number == lg.HALF else number
                return f"{comparison} {number} {_other(group.inner)}{noun}"

    def noun(self, inner: lg.Property, is_plural: bool) -> str:
        """As in "red circles that are above the fork"."""
        if isinstance(inner, lg.Most):
            among = self.noun(inner.among or lg.ANY, is_plural)
            superlative = _RANKS[inner.rank - 1] + _SUPERLATIVES[inner.scale]
            if inner.anchor:
                word = "to" if inner.scale == "closer" else "from"
                return f"{among} {superlative} {word} {self.step(inner.anchor)}"
            return f"{superlative} {among}"
        head, rest = _split(inner)
        values = {
            lg.ATTRIBUTE_OF[p.value]: p.value for p in lg.parts_of(head) if isinstance(p, lg.Has)
        }
        name = values.get("shape", "thing")
        words = [
            "other" * (lg.Other() in lg.parts_of(head)),
            values.get("size"),
            values.get("color"),
            name + ("es" if name.endswith("s") else "s") * is_plural,
        ]
        if rest:
            is_place = isinstance(rest[0], lg.Related) and rest[0].relation in RELATIONS
            is_short = self.names_steps and is_place and len(rest) == 1
            words += [f"that {_be(is_plural)}" * (not is_short), self._clauses(rest, is_plural)]
        return " ".join(filter(None, words))

    def _clauses(self, parts: Iterable[lg.Property], is_plural: bool) -> str:
        return " and ".join(self.predicate(part, is_plural) for part in parts)

    def predicate(self, inner: lg.Property, is_plural: bool) -> str:
        """What follows "is" or "are"."""
        match inner:
            case lg.Has(value) if lg.ATTRIBUTE_OF[value] != "shape":
                return value
            case lg.Not(lg.Either(parts)):
                return "neither " + " nor ".join(self.predicate(p, is_plural) for p in parts)
            case lg.Not(lg.All(parts)):
                return f"not both {self._clauses(parts, is_plural)}"
            case lg.Not(negated):
                return f"not {self.predicate(negated, is_plural)}"
            case lg.All(parts) if parts and not _names_shape(inner):
                return self._clauses(parts, is_plural)
            case lg.Either(parts):
                return "either " + listed((self.predicate(p, is_plural) for p in parts), "or")
            case lg.Related(relation, group, attributes, anchor):
                slots = {
                    "attributes": _attributes(attributes),
                    "anchor": anchor and self.step(anchor),
                }
                return f"{_RELATIONS[relation].format(**slots)} {self.step(group)}".strip()
            case lg.Area(sides, reach):
                part = (
                    "half" if len(sides) == 1 else "quarter" if reach == 1 / 2 else "outer corner"
                )
                return f"in the {_sides(sides)} {part}"
            case lg.Most():
                return f"the {self.noun(inner, is_plural)}"
            case lg.Only(alone):
                return f"the only {self.noun(alone, is_plural)}"
        noun = self.noun(inner, is_plural)
        return noun if is_plural else _indefinite(noun)


def _split(inner: lg.Property) -> tuple[lg.Property, list[lg.Property]]:
    """What a noun and its adjectives can say, and the rest."""
    if isinstance(inner, lg.Most) and not (inner.anchor or _split(inner.among or lg.ANY)[1]):
        return inner, []
    head: dict[str, lg.Property] = {}
    for part in lg.parts_of(inner):
        if isinstance(part, lg.Has | lg.Other):
            head.setdefault(lg.ATTRIBUTE_OF[part.value] if isinstance(part, lg.Has) else "", part)
    rest = [part for part in lg.parts_of(inner) if part not in head.values()]
    return lg.All(tuple(head.values())), rest


def _names_shape(inner: lg.Property) -> bool:
    return any(lg.Has(shape) in lg.parts_of(inner) for shape in ATTRIBUTES["shape"])


def _other(inner: lg.Property) -> str:
    """A reminder that "the same colour as the cross" leaves the cross out."""
    is_same = any(isinstance(p, lg.Related) and p.relation == "same" for p in lg.parts_of(inner))
    return "other " if is_same and lg.anchor_of(inner) else ""


def _is_plural(group: lg.Groups) -> bool:
    if isinstance(group, lg.Joined):
        return group.word == "and" or _is_plural(group.groups[0])
    return group.quantifier not in ("the", "some", "it") and group.number != 1


def _sides(sides: Iterable[str]) -> str:
    return " ".join(_SIDES[side] for side in sides)


def _be(is_plural: bool) -> str:
    return "are" if is_plural else "is"


def _indefinite(noun: str) -> str:
    return f"an{noun}" if noun.startswith("other") else f"a {noun}"


def _attributes(names: Iterable[str]) -> str:
    return listed(name.replace("color", "colour") for name in names)
