"""Every way in which the grammar can read a question."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.lexer import Lexer

from generation.ink.errors import InputError
from generation.scenes.language import lexicon
from generation.scenes.language import logic as lg
from generation.scenes.language.rules import RULES
from generation.scenes.wording import MAX_WORDS, fits

MOST_READINGS = 200  # of any part of a question
_TERMINALS = {"size": "SIZE_NAME", "color": "COLOUR_NAME", "shape": "SHAPE_NAME"}
_ASK_INSTEAD = {
    "next near beside adjacent close far neighbour neighbor nearby around": "which is closest",
    "centre": "what is closest to the centre",
    "each": "about one colour or shape at a time",
    "between": "what is left of one and right of the other",
    "behind front": "what is above or below",
    "directly immediately": "without it: above means anywhere higher up",
    "where": "whether it is left of, right of, above or below something",
    "several few lot lots couple": "with a number",
    "medium taller shorter wider longer tall": "about small and large, which are the only sizes",
}
_ADVICE = {word: advice for words, advice in _ASK_INSTEAD.items() for word in words.split()}


class _Words(Lexer):
    """The question is in words already, so each needs only its terminal."""

    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]
        return (Token(_terminal(word), word) for word in text.split())


@cache
def _grammar() -> Lark:
    text = Path(__file__).with_name("questions.lark").read_text(encoding="utf-8")
    return Lark(text, lexer=_Words, ambiguity="explicit", maybe_placeholders=False)


@cache
def _vocabulary() -> dict[str, str]:
    values = {value: _TERMINALS[name] for value, name in lg.ATTRIBUTE_OF.items()}
    return {terminal.pattern.value: terminal.name for terminal in _grammar().terminals} | values


def _terminal(word: str) -> str:
    is_number = word.isascii() and word.isdigit() and len(word) < 4
    return "DIGITS" if is_number else _vocabulary().get(word, "")


def readings(text: str) -> list[lg.Question]:
    """At least one. Raises InputError with the cause if there is none."""
    if not fits(text):
        raise InputError(f"The question is too long: the limit is {MAX_WORDS} words.")
    sentences = lexicon.sentences(text)
    _check_words(sentences[0])
    found = list(dict.fromkeys(reading for words in sentences for reading in _read(words)))
    if not found:
        _advise(sentences[0])
        raise InputError("Each word is known, but not this way of putting them together.")
    # "What shape is the red thing?" is not "Which shape is it that is the red thing?"
    return [reading for reading in found if isinstance(reading, lg.Query)] or found


def _check_words(words: list[str]) -> None:
    if not words:
        raise InputError("There is no question in that.")
    unknown = [word[:30] for word in dict.fromkeys(words) if not _terminal(word)]
    _advise(unknown)
    if unknown:
        named = ", ".join(f"“{word}”" for word in unknown)
        near = get_close_matches(unknown[0], [*lg.ATTRIBUTE_OF, *lexicon.NOUNS], 1, 0.82)
        hint = f" Did you mean “{near[0]}”?" if near and near != unknown[:1] else ""
        raise InputError(f"Not understood here: {named}.{hint}")


def _advise(words: list[str]) -> None:
    if words[:2] in (["is", "not"], ["do", "not"]):
        raise InputError("A yes to a question that begins with “isn't” can mean either thing.")
    for word in words:
        if word in _ADVICE:
            raise InputError(f"“{word}” has no exact meaning here. Ask {_ADVICE[word]}.")


def _read(words: list[str]) -> list[Any]:
    try:
        return _meanings(_grammar().parse(" ".join(words)), {})
    except UnexpectedInput:
        return []


def _meanings(node: Tree | Token, known: dict[int, list[Any]]) -> list[Any]:
    """All that a node can mean. The parses share their subtrees, and `known` has those done."""
    if isinstance(node, Token):
        return [node.value]
    if id(node) not in known:
        parts = [_meanings(child, known) for child in node.children]
        if node.data == "_ambig":
            found = parts
        elif prod(map(len, parts)) <= MOST_READINGS:
            built = (RULES[node.data](*each) for each in product(*parts))
            found = [each if isinstance(each, list) else [each] for each in built]
        else:
            raise InputError("That can be read in too many ways. Ask it in shorter steps.")
        known[id(node)] = list(dict.fromkeys(meaning for each in found for meaning in each))
    return known[id(node)]
