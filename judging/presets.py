"""Each test as data: what is asked, what is shown, and the design it starts from.

The first four tests' trial counts, layouts and ID levels are those of Lake, Salakhutdinov and
Tenenbaum (2015).
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from generation import registry
from generation.abilities import Generator
from generation.ink import stimuli_2015
from generation.ink.errors import InputError
from generation.ink.picture import Ink
from generation.ink.public_data import RUNS, STIMULI, Source
from generation.scenes.meanings import ALL, GROUPS
from judging import default_texts
from judging.design import CONTROL_TRIALS, ORIGINAL, PEOPLE, UPLOAD, Arm, Design, People, PromptKind

ORIGINAL_BLANK_MS = 200
ORIGINAL_SECONDS_TO_INVENT = 3
GAME_TRIALS = 10
OWN_MODEL_ITEMS = 200
JUDGES = 90  # with 200 items from 20 alphabets, they pass a perfect machine four times in five
NO_PROMPT = "free"  # the one subject of a test without prompts
EVERYONE = Arm(name="People", machine="none")  # the one condition of an accuracy test


@dataclass(frozen=True)
class Layout:
    """How a trial's options are shown."""

    name: str  # the stylesheet's class is this and "-layout"
    has_two_sides: bool = False
    plays_movies: bool = False


PAIR = Layout("pair", has_two_sides=True)
MOVIES = Layout("movies", has_two_sides=True, plays_movies=True)
MANY = Layout("many")
WORDS = Layout("words")


class ItemSource(Enum):
    """What a test's items are made from. `items.makers` has the function for each."""

    DRAWINGS = auto()
    CLASSIFICATION_RUNS = auto()
    SCENES = auto()


@dataclass(frozen=True, kw_only=True)
class Activity:
    """What people and models do with a prompt."""

    ability: registry.Ability
    draw: Callable[[Generator, Sequence[Ink], int, np.random.Generator], Sequence[Ink]]
    people_sources: tuple[People, ...]  # the data sets in which people did it
    unseen_people: People  # for a researcher's model, which may know the background alphabets
    collection_people: People  # where a collection takes its prompts from
    collection_prompts: int  # for each drawer
    drawer_fills_side: bool  # one person draws all of a side's cells, and not one of them
    repeats_one_thing: bool  # the drawings for a prompt all show the same thing


COPYING = Activity(
    ability="exemplars",
    draw=lambda model, shown, count, rng: model.exemplars(shown[0], count, rng),
    people_sources=("omniglot", "omniglot-background", "2015", "2015-images"),
    unseen_people="omniglot",
    collection_people="2015",
    collection_prompts=25,
    drawer_fills_side=False,
    repeats_one_thing=True,
)

INVENTING = Activity(
    ability="invent",
    draw=lambda model, shown, count, rng: model.invent(shown, count, rng),
    people_sources=("2015-images",),
    unseen_people="2015-images",
    collection_people="2015-images",
    collection_prompts=10,
    drawer_fills_side=True,
    repeats_one_thing=False,
)


DRAWING_WORDS = replace(
    COPYING,
    people_sources=(),
    unseen_people="upload",
    collection_people="upload",
    collection_prompts=len(default_texts.THINGS),
)


class Labels(NamedTuple):
    """What one of the 2015 stimuli is called, and how it is grouped with the others."""

    name: str
    cluster: str
    subject: str


def _target_labels(number: int) -> Labels | None:
    if number == stimuli_2015.LEFT_OUT_TARGET:
        return None
    panel = (number - 1) // stimuli_2015.PANEL_TARGETS + 1
    return Labels(f"target{number}", f"panel{panel}", f"target{number}")


def _movie_labels(number: int) -> Labels:
    return Labels(f"movie{number}", f"movie{number}", f"movie{number}")


def _alphabet_labels(number: int) -> Labels:
    alphabet = f"alphabet{stimuli_2015.alphabet_of(number)}"
    return Labels(f"{alphabet}-grid{number}", alphabet, alphabet)


def _grid_labels(number: int) -> Labels:
    return Labels(f"grid{number}", f"grid{number}", NO_PROMPT)


@dataclass(frozen=True)
class Preset:
    """What the runner needs to play any test."""

    name: str
    title: str
    question: str
    instructions: str
    trials: int = GAME_TRIALS
    layout: Layout = PAIR
    chance: float = 0.5
    shuffled: bool = True  # False where the options have an order of their own, as numbers do
    deals_by_cluster: bool = False  # a judge's items come from each cluster in turn
    explains: bool = False  # whether its game shows the truth and the explanation after each trial
    links: tuple[tuple[str, str], ...] = ()  # a label and a path, offered with the score
    needs: Source | None = STIMULI  # the public data that its demonstration is made from
    item_source: ItemSource = ItemSource.DRAWINGS
    right_label: str = "The answer"  # under the right option, once the truth is shown
    wrong_label: str = ""

    def demonstration_design(self, game: Design) -> Design:
        """The design of its public game, from that of every game."""
        raise NotImplementedError

    def check(self, design: Design) -> None:
        """Raise InputError if the test cannot be run with this design."""

    def with_true_instructions(self, design: Design) -> Design:
        return design


