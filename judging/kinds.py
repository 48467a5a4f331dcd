"""Each kind of study as a record of its rules. Other modules ask the rules, never the name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Who(Enum):
    """Which participants have a stage. The host is the visitor who started the study."""

    NOBODY = auto()
    HOST = auto()
    GUESTS = auto()
    EVERYONE = auto()

    def includes(self, is_host: bool) -> bool:
        return self in (Who.EVERYONE, Who.HOST if is_host else Who.GUESTS)


class Ending(Enum):
    """What a participant sees last."""

    COMPLETION_CODE = auto()
    SCORE = auto()
    HOST_REVEAL = auto()  # the one item, with a count of judges until its host names the sources


@dataclass(frozen=True, kw_only=True)
class Game:
    """How any visitor starts a study of this kind: its design, and the words of its first page."""

    title: str
    design: Mapping[str, int]  # where it differs from every game's
    subjects_per_prompt: int = 1  # characters invented, for each that one player copies
    heading: str
    lede: str
    button: str
    steps: Mapping[str, str]  # each one's name and text
    person: str  # under the side that is not the machine's, once the truth is shown
    about: str  # under each trial
    invitation: str = ""  # in the preview of its link


@dataclass(frozen=True, kw_only=True)
class Rules:
    """All that differs between kinds of study. The defaults are those of an informal game."""

    name: str  # stored in Study.kind
    label: str

    # Setting up
    game: Game | None = None
    is_managed: bool = False  # a researcher builds, previews and opens it; else it opens itself
    has_projector: bool = False  # a teacher ends each phase there; scores wait for the reveal

    # Taking part
    drawers: Who = Who.NOBODY
    judges: Who = Who.EVERYONE
    admits_guests: bool = True
    recruits: bool = False  # limits its places, reads Prolific's ids and has a pay list
    judges_own_drawings: bool = False
    has_rounds: bool = False  # a finisher may play on, with items not yet seen
    machine_judges_at_reveal: bool = False
    ending: Ending = Ending.SCORE

    # Blinding
    withholds_stimuli: bool = False  # until its last judge ends, public pages hide its drawings
    is_public: bool = False  # the site links to it, so it shows no withheld drawing

    # Results
    is_experiment: bool = False  # has exclusion rules, a frozen plan, and feedback only in blocks
    has_planned_sample: bool = False  # a result is provisional until the planned judges finish
    is_shared_with_staff: bool = False  # every researcher may read one that has no owner

    # Pages
    has_navigation: bool = True  # the site's menu
    has_withdraw_button: bool = False  # and whoever presses it cannot join again
    other_players: str = "Other people"
    score_caveat: str = ""
    results_caveat: str = ""

    @property
    def collects_drawings(self) -> bool:
        return self.drawers is not Who.NOBODY

    @property
    def has_trials(self) -> bool:
        return self.judges is not Who.NOBODY

    @property
    def has_result_pages(self) -> bool:
        """Whether a round ends at an address of its own. A class's waits on its teacher."""
        return self.ending is Ending.SCORE and not self.has_projector

    @property
    def has_drawing_phase(self) -> bool:
        """Whether its trials are made from what its own participants draw first."""
        return self.collects_drawings and self.has_trials


STUDY = Rules(
    name="study",
    label="Study",
    is_managed=True,
    recruits=True,
    ending=Ending.COMPLETION_CODE,
    withholds_stimuli=True,
    is_experiment=True,
    has_planned_sample=True,
    has_navigation=False,
    has_withdraw_button=True,
)

COLLECTION = Rules(
    name="collection",
    label="Collection of drawings",
    is_managed=True,
    drawers=Who.EVERYONE,
    judges=Who.NOBODY,
    recruits=True,
    ending=Ending.COMPLETION_CODE,
    is_experiment=True,
    has_navigation=False,
    has_withdraw_button=True,
)

DEMO = Rules(
    name="demo",
    label="Demonstration",
    has_rounds=True,
    is_public=True,
    has_planned_sample=True,
    is_shared_with_staff=True,
)

PRACTICE = Rules(
    name="practice",
    label="Practice on their own drawings",
    game=Game(
        title="Practice",
        design={"prompts": 5, "cells": 1, "trials": 5},
        heading="Do you know your own hand?",
        lede="A Turing test for one. It takes about two minutes.",
        button="Start practice",
        person="You",
        about="One copy is yours, and both are in the same pen.",
        steps={
            "Copy": "The machine invents five characters. You copy each, and so does it.",
            "Judge": "Both copies come back in the same pen. Pick the machine’s.",
            "Score": "See which were yours, and which fooled you.",
        },
    ),
    drawers=Who.EVERYONE,
    admits_guests=False,
    judges_own_drawings=True,
    is_shared_with_staff=True,
    score_caveat="This was practice on your own drawings, so it says little about the machine.",
    results_caveat=(
        "This is practice: a visitor judged their own drawings, so it says nothing about how "
        "others would do."
    ),
)

DUEL = Rules(
    name="duel",
    label="Duel",
    game=Game(
        title="Duel",
        design={"prompts": 1, "copies": 4, "cells": 4, "trials": 1},
        heading="Duel the machine",
        lede="Can your friends tell your handwriting from a program’s?",
        button="Start a duel",
        person="Your friend",
        about="Your friend copied the character four times, and so did a machine.",
        invitation="Your friend and a machine both copied this character. Can you tell who is who?",
        steps={
            "Copy": "Copy a newly invented character four times. The machine does the same.",
            "Share": "Friends open your link and pick the grid they think is the machine’s.",
            "Reveal": "Show everyone who was who, and what a machine judge guessed.",
        },
    ),
    drawers=Who.HOST,
    judges=Who.GUESTS,
    machine_judges_at_reveal=True,
    ending=Ending.HOST_REVEAL,
)

CLASS = Rules(
    name="class",
    label="Class",
    game=Game(
        title="Class",
        design={"prompts": 3, "cells": 1, "trials": 12, "items": 5_000},
        subjects_per_prompt=4,
        heading="A Turing test for the whole room",
        lede=(
            "Ten minutes, a projector and everyone’s phones. Nobody signs in or installs anything."
        ),
        button="Start a class",
        person="Classmate",
        about="A classmate copied the character, and so did a machine.",
        invitation="Copy a few characters, then try to tell your classmates from a machine.",
        steps={
            "Draw": "Students scan a QR code and copy three characters. So does the machine.",
            "Judge": (
                "Each sees twelve pairs, a classmate beside the machine, and picks the machine."
            ),
            "Reveal": (
                "The projector shows how often the room was right, and which drawings fooled it."
            ),
        },
    ),
    has_projector=True,
    drawers=Who.EVERYONE,
    has_navigation=False,
    has_withdraw_button=True,
    other_players="Your classmates",
)

KINDS = {rules.name: rules for rules in (STUDY, COLLECTION, DEMO, PRACTICE, DUEL, CLASS)}


def where(holds: Callable[[Rules], bool]) -> list[str]:
    """The names of the kinds whose rules pass a test, for a query's `kind__in`."""
    return [name for name, rules in KINDS.items() if holds(rules)]
