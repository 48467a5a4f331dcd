"""The ways to begin a study, in the admin or in a file."""

from collections.abc import Callable
from dataclasses import dataclass

from generation.ink.errors import InputError
from judging import kinds
from judging.design import Design
from judging.presets import AccuracyTest, Preset, TuringTest, find_test


@dataclass(frozen=True)
class Start:
    """One way to begin, and the design that it gives a test."""

    label: str
    make: Callable[[TuringTest], Design]
    kind: kinds.Rules = kinds.STUDY
    suits_words: bool = True

    def design(self, test: TuringTest) -> Design:
        if test.asks_for_words and not self.suits_words:
            raise InputError(f"“{test.title}” needs your own model, or starts with a collection.")
        return self.make(test)


STARTS = {
    "own": Start(
        "My own model: download the prompts, and upload what it makes of them",
        TuringTest.own_model_design,
    ),
    "own-people": Start(
        "My own model and my own people: upload their drawings too", TuringTest.own_people_design
    ),
    "built-in": Start(
        "Built-in models: BPL, its lesions, or an installed generator",
        TuringTest.design,
        suits_words=False,
    ),
    "replication": Start(
        "An exact replication, on the 2015 stimuli", TuringTest.replication, suits_words=False
    ),
    "collection": Start(
        "No judging yet: collect people's drawings for this test",
        TuringTest.collection_design,
        kinds.COLLECTION,
    ),
}

DEFAULT = "own"


def begin(test: Preset, start: str) -> tuple[Design, kinds.Rules]:
    """A new study's design and kind. An accuracy test has only one way to begin."""
    if isinstance(test, AccuracyTest):
        return test.design(), kinds.STUDY
    if start not in STARTS:
        raise InputError(f"Choose from: {', '.join(STARTS)}.")
    return STARTS[start].design(find_test(test.name)), STARTS[start].kind
