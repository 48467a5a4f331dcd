"""What the machine judge found of one model, ready to print, plot or save."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, field
from typing import Any

from generation.ink.picture import Ink
from judging.machine import plot
from judging.machine.report import Control, Report


@dataclass(frozen=True)
class Point:
    """A place on the plot. Either figure is None where the trials cannot give it."""

    diversity: float | None = None  # the standard deviation of one prompt's drawings' features
    recognisability: float | None = None  # the share of drawings that are matched to their prompt


@dataclass(frozen=True)
class Tell:
    """A difference from people, and a blinded trial that shows it."""

    sentence: str
    prompt_name: str
    prompt: Sequence[Ink] = field(repr=False, compare=False)
    people: Sequence[Ink] = field(repr=False, compare=False)
    machine: Sequence[Ink] = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.sentence


@dataclass(frozen=True)
class Difference:
    """One model's ID level less that of `against` on the same trials, with its 95% interval."""

    against: str
    estimate: float
    low: float
    high: float

    def __str__(self) -> str:
        return "{:+.1f} ({:+.1f} to {:+.1f})".format(*(100 * x for x in astuple(self)[1:]))


@dataclass(frozen=True, repr=False)
class Judgement:
    """A machine-judged result. It says nothing of what people would notice."""

    model: str
    report: Report
    point: Point
    people: Point  # their own diversity and recognisability, on the same trials
    cells: int  # drawings on each side of a trial
    tells: tuple[Tell, ...] = ()
    notes: tuple[str, ...] = ()  # what else a reader must know of how the trials were made
    difference: Difference | None = None  # from the first model, where there are several

    @property
    def id_level(self) -> float:
        """The share of trials on which the machine was picked out. Check `is_sound` first."""
        return self.report.level.level

    @property
    def low(self) -> float:
        return self.report.level.low

    @property
    def high(self) -> float:
        return self.report.level.high

    @property
    def trials(self) -> int:
        return self.report.level.items

    @property
    def diversity(self) -> float | None:
        return self.point.diversity

    @property
    def recognisability(self) -> float | None:
        return self.point.recognisability

    @property
    def controls(self) -> tuple[Control, ...]:
        return self.report.controls

    @property
    def is_sound(self) -> bool:
        """Whether every control passed."""
        return self.report.is_sound

    @property
    def verdict(self) -> str:
        return self.report.verdict

    def as_json(self) -> dict[str, Any]:
        names = ("model", "id_level", "low", "high", "verdict", "is_sound", "trials", "cells")
        return {
            **{name: getattr(self, name) for name in names},
            **asdict(self.point),
            "people": asdict(self.people),
            "difference": self.difference and asdict(self.difference),
            "kind": self.report.kind,
            "levels": {kind: level.level for kind, level in self.report.levels.items()},
            "controls": [asdict(each) | {"meaning": each.meaning} for each in self.controls],
            "tells": [tell.sentence for tell in self.tells],
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"{self.model}: {self.verdict}"

    def _repr_svg_(self) -> str:
        return plot.summary(self)