@dataclass(frozen=True, kw_only=True)
class AccuracyTest(Preset):
    """A test in which people and models answer the same items, each with one right answer."""

    game_items: int
    study: Mapping[str, object]  # where a study's design differs from every such test's
    method: str  # what a trial was, for the methods paragraph
    most_items: int | None = None  # where its data set has no more
    groups: tuple[str, ...] = (ALL,)  # by which results are given; an item's cluster names its own
    papers_people: float = 0  # their accuracy, if a paper measured it

    def design(self) -> Design:
        """A study's, in which nobody is told whether they were right."""
        return Design(conditions=(EVERYONE,)).but(
            feedback_every=0,
            survey=default_texts.SURVEY[1:],
            exclusions={"max_same_side": None},
            **self.study,
        )

    def demonstration_design(self, game: Design) -> Design:
        return game.but(
            conditions=[EVERYONE],
            items=self.game_items,
            trials=self.trials,
            feedback_every=int(self.explains),
        )


@dataclass(frozen=True, kw_only=True)
class TuringTest(Preset):
    """A test in which judges pick the machine's work from beside a person's."""

    activity: Activity
    cells: int
    people: People
    task: str  # what a drawer is asked to do
    prompt: PromptKind = "image"
    name_in_2015: stimuli_2015.Test | None = None  # among the 2015 stimuli
    label_stimulus: Callable[[int], Labels | None] = _grid_labels  # None leaves a number out
    levels: Mapping[str, float] = field(default_factory=dict)  # the paper's, for BPL and lesions
    has_one_2015_panel: bool = False  # only `cells` people drew each 2015 prompt
    clusters_by_subject: bool = False  # collected items; else they cluster by drawer or panel
    seconds_to_draw: float | None = None
    right_label: str = "Machine"
    wrong_label: str = "People"

    @property
    def asks_for_words(self) -> bool:
        """No data set has people for such a test, and no installed model can draw for it."""
        return self.prompt == "text"

    @property
    def stimuli(self) -> stimuli_2015.Test:
        if self.name_in_2015 is None:
            raise InputError(f"The 2015 study had no test like “{self.title}”.")
        return self.name_in_2015

    @property
    def originals(self) -> dict[str, str]:
        """The 2015 machine's stimuli, each with a label."""
        found = [s for s in stimuli_2015.FOLDERS[self.stimuli] if s != stimuli_2015.PEOPLE]
        return {ORIGINAL + s: f"2015 {s.replace('-', ' ').replace('bpl', 'BPL')}" for s in found}

    @property
    def paper(self) -> dict[str, float]:
        """The paper's ID level for each machine that has a counterpart in it."""
        return {
            **{m: self.levels["bpl"] for m in ("bpl", "bpl-2015") if self.levels},
            **{f"bpl-{name}": level for name, level in self.levels.items() if name != "bpl"},
            **{ORIGINAL + name: level for name, level in self.levels.items()},
        }

    @property
    def machines(self) -> dict[str, str]:
        """The sources that can be compared with the people, each with a label."""
        always = {UPLOAD: "Your own model's outputs", PEOPLE: "Other people (control)"}
        if self.asks_for_words:
            return always
        installed = {entry.name: entry.title for entry in registry.entries(self.activity.ability)}
        return installed | self.originals | always

    def prompt_in(self, design: Design) -> PromptKind:
        return design.prompt or self.prompt

    def mirrors_controls(self, design: Design) -> bool:
        """A character's mirror image is another character, which a word's or a cat's is not."""
        return not self.asks_for_words and self.prompt_in(design) not in ("text", "photo")

    def with_true_instructions(self, design: Design) -> Design:
        """Instructions that the researcher has not edited follow the people and the prompt."""
        leads = {
            f"omniglot {which}": f"{lead} {default_texts.OMNIGLOT_DRAWERS}"
            for which, lead in default_texts.OMNIGLOT_LEADS.items()
        } | {str(kind): lead for kind, lead in default_texts.OWN_PEOPLE_LEADS.items()}
        is_movie, prompt = self.layout.plays_movies, self.prompt_in(design)
        texts = {case: default_texts.instructions(lead, is_movie) for case, lead in leads.items()}
        if design.instructions not in (self.instructions, *texts.values()):
            return design
        if design.people.startswith("omniglot"):
            return design.but(instructions=texts[f"omniglot {design.omniglot_prompt}"])
        if design.people == UPLOAD and not (self.asks_for_words and prompt == "text"):
            return design.but(instructions=texts[prompt])
        return design.but(instructions=self.instructions)

    def design(self) -> Design:
        """The paper's protocol, against our best model."""
        return Design.model_validate(
            {
                "conditions": [Arm(name="BPL", machine="bpl")],
                "people": self.people,
                "omniglot_prompt": "typical",
                "cells": self.cells,
                "trials": self.trials,
                "control_trials": CONTROL_TRIALS,
                "judges": JUDGES,
                "consent": default_texts.JUDGE_CONSENT,
                "instructions": self.instructions,
                "quiz": default_texts.quiz(self.layout.plays_movies),
                "survey": default_texts.SURVEY,
                # Judges make up their minds while the movies play, and may answer at once.
                "exclusions": {"min_median_ms": None} if self.layout.plays_movies else {},
            }
        )

    def replication(self) -> Design:
        """The paper's protocol on the paper's own stimuli."""
        arms = [Arm(name=name, machine=key) for key, name in self.originals.items()]
        return self.design().but(
            conditions=arms, people="2015-images", items=self.trials, blank_ms=ORIGINAL_BLANK_MS
        )

    def own_model_design(self) -> Design:
        """The paper's protocol, against outputs that the researcher uploads."""
        arms, people = [Arm(name="My model", machine=UPLOAD)], self.activity.unseen_people
        return self.design().but(conditions=arms, people=people, items=OWN_MODEL_ITEMS)

    def own_people_design(self) -> Design:
        """The same, beside people's drawings that the researcher uploads too."""
        return self.own_model_design().but(people=UPLOAD)

    def collection_design(self) -> Design:
        """For collecting the people's side of this test."""
        return Design(
            people=self.activity.collection_people,
            omniglot_prompt="typical",
            words=default_texts.THINGS if self.asks_for_words else (),
            items=25,
            prompts=self.activity.collection_prompts,
            copies=self.cells if self.activity.drawer_fills_side else 1,
            seconds_to_draw=self.seconds_to_draw,
            judges=18,
            consent=default_texts.DRAWER_CONSENT,
            instructions=f"{self.task} Draw as you naturally would.",
        )

    def demonstration_design(self, game: Design) -> Design:
        return game.but(people=self.people, cells=self.cells)

    def check(self, design: Design) -> None:
        for arm in design.conditions:
            self._check_machine(design, arm.machine)

    def _check_machine(self, design: Design, machine: str) -> None:
        if machine not in self.machines:
            raise InputError(
                f"{machine!r} cannot draw for the test “{self.title}”. "
                f"Choose from: {', '.join(self.machines)}."
            )
        if machine not in (UPLOAD, PEOPLE) and self.prompt_in(design) != self.prompt:
            raise InputError(f"{machine!r} draws only from the test's own kind of prompt.")
        if self.layout.plays_movies and design.cells != 1:
            raise InputError("A movie shows one drawing on each side.")
        matches_originals = design.people == "2015-images" and design.cells == self.cells
        if machine.startswith(ORIGINAL) and not matches_originals:
            raise InputError(
                "The 2015 machine's stimuli go with the 2015 people's images, "
                f"{self.cells} to a side."
            )
        has_one_panel = self.has_one_2015_panel and design.people.startswith("2015")
        if machine == PEOPLE and has_one_panel and 2 * design.cells > self.cells:
            raise InputError(
                f"The control needs {2 * design.cells} people for each character, and the 2015 set "
                f"has {self.cells}. Take the people from Omniglot, or show fewer drawings."
            )


