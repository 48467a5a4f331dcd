"""The machine judge's report. It is quick to import, since a web process reads stored ones."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from judging.stats.level import Level


@dataclass(frozen=True)
class Control:
    """How the judge did on trials whose answer is known."""

    name: str
    level: float
    expected: str
    passed: bool


@dataclass(frozen=True)
class Report:
    """A machine-judged ID level. It says nothing of what people would notice."""

    levels: dict[str, Level]  # of each kind of judge
    tells: tuple[str, ...]  # what gave the machine away, in plain words
    across_groups: bool  # False: there was one group, so the judge was scored on drawers it knew
    missing: str = ""  # a sentence on any kind of judge that could not run
    controls: tuple[Control, ...] = ()

    @property
    def kind(self) -> str:
        """The strongest kind of judge."""
        return max(self.levels, key=lambda kind: self.levels[kind].level)

    @property
    def level(self) -> Level:
        return self.levels[self.kind]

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
        )
