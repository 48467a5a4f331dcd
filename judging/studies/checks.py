"""What makes a design unworkable for a study. Stored designs are not checked again."""

from generation import pytorch
from generation.ink.errors import InputError
from judging import presets
from judging.design import MIN_CONTROL_TRIALS, UPLOAD, Design
from judging.models import Study

SMALLEST_BLOCK = 5  # trials; a score over fewer would give away single trials

TURING_SETTINGS = ("conditions", "people", "prompt", "words", "cells", "control_trials", "margin")


class SettingError(InputError):
    """A fault that lies with one setting of a design."""

    def __init__(self, setting: str, message: str) -> None:
        super().__init__(message)
        self.setting = setting


def check(study: Study, design: Design) -> None:
    """Raise InputError if the study could not be run with this design."""
    _check_codes(design)
    if test := presets.accuracy_test(study.preset):
        _check_accuracy_test(study, test, design)
    elif study.rules.is_managed:
        _check_people(presets.find_test(study.preset), design, study.rules.has_trials)
    if study.rules.has_trials:
        _check_judging(study, design)
    else:
        _check_collecting(presets.find_test(study.preset), design)


def _check_accuracy_test(study: Study, test: presets.AccuracyTest, design: Design) -> None:
    if not study.rules.has_trials:
        raise InputError(f"“{test.title}” has no drawings to collect.")
    if test.item_source is presets.ItemSource.SCENES:
        pytorch.require("The question test")
    if test.most_items and design.items > test.most_items:
        raise SettingError("items", f"This test has {test.most_items} items in all.")
    usual = test.design()
    for name in TURING_SETTINGS if study.rules.is_managed else ():
        if getattr(design, name) != getattr(usual, name):
            raise SettingError(name, "This setting is for Turing tests.")
    if design.exclusions.max_same_side is not None:
        raise SettingError("exclusions.max_same_side", "This test has no sides.")


def _check_people(test: presets.TuringTest, design: Design, has_trials: bool) -> None:
    if test.asks_for_words and design.people not in (UPLOAD, "collection"):
        raise SettingError("people", "No data set has these: upload the people, or collect them.")
    is_upload = has_trials and design.people == UPLOAD
    if test.prompt_in(design) != test.prompt and not is_upload:
        raise SettingError("prompt", "Only uploaded people can have another kind of prompt.")
    if design.words and not (is_upload or (test.asks_for_words and not has_trials)):
        raise SettingError("words", "Words go with uploaded people, or a collection of words.")


def _check_collecting(test: presets.TuringTest, design: Design) -> None:
    if design.conditions:
        raise SettingError("conditions", "A collection has no conditions.")
    if design.people == "collection" or (design.people == UPLOAD and not test.asks_for_words):
        raise SettingError("people", "A collection takes prompts from a data set.")
    if test.asks_for_words and not design.words:
        raise SettingError("words", "List the words that drawers are to be given.")
    count = len(design.words) or design.items
    if test.prompt != "none" and design.prompts > count:
        raise SettingError(
            "prompts", f"Each drawer cannot have {design.prompts} prompts of {count} in all."
        )


def _check_judging(study: Study, design: Design) -> None:
    if not design.conditions:
        raise SettingError("conditions", "A study needs at least one condition.")
    if study.rules.is_experiment and 0 < design.feedback_every < SMALLEST_BLOCK:
        raise SettingError(
            "feedback_every", f"Feedback comes in blocks of at least {SMALLEST_BLOCK} trials."
        )
    if study.rules.is_experiment and design.trials > design.items:
        raise SettingError(
            "trials",
            f"A judge sees no item twice, so {design.trials} trials need more than the "
            f"{design.items} items in each condition.",
        )
    if 0 < design.control_trials < MIN_CONTROL_TRIALS:
        raise SettingError(
            "control_trials",
            f"Nobody can beat chance on fewer than {MIN_CONTROL_TRIALS} control trials.",
        )
    try:
        presets.find(study.preset).check(design)
    except InputError as error:
        raise SettingError("conditions", str(error)) from error


def _check_codes(design: Design) -> None:
    """The other codes may be the same, since each asks for the study to be returned."""
    for name, code in design.codes:
        if name != "done" and code.casefold() == design.codes.done.casefold():
            raise SettingError(
                name, "This is the completion code too, so people who did nothing would be paid."
            )