EXEMPLARS = TuringTest(
    name="exemplars",
    title="New examples",
    question="Which side did the machine draw?",
    instructions=default_texts.EXEMPLARS,
    task="Copy the character.",
    trials=49,
    activity=COPYING,
    cells=9,
    people="2015",
    name_in_2015="exemplars",
    label_stimulus=_target_labels,
    has_one_2015_panel=True,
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
    layout=MOVIES,
    wrong_label="Person",
    activity=COPYING,
    cells=1,
    people="2015",
    name_in_2015="movies",
    label_stimulus=_movie_labels,
    levels={"bpl": 0.59, "random-order": 0.71},
)

ALPHABET = TuringTest(
    name="alphabet",
    title="New letters for an alphabet",
    question="Which letters did the machine invent?",
    instructions=default_texts.ALPHABET,
    task="Invent a new letter that could belong to this alphabet.",
    trials=90,
    activity=INVENTING,
    cells=4,
    people="2015-images",
    prompt="images",
    name_in_2015="alphabet",
    label_stimulus=_alphabet_labels,
    clusters_by_subject=True,
    seconds_to_draw=ORIGINAL_SECONDS_TO_INVENT,
    levels={"bpl": 0.49, "no-type-learning": 0.69},
)

UNCONSTRAINED = TuringTest(
    name="unconstrained",
    title="New letters from nothing",
    question="Which letters did the machine invent?",
    instructions=default_texts.UNCONSTRAINED,
    task="Invent a letter for a script that does not exist.",
    trials=50,
    activity=INVENTING,
    cells=4,
    people="2015-images",
    name_in_2015="unconstrained",
    label_stimulus=_grid_labels,
    prompt="none",
    levels={"bpl": 0.51, "no-reuse": 0.57, "no-type-learning": 0.68, "one-spline": 0.64},
)

