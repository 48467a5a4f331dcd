"""Rules for single words, numbers and sides."""

from generation.scenes.language import logic as lg
from generation.scenes.language.logic import Group, all_of
from generation.scenes.language.rules.parts import RULES, Bare, Further, rule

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
NEGATED = {"more than": "at most", "fewer than": "at least"}
DETERMINERS = {
    **dict.fromkeys(("a", "any", "some", "either"), Group("some")),
    **dict.fromkeys(("no", "neither"), Group("no")),
    **dict.fromkeys(("all", "every"), Group("all")),
    "both": Group("all", number=2),
    "most": Group("more than", number=lg.HALF),
}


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
    "centre": lg.Point,
    "corner_point": lambda area: lg.Point(area.sides),
    "both_places": all_of,
    "either_half": lambda *sides: lg.Either(tuple(lg.Area((side,)) for side in sides), "or"),
    "bare": Bare,
    "comparative": Further,
    "side_adjective": lg.Most,
    "attribute": _ATTRIBUTES.get,
    "pronoun": DETERMINERS.get,
    "rank": lambda word: _RANKS.index(word) + 1,
    "numeral": lambda word: lg.HALF if word == "half" else int(word),
    "tail": lambda word: "at least" if word == "more" else "at most",
    "half": lambda side: lg.Area((side,)),
    "vague_area": lambda side: lg.Area((side,), is_vague=True),
    "negate_shape": lambda shape: lg.Not(lg.Has(shape)),
    "frequent": lambda attribute, how: lg.Frequent(how, attribute),
    "frequent_before": lg.Frequent,
}


@rule
def attributes(*names: str) -> tuple[str, ...]:
    return tuple(name for name in ("size", "color", "shape") if name in names)


@rule
def kinds(*words: str) -> str:
    return next(_ATTRIBUTES[word] for word in words if word in _ATTRIBUTES)


@rule
def bound(*words: str) -> str:
    found = next(_COMPARISONS[word] for word in words if word in _COMPARISONS)
    return NEGATED[found] if words[0] in ("no", "not") else found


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
def corner(vertical: str, horizontal: str, part: str = "", *_: str) -> list[lg.Area]:
    reaches = {"quarter": [1 / 2], "outer": [1 / 3]}.get(part, [1 / 2, 1 / 3])
    return [lg.Area((_scale(vertical), _scale(horizontal)), reach) for reach in reaches]
