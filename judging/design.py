"""Everything a researcher chooses about a study. Opening the study freezes it."""

import secrets
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    StringConstraints,
    model_validator,
)

# What a condition's `machine` can be, besides the name of a model in the registry.
UPLOAD = "upload"  # the researcher's own outputs; as `people`, their own people's drawings
PEOPLE = "people"  # other people: the control
ORIGINAL = "2015:"  # prefix of a source of the 2015 stimuli, as in "2015:one-spline"

CONTROL_TRIALS = 8  # the fewest at which a judge can miss one, and still beat chance
MIN_CONTROL_TRIALS = 5  # with fewer, even a full score does not beat chance
MAX_LAPSE_MINUTES = 365 * 24 * 60
MAX_BLOCK = 1_000  # trials, which is more than any judge has

# Omniglot's evaluation alphabets, or the background ones that our models learned from; the 2015
# people's strokes, or the images of them that judges saw; drawings collected here; or an upload.
People = Literal["omniglot", "omniglot-background", "2015", "2015-images", "collection", "upload"]
PromptKind = Literal["image", "images", "photo", "text", "none"]

Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=20_000)]
Code = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9]{1,32}$")]
Share = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=1, le=600)]
OFF = BeforeValidator(lambda value: None if value is False else value)  # TOML has no null


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Arm(Frozen):
    """One condition: the source that is compared with the people."""

    name: Name
    machine: Name


class QuizQuestion(Frozen):
    text: Line
    options: tuple[Line, ...] = Field(min_length=2, max_length=8)
    answer: int = Field(ge=0, description="The right option, counted from 0")

    @model_validator(mode="after")
    def _answer_is_an_option(self) -> Self:
        if self.answer >= len(self.options):
            raise ValueError(f"The answer to {self.text!r} is not one of its options.")
        return self


class Exclusions(Frozen):
    """When a judge is left out of the analysis. None turns a rule off."""

    min_catch_accuracy: Annotated[Share | None, OFF] = 0.75
    min_median_ms: Annotated[NonNegativeInt | None, OFF] = 500
    max_same_side: Annotated[Share | None, OFF] = 0.95


def _new_code() -> str:
    return secrets.token_hex(4).upper()


class Codes(Frozen):
    """The codes for Prolific. `done` pays; `full` is for all who are turned away."""

    done: Code = Field(default_factory=_new_code)
    declined: Code = Field(default_factory=_new_code)
    failed_quiz: Code = Field(default_factory=_new_code)
    full: Code = Field(default_factory=_new_code)


class Design(Frozen):
    # Stimuli
    conditions: tuple[Arm, ...] = Field(default=(), max_length=20)
    people: People = "2015"
    people_collection: int | None = Field(
        default=None, description="Its id, if people is 'collection'"
    )
    prompt: PromptKind | None = Field(
        default=None, description="For uploaded people, in place of the test's own kind"
    )
    words: tuple[Line, ...] = Field(
        default=(),
        max_length=5_000,
        description="What a collection asks for, or the only targets to use of uploaded people",
    )
    # A design that was stored without this setting goes on showing the drawings that it showed.
    omniglot_prompt: Literal["typical", "arbitrary"] = "arbitrary"
    items: int = Field(default=200, ge=1, le=5_000, description="The most items in each condition")
    cells: int = Field(default=9, ge=1, le=9, description="Drawings on each side of a trial")
    seed: int = Field(default_factory=lambda: secrets.randbits(31), ge=0)

    # Participants' pages; an empty text or list skips that page
    consent: Text = ""
    instructions: Text = ""
    quiz: tuple[QuizQuestion, ...] = Field(default=(), max_length=20)
    trials: int = Field(
        default=49, ge=1, le=500, description="For each judge, besides catch and control trials"
    )
    catch_trials: int = Field(default=0, ge=0, le=20)
    control_trials: int = Field(default=0, ge=0, le=40, description="With a plainly flawed machine")
    feedback_every: int = Field(
        default=10, ge=0, le=MAX_BLOCK, description="Trials in a block; 0 shows no score"
    )
    blank_ms: int = Field(default=0, ge=0, le=5_000, description="An empty screen between trials")
    movie_ms: int = Field(default=5_000, ge=500, le=20_000, description="How long each movie plays")
    survey: tuple[Line, ...] = Field(default=(), max_length=20)
    codes: Codes = Field(default_factory=Codes)

    # Where participants draw
    prompts: int = Field(default=3, ge=1, le=200, description="Prompts for each drawer")
    copies: int = Field(default=1, ge=1, le=40, description="Drawings for each prompt")
    seconds_to_draw: Annotated[Seconds | None, OFF] = None

    # The analysis plan
    judges: int = Field(default=80, ge=1, le=100_000, description="Planned, in each condition")
    lapse_minutes: int = Field(
        default=30,
        ge=2,
        le=MAX_LAPSE_MINUTES,
        description="Idle time after which a place is refilled",
    )
    count_unfinished_recruits: bool = Field(
        default=False, description="Else they are taken to have returned the study, and withdrawn"
    )
    margin: float = Field(default=0.05, gt=0, lt=0.5, description="Equivalence: 0.5 ± this")
    exclusions: Exclusions = Exclusions()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        names = [arm.name for arm in self.conditions]
        if len(set(names)) < len(names):
            raise ValueError("Two conditions have the same name.")
        if len(set(self.survey)) < len(self.survey):
            raise ValueError("The survey asks the same question twice.")
        if len(set(self.words)) < len(self.words):
            raise ValueError("A word is listed twice.")
        if (self.people == "collection") != (self.people_collection is not None):
            raise ValueError("Choose a collection exactly when the people come from one.")
        return self

    @property
    def all_trials(self) -> int:
        """How many trials a judge answers."""
        return self.trials + self.catch_trials + self.control_trials

    def but(self, **changes: object) -> Self:
        """A checked copy with some fields changed."""
        return self.model_validate({**self.model_dump(), **changes})
