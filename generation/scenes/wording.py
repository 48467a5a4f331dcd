"""English for a meaning, from templates, and the vocabulary that the templates span."""

import re
from random import Random

from generation.ink.errors import InputError
from generation.scenes.meanings import Meaning, Phrase
from generation.scenes.world import COLORS

MAX_WORDS = 40
MAX_LENGTH = 1000  # characters of text
REPHRASED = 0.3  # of the questions that can also be put as a subject and a predicate

# In a template, (a|b) is a choice, and {name} is filled in.
_NOUNS = {
    "": (*("thing", "character", "object") * 4, "shape", "symbol", "letter", "item", "one"),
    "circle": ("circle", "circle", "circle", "ring", "o"),
    "cross": ("cross", "cross", "cross", "x"),
    "zigzag": ("zigzag", "zigzag", "zigzag", "z"),
    "wedge": ("wedge", "wedge", "wedge", "vee", "v"),
    "fork": ("fork", "fork", "fork", "trident", "psi"),
}
_ADJECTIVES = {"small": "(small|small|little|tiny)", "large": "(large|large|big)"}
_ATTRIBUTES = {"color": "colour", "shape": "shape", "size": "size"}
_PLACES = {
    "left": "(left of|to the left of|on the left of|on the left side of)",
    "right": "(right of|to the right of|on the right of|on the right side of)",
    "above": "(above|above|higher than|over)",
    "below": "(below|below|lower than|under|beneath)",
}
_WHERE = "(||| in the picture| in the scene| in this image| here)"
_TEMPLATES = {
    "count": (
        f"How many {{many}} are there{_WHERE}?",
        "How many {many} are there(|| in total| in all| altogether)?",
        "How many {many}(| can you see| do you see| are in the picture| are in the scene)?",
        "What (is the number of {many}|number of {many} are there)?",
        "(||Please )count (the|all the) {many}.",
    ),
    "count, split": ("(How many|How many|What number of) {heads} {predicate}?",),
    "exist": (
        f"Is there (a|a|any) {{one}}{_WHERE}?",
        f"Are there (any |any |){{many}}{_WHERE}?",
        "(Can|Do) you see (a {one}|any {many})?",
        "Does the (picture|scene|image) (have|contain) (a {one}|any {many})?",
    ),
    "exist, split": ("Are there any {heads} that {predicate}?",),
    "exist, about one": ("Is the {subject} {complement}?",),
    "query": (
        "(What|What|Which) {attribute} is the {one}?",
        "What is the {attribute} of the {one}?",
        "The {one} (is|has) what {attribute}?",
        "What {attribute} does the {one} have?",
        "There is a {one}; what (is its {attribute}|{attribute} is it)?",
        "Tell me the {attribute} of the {one}.",
    ),
    "query_size": ("How (big|large) is the {one}?", "Is the {one} (large or small|small or big)?"),
    "query_shape": ("What is the {one}?",),
    "query_shape, by place": ("What is {complement}?", "(What|Which) shape is {complement}?"),
    "greater_than": (
        "Are there more {many} than {others}?",
        "Are there more {many} than (|there are ){others}?",
        "Is the number of {many} (greater|larger|more) than the number of {others}?",
    ),
    "less_than": (
        "Are there fewer {many} than {others}?",
        "Are there (fewer|less) {many} than (|there are ){others}?",
        "Is the number of {many} (less|smaller) than the number of {others}?",
    ),
    "equal_integer": (
        "Are there (exactly|just|exactly|) as many {many} as {others}?",
        "(Are|Is) there (the same|an equal) number of {many} (and|as) {others}?",
        "Is the number of {many} (equal to|the same as) the number of {others}?",
    ),
    "compare attributes": (
        "Is the {one} (|of )the same {attribute} as the {other}?",
        "Does the {one} have the same {attribute} as the {other}?",
        "Do the {one} and the {other} have the same {attribute}?",
        "Are the {one} and the {other} the same {attribute}?",
        "Is the {attribute} of the {one} the same as (that|the {attribute}) of the {other}?",
    ),
}
_CLAUSES = {
    "relate": "(||that {be} |that {be} |which {be} ){place} the {anchor}",
    "same": "(that {be}|that {have}|which {have}|with|of) the same {attribute} as the {anchor}",
}
_PREDICATES = {
    "relate": "are {place} the {anchor}",
    "same": "(are|have) the same {attribute} as the {anchor}",
}
_SPELLINGS = {"an": "a", "color": "colour", "whats": "what is"}
_CHOICE = re.compile(r"\(([^()]*)\)")


def _plural(noun: str) -> str:
    return noun + ("'s" if len(noun) == 1 else "es" if noun.endswith("s") else "s")


def _vocabulary() -> tuple[str, ...]:
    nouns = [noun for names in _NOUNS.values() for noun in names]
    tables = (_ADJECTIVES, _ATTRIBUTES, _PLACES, _CLAUSES, _PREDICATES)
    texts = [text for table in tables for text in table.values()]
    texts += [text for templates in _TEMPLATES.values() for text in templates]
    texts += [*nouns, *map(_plural, nouns), *COLORS, "other"]
    return tuple(sorted(set(_split(re.sub(r"{\w+}", " ", " ".join(texts))))))


def _split(text: str) -> list[str]:
    typed = re.findall(r"\w+", re.sub("['’]", "", text.casefold()))
    return " ".join(_SPELLINGS.get(word, word) for word in typed).split()


VOCABULARY = _vocabulary()  # any change to it means training every network again
_NUMBERS = {word: number for number, word in enumerate(VOCABULARY, 1)}  # 0 is padding


