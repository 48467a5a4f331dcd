"""What each rule of the grammar means. A function is named for its rule, and takes its parts.

It returns a list where English allows several readings, and an empty one where it allows none.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from generation.scenes.language import logic as lg
from generation.scenes.language import phrasing
from generation.scenes.language.logic import ANY, Group, Groups, Property, all_of, parts_of

RULES: dict[str, Callable[..., Any]] = {}

_SCALES = {
    "left": "left leftof lefter leftmost",
    "right": "right rightof righter rightmost",
    "above": "above top higher highest",
    "below": "below bottom lower lowest",
    "larger": "larger largest",
    "smaller": "smaller smallest",
    "closer": "closer closest",
    "farther": "farther farthest",
}
_SCALE_OF = {word: scale for scale, words in _SCALES.items() for word in words.split()}
_RANKS = ("first", "second", "third", "fourth", "fifth", "sixth")
_ATTRIBUTES = {"size": "size", "colour": "color", "shape": "shape", "kind": "shape"}
_COMPARISONS = {
    **dict.fromkeys(("more", "larger", "higher", "above"), "more than"),
    **dict.fromkeys(("fewer", "smaller", "lower", "below"), "fewer than"),
    **dict.fromkeys(("exactly", "only", "same"), "exactly"),
    **dict.fromkeys(("least", "any"), "at least"),
    "most": "at most",
    "different": "other than",
    "twice": "twice",
}
_NEGATED = {"more than": "at most", "fewer than": "at least"}
_DETERMINERS = {
    **dict.fromkeys(("a", "any", "some", "either"), Group("some")),
    **dict.fromkeys(("no", "neither"), Group("no")),
    **dict.fromkeys(("all", "every"), Group("all")),
    "both": Group("all", number=2),
    "most": Group("more than", number=lg.HALF),
}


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
    anchor: Group | None = None


Phrase = Groups | Bare


def rule(function: Callable[..., Any]) -> Callable[..., Any]:
    RULES[function.__name__] = function
    return function


def _first_word(*words: str) -> str:
    return words[0]


def _scale(word: str) -> str:
    return _SCALE_OF[word]


RULES |= dict.fromkeys(("itself", "rival"), lambda part: part)
RULES |= dict.fromkeys(
    ("likeness", "frequency", "conjunction", "parity", "determiner"), _first_word
)
RULES |= dict.fromkeys(("direction", "scale", "size_scale", "utmost", "side"), _scale)
RULES |= dict.fromkeys(("distance", "distance_word"), _scale)
RULES |= {
    "value": lg.Has,
    "other": lg.Other,
    "it": lambda: lg.IT,
    "centre": lambda: lg.CENTRE,
    "bare": Bare,
    "comparative": Further,
    "side_adjective": lg.Most,
    "attribute": _ATTRIBUTES.get,
    "pronoun": _DETERMINERS.get,
    "rank": lambda word: _RANKS.index(word) + 1,
    "numeral": lambda word: lg.HALF if word == "half" else int(word),
    "tail": lambda word: "at least" if word == "more" else "at most",
    "half": lambda side: lg.Area((side,)),
    "vague_area": lambda side: lg.Area((side,), is_vague=True),
    "negate_shape": lambda shape: lg.Not(lg.Has(shape)),
    "frequent": lambda attribute, how: lg.Frequent(how, attribute),
    "frequent_before": lg.Frequent,
}


# Words


@rule
def attributes(*names: str) -> tuple[str, ...]:
    return tuple(name for name in ("size", "color", "shape") if name in names)


@rule
def kinds(*words: str) -> str:
    return next(_ATTRIBUTES[word] for word in words if word in _ATTRIBUTES)


@rule
def bound(*words: str) -> str:
    found = next(_COMPARISONS[word] for word in words if word in _COMPARISONS)
    return _NEGATED[found] if words[0] in ("no", "not") else found


RULES["comparison"] = bound


@rule
def comparer(*words: str) -> list[str]:
    return ["exactly", "at least"] if words == ("as", "many") else [bound(*words)]


@rule
def bare_number(number: float) -> list[Group]:
    """If there are three circles, some say that there are two, and some that there are not."""
    bounds = ("exactly", "at least") if number >= 1 else ("exactly",)
    return [Group(each, number=number) for each in bounds]


@rule
def bounded(comparison: str, number: float) -> Group:
    return Group(comparison, number=number)


@rule
def bounded_after(number: float, comparison: str) -> Group:
    return Group(comparison, number=number)


RULES["even_or_odd"] = Group


@rule
def corner(vertical: str, horizontal: str, part: str = "") -> list[lg.Area]:
    reaches = {"quarter": [1 / 2], "ninth": [1 / 3]}.get(part, [1 / 2, 1 / 3])
    return [lg.Area((_scale(vertical), _scale(horizontal)), reach) for reach in reaches]


# Properties


def _attribute_of(inner: Property) -> str:
    """The attribute that a value, or a union of values, is of."""
    if isinstance(inner, lg.Either) and len(names := set(map(_attribute_of, inner.parts))) == 1:
        return names.pop()
    return lg.ATTRIBUTE_OF[inner.value] if isinstance(inner, lg.Has) else ""


def _clash(first: Property, second: Property) -> bool:
    """Whether they give one attribute twice, as in "red and blue"."""
    named = set(map(_attribute_of, parts_of(first))) - {""}
    return bool(named & set(map(_attribute_of, parts_of(second))))


def _union(word: str, *parts: Property) -> lg.Either:
    nested = (p.parts if isinstance(p, lg.Either) and p.word == word else (p,) for p in parts)
    return lg.Either(tuple(part for each in nested for part in each), word)


def _resolved(inner: Property, earlier: Property) -> Property:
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


def _sealed(inner: Property, is_plural: bool = False) -> list[Property]:
    """With a superlative ranking all that the rest of its phrase describes."""
    found = [p for p in parts_of(inner) if isinstance(p, lg.Most) and p.among is None]
    if not found:
        return [inner]
    most = found[0]
    if len(found) > 1 or (is_plural and (most.scale not in lg.SIZE_SCALES or most.rank > 1)):
        return []
    among = all_of(*(part for part in parts_of(inner) if part != most))
    return [replace(most, among=among, allows_ties=is_plural)]


def _pinned(inner: Property) -> Property:
    """Of one character, "on the left" means the leftmost."""
    return all_of(
        *(
            lg.Most(p.sides[0]) if isinstance(p, lg.Area) and p.is_vague else p
            for p in parts_of(inner)
        )
    )


def _alternatives(inner: Property, word: str) -> list[Property]:
    """ "Large circles and crosses" as large circles, and large crosses."""
    for part in parts_of(inner):
        if isinstance(part, lg.Either) and part.word == word:
            rest = [each for each in parts_of(inner) if each != part]
            return [all_of(each, *rest) for each in part.parts]
    return []


@rule
def join(first: Property, word: str, second: Property) -> list[Property]:
    second = _resolved(second, first)
    if isinstance(first, lg.Either) and word == "and":
        return [] if _clash(first, second) else [all_of(first, second), *_regrouped(first, second)]
    if word == "and":
        return [] if _clash(first, second) else [all_of(first, second)]
    if isinstance(first, lg.Not) and not isinstance(second, lg.Not):
        return []  # "not red or blue" is neither
    found: list[Property] = [_union("or", first, second)]
    if isinstance(first, lg.All) and not any(_attribute_of(p) == "shape" for p in first.parts):
        found.append(all_of(*first.parts[:-1], _union("or", first.parts[-1], second)))
    return found


def _regrouped(first: lg.Either, second: Property) -> list[Property]:
    """ "A or B and C" may also be "A, or B and C"."""
    return [replace(first, parts=(*first.parts[:-1], all_of(first.parts[-1], second)))]


@rule
def join_values(first: Property, word: str, second: Property) -> Property:
    is_union = word == "or" or _clash(first, second)
    return _union(word, first, second) if is_union else all_of(first, second)


@rule
def either(inner: Property) -> list[Property]:
    return [replace(inner, word="either")] if isinstance(inner, lg.Either) else []


@rule
def neither(*parts: Property) -> list[Property]:
    return negate(_union("either", parts[0], *(_resolved(p, parts[0]) for p in parts[1:])))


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
    """ "Larger than any cross" may be larger than one of them, or than each."""
    groups = _definite(phrase)
    if relation in lg.SIZE_SCALES:
        groups += [replace(g, quantifier="all") for g in groups if _quantifier(g) == "some"]
    return [lg.Related(relation, group, names) for group in groups]


@rule
def related_twice(first: str, word: str, second: str, phrase: Phrase) -> list[Property]:
    pairs = ((lg.Related(first, g), lg.Related(second, g)) for g in _definite(phrase))
    return [all_of(*pair) if word == "and" else lg.Either(pair, word) for pair in pairs]


@rule
def not_related(relation: str, phrase: Phrase) -> list[Property]:
    return [each for inner in related(relation, phrase) for each in negate(inner)]


@rule
def similar(relation: str, names: tuple[str, ...], phrase: Phrase) -> list[Property]:
    return related(relation, phrase, names)


@rule
def touching(phrase: Phrase) -> list[Property]:
    return related("touching", phrase)


@rule
def as_large(size: str, phrase: Phrase) -> list[Property]:
    """The same size, or at least that."""
    beyond = "larger" if size == "large" else "smaller"
    same = [lg.Related("same", group, ("size",)) for group in _definite(phrase)]
    return [*same, *(lg.Either((each, lg.Related(beyond, each.group))) for each in same)]


@rule
def except_group(phrase: Phrase) -> list[Property]:
    match phrase:
        case Bare(Noun(inner, True)) | Group("some", inner):
            return [lg.Not(inner)]
    return [lg.Related("other", group) for group in _definite(phrase) if _is_definite(group)]


@rule
def nearer(scale: str, anchor: Group, other: Groups) -> list[Property]:
    return [lg.Related(scale, other, anchor=anchor)] if _is_point(anchor) else []


@rule
def extreme(*parts: Any) -> lg.Most:
    return lg.Most(parts[-1], rank=parts[0] if len(parts) > 1 else 1)


@rule
def nth(rank: int, side: str) -> lg.Most:
    return lg.Most(side, rank=rank)


@rule
def nearest(*parts: Any) -> list[lg.Most]:
    *ranked, anchor = parts
    return [replace(extreme(*ranked), anchor=anchor)] if _is_point(anchor) else []


@rule
def most_among(most: lg.Most, phrase: Phrase) -> list[Property]:
    return [replace(most, among=among) for among in _domain(phrase)]


@rule
def a_sort(noun: Noun) -> list[Property]:
    return _sealed(noun.inner)


@rule
def plural_sort(noun: Noun) -> list[Property]:
    return _sealed(noun.inner, is_plural=True) if noun.is_plural else []


@rule
def is_the(noun: Noun) -> list[Property]:
    found = [group for group in the(noun) if isinstance(group, Group)]
    return [
        g.inner if isinstance(g.inner, lg.Most) or noun.is_plural else lg.Related("is", g)
        for g in found
    ]


@rule
def is_only(noun: Noun) -> list[Property]:
    return [] if noun.is_plural else [lg.Only(inner) for inner in _sealed(noun.inner)]


# Nouns


@rule
def noun(word: str, ending: str = "") -> Noun:
    return Noun(lg.Has(word) if word in lg.ATTRIBUTE_OF else ANY, bool(ending))


@rule
def adjectives(first: Property, rest: Noun | None = None) -> list[Noun]:
    return describe(first, rest or Noun(ANY, is_plural=True, has_noun=False))


@rule
def describe(adjective: Property, noun: Noun) -> list[Noun]:
    inner = all_of(adjective, noun.inner)
    return [] if _clash(adjective, noun.inner) else [replace(noun, inner=inner)]


@rule
def modify(noun: Noun, inner: Property) -> Noun:
    return replace(noun, inner=all_of(noun.inner, inner))


@rule
def join_nouns(first: Noun, word: str, second: Noun) -> list[Noun]:
    pairs = ((a, b) for a in _sealed(first.inner) for b in _sealed(second.inner))
    return [Noun(_union(word, *pair), first.is_plural or second.is_plural) for pair in pairs]


@rule
def nearest_noun(*parts: Any) -> list[Noun]:
    *ranked, noun, anchor = parts
    return [modify(noun, most) for most in nearest(*ranked, anchor)]


@rule
def nth_noun(rank: int, noun: Noun, side: str) -> Noun:
    return modify(noun, nth(rank, side))


# Groups


def _quantifier(group: Phrase) -> str:
    return group.quantifier if isinstance(group, Group) else ""


def _is_point(group: Phrase) -> bool:
    return _quantifier(group) in ("the", "centre")


def _is_definite(group: Groups) -> bool:
    if isinstance(group, lg.Joined):
        return group.word == "and" and all(map(_is_definite, group.groups))
    return group.quantifier in ("the", *lg.UNIVERSAL)


def _definite(phrase: Phrase) -> list[Groups]:
    """Outside "is there", a noun alone is as good as one with "the"."""
    return the(phrase.noun) if isinstance(phrase, Bare) else [phrase]


def _domain(phrase: Phrase) -> list[Property]:
    """The characters that follow "of", as in "the largest of the circles"."""
    return [
        group.inner if isinstance(group, Group) else _union("either", *map(_being, group.groups))
        for group in _definite(phrase)
        if _is_definite(group) and _quantifier(group) != "the"
    ]


def _being(group: Groups) -> Property:
    is_several = isinstance(group, Group) and group.quantifier in lg.UNIVERSAL
    return group.inner if isinstance(group, Group) and is_several else lg.Related("is", group)


def _grouped(like: Group, noun: Noun) -> list[Groups]:
    """With "the" or "a", a list of nouns is a list of groups."""
    is_one = like.quantifier == "the"
    for word in ("and", "or") if is_one else ("and",) if like.quantifier == "some" else ():
        if each := _alternatives(noun.inner, word):
            found = [_grouped(like, replace(noun, inner=inner)) for inner in each]
            return [lg.Joined(word, tuple(g[0] for g in found))] if all(found) else []
    inners = _sealed(_pinned(noun.inner) if is_one else noun.inner, noun.is_plural)
    return [replace(like, inner=inner) for inner in inners]


@rule
def the(noun: Noun) -> list[Groups]:
    return _grouped(Group("those" if noun.is_plural else "the"), noun)


@rule
def the_number(number: str, noun: Noun) -> list[Groups]:
    return _grouped(Group("those", number=int(number)), noun) if int(number) > 1 else []


@rule
def determined(word: str, noun: Noun) -> list[Groups]:
    if word == "both" and not noun.is_plural:
        return []
    found = _grouped(_DETERMINERS[word], noun)
    is_list = word == "both" and _alternatives(noun.inner, "and")  # "both circles and crosses"
    return _grouped(Group("some"), noun) if is_list else found


@rule
def determined_of(word: str, noun: Noun) -> list[Groups]:
    """ "Any of the circles and crosses" is any one of them."""
    inners = _sealed(noun.inner, is_plural=True) if noun.is_plural and word != "a" else []
    return [replace(_DETERMINERS[word], inner=inner) for inner in inners]


RULES["numbered"] = _grouped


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


# Yes or no


def _is_existential(group: Groups) -> bool:
    if isinstance(group, lg.Joined):
        return all(map(_is_existential, group.groups))
    return lg.is_existential(group)


@rule
def exists(phrase: Phrase) -> list[lg.Question]:
    groups = _grouped(Group("some"), phrase.noun) if isinstance(phrase, Bare) else [phrase]
    return [lg.Holds(group) for group in groups if _is_existential(group)]


@rule
def exists_any(noun: Noun) -> list[lg.Question]:
    return exists(Bare(noun))


@rule
def exists_that(group: Groups, inner: Property) -> list[lg.Question]:
    return holds(group, inner) if _is_existential(group) else []


@rule
def only_these(noun: Noun) -> list[lg.Question]:
    """Not with a clause: "only circles above the fork" may limit the circles, or the place."""
    is_plain = all(map(_attribute_of, parts_of(noun.inner))) and noun.inner != ANY
    return [lg.Holds(Group("all"), noun.inner)] if is_plain else []


@rule
def has_beside(phrase: Phrase, group: Groups, relation: str) -> list[lg.Question]:
    anchors = [anchor for anchor in _definite(phrase) if _quantifier(anchor) == "the"]
    return [q for anchor in anchors for q in exists_that(group, lg.Related(relation, anchor))]


@rule
def holds_value(attribute: str, phrase: Phrase, inner: Property) -> list[lg.Question]:
    return holds(phrase, inner) if _attribute_of(inner) == attribute else []


@rule
def holds(phrase: Phrase, said: Property) -> list[lg.Question]:
    inners = _sealed(said)
    if isinstance(said, lg.Area) and said.is_vague and said.sides[0] in ("above", "below"):
        inners.append(lg.Most(said.sides[0], ANY))  # "at the top": in that half, or the highest
    return [q for group in _definite(phrase) for inner in inners for q in _said_of(group, inner)]


def _said_of(group: Groups, inner: Property) -> list[lg.Question]:
    is_choice = isinstance(inner, lg.Either) and inner.word == "or"
    match group:
        case lg.Joined("or", groups) if all(map(_is_definite, groups)):
            return [_choice(*((phrasing.named(g), lg.Holds(g, _reflexive(inner))) for g in groups))]
        case Group(_, own) if lg.is_existential(group):
            return [lg.Holds(replace(group, inner=all_of(own, inner)))]
        case Group("the") if isinstance(inner, lg.Either) and is_choice:
            if set(inner.parts) == {lg.Has("small"), lg.Has("large")}:
                return [lg.Query(("size",), group)]
            named = ((phrasing.predicate(p), lg.Holds(group, _reflexive(p))) for p in inner.parts)
            return [_choice(*named)]
        case Group("those") if is_choice:
            return [lg.Query((name,), group)] if (name := _attribute_of(inner)) else []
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
    """ "All are not red" may mean that none is, or that some are not."""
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


def _choice(*options: tuple[str, lg.Statement]) -> lg.Choice:
    return lg.Choice(options)


def _alike(phrase: Phrase, names: tuple[str, ...], *hows: str) -> list[lg.Question]:
    groups = [
        replace(g, quantifier="at least", number=2)
        if isinstance(g, Group) and g.quantifier == "some"
        else g
        for g in _definite(phrase)
    ]
    return [
        lg.Alike(group, names, how)
        for group in groups
        for how in hows
        if (_is_definite(group) and _quantifier(group) != "the")
        or (isinstance(group, Group) and group.quantifier == "at least" and group.number >= 2)
    ]


@rule
def same(phrase: Phrase, names: tuple[str, ...]) -> list[lg.Question]:
    return _alike(phrase, names, "same")


@rule
def distinct(phrase: Phrase, names: tuple[str, ...]) -> list[lg.Question]:
    return _alike(phrase, names, "distinct")


@rule
def different(phrase: Phrase, names: tuple[str, ...]) -> list[lg.Question]:
    hows = ["distinct"] if _quantifier(phrase) == "all" else ["distinct", "varied"]
    return _alike(phrase, names, *hows)


@rule
def attributes_alike(query: lg.Query, how: str) -> list[lg.Question]:
    return (same if how == "same" else different)(query.group, query.attributes)


@rule
def attribute_like(query: lg.Query, how: str, other: Phrase, name: str = "") -> list[lg.Question]:
    inners = related(how, other, query.attributes) if name in ("", *query.attributes) else []
    return [question for inner in inners for question in holds(query.group, inner)]


def _contest(further: Further, groups: tuple[Groups, ...]) -> list[lg.Question]:
    """Which of the characters is further along the scale than the others."""
    if any(_quantifier(g) != "the" for g in groups) or not _is_point(further.anchor or lg.CENTRE):
        return []
    options = []
    for group in groups:
        rivals = [other for other in groups if other is not group]
        beaten = (lg.Related(further.scale, other, anchor=further.anchor) for other in rivals)
        options.append((phrasing.named(group), lg.Holds(group, all_of(*beaten))))
    return [_choice(*options)]


@rule
def choose_further(phrase: Phrase, further: Further) -> list[lg.Question]:
    lists = (g for g in _definite(phrase) if isinstance(g, lg.Joined) and g.word == "or")
    return [question for joined in lists for question in _contest(further, joined.groups)]


@rule
def choose_further_after(*parts: Any) -> list[lg.Question]:
    return choose_further(parts[-1], parts[-2]) if _asks_of_any(*parts[:-2]) else []


@rule
def choose_subject(*parts: Any) -> list[lg.Question]:
    *noun, inner, phrase = parts
    if not (_asks_of_any(*noun) and isinstance(phrase, lg.Joined) and phrase.word == "or"):
        return []
    if isinstance(inner, lg.Most):
        return (
            _contest(Further(inner.scale, inner.anchor), phrase.groups) if inner.rank == 1 else []
        )
    if isinstance(inner, lg.Area) and inner.is_vague:
        return _contest(Further(inner.sides[0]), phrase.groups)
    return holds(phrase, inner)


def _asks_of_any(noun: Noun | None = None) -> bool:
    return noun is None or noun.inner == ANY


@rule
def choose_nearer(anchor: Phrase, scale: str, first: Phrase, second: Phrase) -> list[lg.Question]:
    if not (isinstance(anchor, Group) and isinstance(first, Group) and isinstance(second, Group)):
        return []
    return _contest(Further(scale, anchor), (first, second))


@rule
def nearer_than(anchor: Phrase, scale: str, first: Phrase, second: Phrase) -> list[lg.Question]:
    contests = choose_nearer(anchor, scale, first, second)
    return [each.options[0][1] for each in contests if isinstance(each, lg.Choice)]


# Counts


@rule
def count(noun: Noun, inner: Property = ANY) -> list[lg.Count]:
    pairs = ((a, b) for a in _sealed(noun.inner, True) for b in _sealed(inner, True))
    return [lg.Count(all_of(*pair)) for pair in pairs]


@rule
def count_things(inner: Property = ANY) -> list[lg.Count]:
    return count(Noun(ANY, is_plural=True), inner)


@rule
def count_of(phrase: Phrase, inner: Property = ANY) -> list[lg.Count]:
    return [each for among in _domain(phrase) for each in count(Noun(among, True), inner)]


@rule
def count_kinds(attribute: str, phrase: Phrase | None = None) -> list[lg.Kinds]:
    groups = _definite(phrase or Group("those"))
    return [lg.Kinds(attribute, group) for group in groups if _is_definite(group)]


def _head(inner: Property) -> list[Property]:
    return [part for part in parts_of(inner) if _attribute_of(part)]


def _completed(noun: Noun, other: Noun) -> Noun:
    """ "More red than blue circles": the side without a noun borrows the other's."""
    shapes = (part for part in _head(other.inner) if _attribute_of(part) == "shape")
    return noun if noun.has_noun else replace(noun, inner=all_of(noun.inner, *shapes))


