"""What makes a design unworkable for a study. Stored designs are not checked again."""

from generation.ink.errors import InputError
from judging import presets
from judging.design import MIN_CONTROL_TRIALS, Design
from judging.models import Study

SMALLEST_BLOCK = 5  # trials; a score over fewer would give away single trials


class SettingError(InputError):
    """A fault that lies with one setting of a design."""

    def __init__(self, setting: str, message: str) -> None:
        super().__init__(message)
        self.setting = setting


def check(study: Study, design: Design) -> None:
    """Raise InputError if the study could not be run with this design."""
    _check_codes(design)
    if study.rules.has_trials:
        _check_judging(study, design)
    elif design.conditions or design.people == "collection":
        raise InputError("A collection has no conditions, and takes prompts from a data set.")
    elif presets.find_test(study.preset).has_prompts and design.prompts > design.items:
        raise SettingError(
            "prompts",
            f"Each drawer cannot have {design.prompts} prompts of {design.items} in all.",
        )


def _check_judging(study: Study, design: Design) -> None:
    if not design.conditions:
        raise InputError("A study needs at least one condition.")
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
    presets.find(study.preset).check(design)


def _check_codes(design: Design) -> None:
    """The other codes may be the same, since each asks for the study to be returned."""
    for name, code in design.codes:
        if name != "done" and code.casefold() == design.codes.done.casefold():
            raise SettingError(
                name, "This is the completion code too, so people who did nothing would be paid."
            )
