"""Each test as data: what is asked, what is shown, and the design it starts from.

Trial counts, layouts and ID levels are those of Lake, Salakhutdinov and Tenenbaum (2015).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Literal

from generation import registry
from generation.ink.errors import InputError
from generation.ink.public_data import STIMULI, Source
from generation.ink.stimuli_2015 import FOLDERS, Test
from generation.ink.stimuli_2015 import PEOPLE as ORIGINAL_PEOPLE
from judging import default_texts
from judging.design import ORIGINAL, PEOPLE, UPLOAD, Arm, Design

ORIGINAL_BLANK_MS = 200
ORIGINAL_SECONDS_TO_INVENT = 3
GAME_TRIALS = 10


@dataclass(frozen=True)
class Preset:
    """What the runner needs to play any test."""

    name: str
    title: str
    question: str
    instructions: str
    trials: int = GAME_TRIALS
    layout: Literal["pair", "movies", "many", "words"] = "pair"
    chance: float = 0.5
    shuffled: bool = True  # False where the options have an order of their own, as numbers do
    explains: bool = False  # whether its game shows the truth and the explanation after each trial
    links: tuple[tuple[str, str], ...] = ()  # a label and a path, offered with the score
    needs: Source | None = STIMULI  # the public data that its demonstration is made from
    # "module:function". Given a Condition, it maps each item's name to a function that saves it.
    makers: str = "judging.items.turing:makers"


@dataclass(frozen=True, kw_only=True)
class TuringTest(Preset):
    """A test in which judges pick the machine's work from beside a person's."""

    ability: registry.Ability
    cells: int
    people: str
    task: str  # what a drawer is asked to do
    stimuli: Test  # its name among the 2015 stimuli
    levels: Mapping[str, float]  # the paper's ID levels, for BPL and for each lesion

    @property
    def originals(self) -> dict[str, str]:
        """The 2015 machine's stimuli, each with a label."""
        found = [source for source in FOLDERS[self.stimuli] if source != ORIGINAL_PEOPLE]
        return {ORIGINAL + s: f"2015 {s.replace('-', ' ').replace('bpl', 'BPL')}" for s in found}

    @property
    def paper(self) -> dict[str, float]:
        """The paper's ID level for each machine that has a counterpart in it."""
        return {
            **dict.fromkeys(["bpl", "bpl-2015"], self.levels["bpl"]),
            **{f"bpl-{name}": level for name, level in self.levels.items() if name != "bpl"},
            **{ORIGINAL + name: level for name, level in self.levels.items()},
        }

    @property
    def machines(self) -> dict[str, str]:
        """What can stand opposite the people, each with a label."""
        return {
            **{entry.name: entry.summary for entry in registry.entries(self.ability)},
            **self.originals,
            UPLOAD: "Your own model's outputs",
            PEOPLE: "Other people (control)",
        }

    def design(self) -> Design:
        """The paper's protocol, against our best model."""
        return Design.model_validate(
            {
                "conditions": [Arm(name="BPL", machine="bpl")],
                "people": self.people,
                "cells": self.cells,
                "trials": self.trials,
                "consent": default_texts.JUDGE_CONSENT,
                "instructions": self.instructions,
                "quiz": default_texts.quiz(self.layout == "movies"),
                "survey": default_texts.SURVEY,
                # Judges make up their minds while the movies play, and may answer at once.
                "exclusions": {"min_median_ms": None} if self.layout == "movies" else {},
            }
        )

    def replication(self) -> Design:
        """The paper's protocol on the paper's own stimuli."""
        arms = [Arm(name=name, machine=key) for key, name in self.originals.items()]
        return self.design().but(
            conditions=arms, people="2015-images", items=self.trials, blank_ms=ORIGINAL_BLANK_MS
        )

    def collection_design(self) -> Design:
        """For collecting the people's side of this test."""
        return Design(
            people="2015-images" if self.ability == "invent" else "2015",
            items=25,
            prompts=25 if self.ability == "exemplars" else 10,
            copies=1 if self.ability == "exemplars" else self.cells,
            seconds_to_draw=ORIGINAL_SECONDS_TO_INVENT if self is ALPHABET else None,
            judges=18,
            consent=default_texts.DRAWER_CONSENT,
            instructions=f"{self.task} Draw as you naturally would.",
        )


EXEMPLARS = TuringTest(
    name="exemplars",
    title="New examples",
    question="Which side did the machine draw?",
    instructions=default_texts.EXEMPLARS,
    task="Copy the character.",
    trials=49,
    ability="exemplars",
    cells=9,
    people="2015",
    stimuli="exemplars",
    levels={
        "bpl": 0.52,
        "no-token-learning": 0.80,
        "one-spline": 0.65,
        "five-a": 0.52,
        "five-b": 0.57,
    },
)

DYNAMIC = TuringTest(
    name="dynamic",
    title="Pen in motion",
    question="Which pen is the machine's?",
    instructions=default_texts.DYNAMIC,
    task="Copy the character.",
    trials=50,
    layout="movies",
    ability="exemplars",
    cells=1,
    people="2015",
    stimuli="movies",
    levels={"bpl": 0.59, "random-order": 0.71},
)

ALPHABET = TuringTest(
    name="alphabet",
    title="New letters for an alphabet",
    question="Which letters did the machine invent?",
    instructions=default_texts.ALPHABET,
    task="Invent a new letter that could belong to this alphabet.",
    trials=90,
    ability="invent",
    cells=4,
    people="2015-images",
    stimuli="alphabet",
    levels={"bpl": 0.49, "no-type-learning": 0.69},
)

UNCONSTRAINED = TuringTest(
    name="unconstrained",
    title="New letters from nothing",
    question="Which letters did the machine invent?",
    instructions=default_texts.UNCONSTRAINED,
    task="Invent a letter for a script that does not exist.",
    trials=50,
    ability="invent",
    cells=4,
    people="2015-images",
    stimuli="unconstrained",
    levels={"bpl": 0.51, "no-reuse": 0.57, "no-type-learning": 0.68, "one-spline": 0.64},
)

TESTS = {test.name: test for test in (EXEMPLARS, DYNAMIC, ALPHABET, UNCONSTRAINED)}

# Presets that live with their own item makers, as "module:name".
OTHERS: dict[str, str] = {
    "questions": "judging.items.questions:PRESET",
    "one-shot": "judging.items.one_shot:PRESET",
}


def find(name: str) -> Preset:
    """The preset called `name`."""
    return resolve_name(OTHERS[name]) if name in OTHERS else find_test(name)


def find_test(name: str) -> TuringTest:
    """The Turing test called `name`."""
    if name not in TESTS:
        raise InputError(f"No test is called {name!r}. Choose from: {', '.join(TESTS)}.")
    return TESTS[name]