SKETCHES = TuringTest(
    name="sketches",
    title="Sketches of a word",
    question="Which side did the machine draw?",
    instructions=default_texts.SKETCHES,
    task="Sketch this.",
    trials=50,
    activity=DRAWING_WORDS,
    cells=1,
    people="upload",
    prompt="text",
)

HANDWRITING = replace(
    SKETCHES,
    name="handwriting",
    title="Handwritten words",
    question="Which side did the machine write?",
    instructions=default_texts.HANDWRITING,
    task="Write this by hand.",
)

ONE_SHOT = AccuracyTest(
    name="one-shot",
    title="Which one is it?",
    question="Which of the twenty is the same character?",
    instructions=(
        "One person drew twenty characters of an alphabet, and another drew one of them again. "
        "Pick the match.\n\nFour models have taken the same trials, and have never seen these "
        "alphabets either."
    ),
    layout=MANY,
    chance=1 / 20,
    needs=RUNS,
    item_source=ItemSource.CLASSIFICATION_RUNS,
    explains=True,
    links=(("Draw your own", "/which/"),),
    deals_by_cluster=True,
    game_items=100,
    most_items=400,
    study={  # each of the paper's trials is answered once, and nobody meets an alphabet twice
        "items": 400,
        "trials": 10,
        "judges": 40,
        "consent": default_texts.ONE_SHOT_CONSENT,
        "instructions": f"{default_texts.ONE_SHOT}\n\n{default_texts.PICK_ONE}",
        "quiz": default_texts.ONE_SHOT_QUIZ,
    },
    method=(
        "The items were the 20-way one-shot classification trials of Lake, Salakhutdinov and "
        "Tenenbaum (2015), from ten Omniglot alphabets. Each showed one character above twenty of "
        "its alphabet by another drawer, in a random order. A participant's trials came from the "
        "alphabets in turn, so that none came twice in up to ten trials."
    ),
    papers_people=0.955,
)

QUESTIONS = AccuracyTest(
    name="questions",
    title="The question test",
    question="Look, and answer",
    instructions=f"{default_texts.QUESTIONS}\n\nSix networks have answered the same questions.",
    layout=WORDS,
    shuffled=False,
    chance=0.39,  # the mean of 1/7 for counts, 0.3 for queries and 1/2 for the other three kinds
    needs=None,
    item_source=ItemSource.SCENES,
    links=(("Ask your own", "/ask/"),),
    game_items=200,  # about 40 of each kind of question, and 30 with three hops
    study={
        "items": 200,
        "trials": 30,
        "judges": 40,
        "consent": default_texts.QUESTIONS_CONSENT,
        "instructions": f"{default_texts.QUESTIONS}\n\n{default_texts.PICK_ONE}",
        "quiz": default_texts.QUESTIONS_QUIZ,
    },
    method=(
        "Each trial showed a generated scene of three to six handwritten characters with a key to "
        "their shapes and sizes, a question about it, and every answer of the right type. People "
        "read the question in plain wording. The networks were given the same question in the "
        "wording that they were trained on, and chose among the same answers."
    ),
    groups=GROUPS,
)

PRESETS: dict[str, Preset] = {  # those with a public game
    preset.name: preset
    for preset in (EXEMPLARS, DYNAMIC, ALPHABET, UNCONSTRAINED, ONE_SHOT, QUESTIONS)
}


def every() -> dict[str, Preset]:
    """The presets that a researcher can make a study of, by name."""
    return PRESETS | {test.name: test for test in (SKETCHES, HANDWRITING)}


def turing_tests() -> dict[str, TuringTest]:
    return {name: test for name, test in every().items() if isinstance(test, TuringTest)}


def find(name: str) -> Preset:
    """The preset called `name`."""
    if name not in (found := every()):
        raise InputError(f"No test is called {name!r}. Choose from: {', '.join(found)}.")
    return found[name]


def find_test(name: str) -> TuringTest:
    """The Turing test called `name`."""
    if not isinstance(test := find(name), TuringTest):
        raise InputError(f"“{test.title}” sets no machine's drawings beside people's.")
    return test


def accuracy_test(name: str) -> AccuracyTest | None:
    """The preset called `name`, unless it is a Turing test."""
    return test if isinstance(test := find(name), AccuracyTest) else None
