"""Where each setting of a design stands on its form. The first section leads, and the rest fold."""

from dataclasses import dataclass

from judging.design import Codes, Exclusions


@dataclass(frozen=True)
class Section:
    heading: str
    about: str  # read while it is folded
    names: tuple[str, ...]


CODES = tuple(Codes.model_fields)

TEXTS = Section(
    "What participants read",
    "Consent, instructions, quiz and survey. Replace the sample consent before you recruit.",
    ("consent", "instructions", "quiz", "survey"),
)
RECRUITING = Section(
    "Recruiting",
    "Prolific’s codes, and what happens to those who stop partway.",
    (*CODES, "lapse_minutes", "count_unfinished_recruits"),
)
CONDITIONS = Section(
    "Models to compare",
    "Add your own, built-in ones, or other people as a control.",
    ("new_models", "machines"),
)

JUDGING = (
    Section("The main choices", "", ("title", "people", "judges", "trials", "items")),
    CONDITIONS,
    TEXTS,
    Section(
        "What a trial shows",
        "The prompt, and the drawings on each side.",
        ("omniglot_prompt", "prompt", "words", "cells", "movie_ms"),
    ),
    Section(
        "Checks and feedback",
        "Control and catch trials, scores along the way, and pacing.",
        ("control_trials", "catch_trials", "feedback_every", "blank_ms"),
    ),
    Section(
        "Analysis plan",
        "How near 50% counts as a pass, and which judges are excluded.",
        ("margin", *Exclusions.model_fields),
    ),
    RECRUITING,
)

COLLECTION = (
    Section("The main choices", "", ("title", "people", "words", "judges", "prompts")),
    TEXTS,
    Section(
        "What is drawn",
        "The prompts in all, the drawings for each, and a time limit.",
        ("omniglot_prompt", "items", "copies", "seconds_to_draw"),
    ),
    RECRUITING,
)

ACCURACY = (
    Section("The main choices", "", ("title", "judges", "trials", "items", "feedback_every")),
    TEXTS,
    Section(
        "Checks and pacing",
        "Catch trials, who is excluded, and the blank between trials.",
        ("catch_trials", "min_catch_accuracy", "min_median_ms", "blank_ms"),
    ),
    RECRUITING,
)
