"""The machine judge's report. It is quick to import, since a web process reads stored ones."""

from dataclasses import asdict, dataclass
from itertools import zip_longest
from typing import Any, Self

from judging.stats.level import CHANCE, Level
from judging.stats.text import interval
from judging.stats.verdict import counted, percent

PEOPLE, ONE_SPLINE, AFFINE = "People against people", "One-spline lesion", "Affine copies"
FAKES = {
    ONE_SPLINE: "a model that draws each figure in one stroke",
    AFFINE: "a copier of the prompt",
}


@dataclass(frozen=True)
class Control:
    """How the judge did on trials whose answer is known."""

    name: str
    level: float
    expected: str
    passed: bool

    @property
    def meaning(self) -> str:
        """What its outcome means for the result."""
        if self.name == PEOPLE and self.passed:
            return "The judge did no better than luck allows at telling people from other people."
        if self.name == PEOPLE:
            return (
                "The judge's score on people against other people was not near 50%. Something "
                "other than the machine, such as particular drawers or too few trials, can move "
                "its scores, so the ID level cannot be trusted."
            )
        if self.passed:
            return f"The judge caught a known fake, {FAKES[self.name]}."
        return (
            f"The judge too often missed a known fake, {FAKES[self.name]}. It is weak on these "
            "drawings, so a low ID level is no pass and a high one may be too low. More trials, "
            "or more drawings on a side, would strengthen it."
        )


@dataclass(frozen=True)
class Report:
    """A machine-judged ID level. It says nothing of what people would notice."""

    levels: dict[str, Level]  # of each kind of judge
    tells: tuple[str, ...]  # what gave the machine away, in plain words
    across_groups: bool  # False: there was one group, so the judge was scored on drawers it knew
    missing: str = ""  # a sentence on any kind of judge that could not run
    controls: tuple[Control, ...] = ()
    awaited: tuple[str, ...] = ()  # controls that have yet to run
    examples: tuple[int, ...] = ()  # for each tell, a trial that shows it: its index, or item's id
    right: tuple[bool, ...] = ()  # on each trial, whether the strongest kind picked the machine

    @property
    def kind(self) -> str:
        """The strongest kind of judge."""
        return max(self.levels, key=lambda kind: self.levels[kind].level)

    @property
    def level(self) -> Level:
        return self.levels[self.kind]

    @property
    def shown_tells(self) -> list[tuple[str, int | None]]:
        """Each tell with its example. Version 0.1 stored none."""
        return list(zip_longest(self.tells, self.examples))

    @property
    def failed(self) -> list[Control]:
        return [control for control in self.controls if not control.passed]

    @property
    def is_caught(self) -> bool:
        return self.level.low > CHANCE

    @property
    def is_sound(self) -> bool:
        """Whether the level may be quoted: its controls have run, and all have passed."""
        return bool(self.controls) and not self.awaited and not self.failed

    @property
    def verdict(self) -> str:
        """One sentence. It gives the level only if that is sound."""
        if self.failed:
            return self._doubt()
        if not self.is_sound:
            return "The machine judge has no verdict, as its controls have not all run."
        level = self.level
        found = (
            f"it picked the machine's in {percent(level.level)} of {counted(level.items, 'trial')} "
            f"({interval(level)}), where guessing gives 50%"
        )
        told = "told" if self.is_caught else "could not tell"
        return f"The machine judge {told} the machine's drawings from people's: {found}."

    def _doubt(self) -> str:
        names = " and ".join(f"“{control.name}”" for control in self.failed)
        failed = f"the control{'s' * (len(self.failed) > 1)} {names} failed"
        if self.is_caught and all(control.name != PEOPLE for control in self.failed):
            return (
                "The machine judge told the machine's drawings from people's, but its score may be "
                f"too low, because {failed}."
            )
        return f"The machine judge has no verdict, because {failed}."

    def __str__(self) -> str:
        level = self.level
        found = f"{level.level:.1%} ({level.low:.1%} to {level.high:.1%}), by {self.kind}"
        return f"{found}. {self.missing}" if self.missing else found

    def as_json(self) -> dict[str, Any]:
        return {"level": asdict(self.level), "kind": self.kind, **asdict(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Version 0.1 stored the strongest kind's level alone."""
        levels = stored.get("levels", {stored["kind"]: stored["level"]})
        return cls(
            {kind: Level(**level) for kind, level in levels.items()},
            tuple(stored["tells"]),
            stored["across_groups"],
            stored.get("missing", ""),
            tuple(Control(**control) for control in stored["controls"]),
            *(tuple(stored.get(name, ())) for name in ("awaited", "examples", "right")),
        )