def fits(text: str) -> bool:
    """Whether the text is short enough for the networks."""
    return len(text) <= MAX_LENGTH and len(_split(text)) <= MAX_WORDS


def words_of(text: str) -> list[str]:
    """The words as the networks read them. Raises InputError naming any that they do not know."""
    if not fits(text):
        raise InputError(f"The question is too long: the limit is {MAX_WORDS} words.")
    if not (words := _split(text)):
        raise InputError("The question has no words.")
    if unknown := [word for word in dict.fromkeys(words) if word not in _NUMBERS]:
        named = ", ".join(f"“{word}”" for word in unknown)
        raise InputError(f"The models do not know the word{'s' * (len(unknown) > 1)} {named}.")
    return words


def encode(text: str) -> list[int]:
    """The number of each word, padded with zeros to MAX_WORDS."""
    numbers = [_NUMBERS[word] for word in words_of(text)]
    return numbers + [0] * (MAX_WORDS - len(numbers))


def say(meaning: Meaning, rng: Random) -> str:
    """One of the many ways to ask it."""
    first, last = meaning.phrases[0], meaning.phrases[-1]
    templates, slots = _form(meaning, rng)
    template = _choose(rng.choice(templates), rng)
    for slot, phrase in (("one", first), ("many", first), ("other", last), ("others", last)):
        if f"{{{slot}}}" in template:
            slots[slot] = _noun_phrase(phrase, rng, plural=slot in ("many", "others"))
    text = re.sub(r"\ba (?=o\b|ob|it|x\b)", "an ", " ".join(template.format(**slots).split()))
    return text.capitalize()


def _form(meaning: Meaning, rng: Random) -> tuple[tuple[str, ...], dict[str, str]]:
    """Templates that suit the meaning, and the words for their slots other than whole phrases."""
    first = meaning.phrases[0]
    if meaning.subject:
        subject, said = _noun_phrase(meaning.subject, rng), _complement(first, meaning.subject, rng)
        return _TEMPLATES["exist, about one"], {"subject": subject, "complement": said}
    if meaning.function == "query_shape" and _only_placed(first) and rng.random() < REPHRASED:
        said = _complement(first, first.head, rng)
        return _TEMPLATES["query_shape, by place"], {"complement": said}
    can_split = meaning.kind in ("count", "exist") and (first.link or first.filters)
    if can_split and rng.random() < REPHRASED:
        heads, predicate = _cut(first, rng)
        return _TEMPLATES[f"{meaning.kind}, split"], {"heads": heads, "predicate": predicate}
    templates = _TEMPLATES.get(meaning.kind, ()) + _TEMPLATES.get(meaning.function, ())
    return templates, {"attribute": _ATTRIBUTES.get(meaning.attribute, "")}


def _only_placed(phrase: Phrase) -> bool:
    return not phrase.filters and phrase.link is not None and phrase.link.function == "relate"


def _choose(template: str, rng: Random) -> str:
    return _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), template)


def _adjective(value: str, rng: Random) -> str:
    return _choose(_ADJECTIVES.get(value, value), rng)


def _noun_phrase(phrase: Phrase, rng: Random, plural: bool = False) -> str:
    adjectives = [_adjective(value, rng) for k, value in phrase.filters.items() if k != "shape"]
    nouns = _NOUNS[phrase.filters.get("shape", "")]
    noun = rng.choice([noun for noun in nouns if adjectives or noun != "one"])
    if plural and _leaves_anchor_out(phrase) and rng.random() < 0.5:
        adjectives.insert(0, "other")
    words = [*adjectives, _plural(noun) if plural else noun]
    return " ".join([*words, _link(phrase, _CLAUSES, rng, plural)] if phrase.link else words)


def _leaves_anchor_out(phrase: Phrase) -> bool:
    """Whether "other" makes sense, as in "other crosses of the same size as the red cross"."""
    if not (phrase.link and phrase.anchor) or phrase.link.function == "relate":
        return False
    return phrase.filters.items() <= phrase.anchor.filters.items()


def _link(phrase: Phrase, forms: dict[str, str], rng: Random, plural: bool) -> str:
    assert phrase.link and phrase.anchor
    verb, _, name = phrase.link.function.partition("_")
    return _choose(forms[verb], rng).format(
        be="are" if plural else "is",
        have="have" if plural else "has",
        place=_choose(_PLACES.get(phrase.link.value, ""), rng),
        attribute=_ATTRIBUTES.get(name),
        anchor=_noun_phrase(phrase.anchor, rng),
    )


def _cut(phrase: Phrase, rng: Random) -> tuple[str, str]:
    """A plural subject and what is said of it: "crosses", "are red"."""
    if phrase.link:
        other = "other " * (_leaves_anchor_out(phrase) and rng.random() < 0.5)
        heads = other + _noun_phrase(phrase.head, rng, plural=True)
        return heads, _link(phrase, _PREDICATES, rng, plural=True)
    name = rng.choice(list(phrase.filters))
    value = phrase.filters[name]
    said = _plural(rng.choice(_NOUNS[value])) if name == "shape" else _adjective(value, rng)
    return _noun_phrase(phrase.without(name), rng, plural=True), f"are {said}"


def _complement(phrase: Phrase, subject: Phrase, rng: Random) -> str:
    """What the phrase says beyond its subject: "red", "a cross" or "above the fork"."""
    if phrase.link:
        return _link(phrase, _PREDICATES, rng, plural=True).removeprefix("are ")
    ((name, value),) = phrase.filters.items() - subject.filters.items()
    return f"a {rng.choice(_NOUNS[value])}" if name == "shape" else _adjective(value, rng)