def _rivals(
    first: Noun, rival: Noun | Property, may_share: bool
) -> list[tuple[lg.Count, lg.Count]]:
    """The two counts. A place at the end may be the second's alone, or both's."""
    second = rival if isinstance(rival, Noun) else Noun(all_of(*_head(first.inner), rival), True)
    second = replace(second, inner=_resolved(second.inner, first.inner))
    first, second = _completed(first, second), _completed(second, first)
    firsts = [first]
    if may_share and isinstance(rival, Noun) and all_of(*_head(first.inner)) == first.inner:
        places = [part for part in parts_of(second.inner) if not _attribute_of(part)]
        firsts.append(modify(first, all_of(*places)))
    return [(a, b) for each in firsts for a in count(each) for b in count(second)]


@rule
def compare(comparison: str, first: Noun, rival: Noun | Property) -> list[lg.Question]:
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
    if comparison not in _NEGATED or rest[:-1] not in ((), (comparison,)):
        return []
    return [
        _choice(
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


# What and which


@rule
def query(names: tuple[str, ...], phrase: Phrase) -> list[lg.Query]:
    return [lg.Query(names, group) for group in _definite(phrase) if _is_definite(group)]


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
def query_where(names: tuple[str, ...], inner: Property) -> list[lg.Query]:
    """ "What shape is above the fork?" asks for a character, and `which` reads it."""
    inners = [] if names == ("shape",) else _sealed(_pinned(inner))
    return [lg.Query(names, Group("the" if isinstance(i, lg.Most) else "those", i)) for i in inners]


@rule
def which(*parts: Any) -> list[lg.Question]:
    noun, said = parts if len(parts) > 1 else (Noun(ANY, is_plural=False), parts[0])
    inner = all_of(noun.inner, said if noun.is_plural else _pinned(said))
    if isinstance(said, lg.Area) and len(said.sides) > 1 and not noun.is_plural:
        return [
            lg.Which(lg.Related("is", Group("the", inner)))
        ]  # a corner, by whichever reach fits
    return [lg.Which(each) for each in _sealed(inner, noun.is_plural)]


@rule
def which_of(phrase: Phrase, said: Property) -> list[lg.Question]:
    return [q for among in _domain(phrase) for q in which(Noun(among, is_plural=False), said)]


@rule
def which_there(noun: Noun | None = None) -> list[lg.Question]:
    return which(noun or Noun(ANY, is_plural=True), ANY)


@rule
def which_further(noun: Noun, further: Further) -> list[lg.Question]:
    is_sound = _is_point(further.anchor or lg.CENTRE)
    return which(noun, lg.Most(further.scale, anchor=further.anchor)) if is_sound else []


@rule
def which_of_further(phrase: Phrase, further: Further) -> list[lg.Question]:
    return [q for among in _domain(phrase) for q in which_further(Noun(among, False), further)]
