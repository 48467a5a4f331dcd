"""What a search reports."""

from dataclasses import dataclass, field

import numpy as np
import sympy
from numpy.typing import NDArray

from generation.ink.arrays import Floats


@dataclass(frozen=True)
class Candidate:
    """A formula, as SymPy and as people read it, with its length in nats and its errors.

    An error is the root mean square on some rows, as a share of their spread: the error of always
    guessing one number. `error` is on the unseen rows, and `seen_error` on those that were fitted.
    """

    formula: sympy.Expr
    text: str
    length: float
    seen_error: float
    error: float


@dataclass(frozen=True, eq=False)
class Points:
    """The rows used: the settings of the formula's variables, the results, and what it predicts.

    `curve` is the formula along its variable, as settings and values, if it has only one.
    """

    variables: dict[str, Floats]
    measured: Floats
    predicted: Floats
    is_unseen: NDArray[np.bool_]
    curve: tuple[Floats, Floats] | None


@dataclass(frozen=True)
class Law:
    """What was found. `best` is the best fit, and it is a law unless `objection` says why not.

    `front` has the formulas that trade length for error, shortest first, and `best` among them.
    """

    target: str
    best: Candidate
    objection: str | None
    front: tuple[Candidate, ...]
    steps: tuple[str, ...]
    samples: int
    points: Points = field(repr=False, compare=False)
    skipped: dict[str, str] = field(default_factory=dict)  # columns, and why
    times: dict[str, str] = field(default_factory=dict)  # dated columns: "days since 2020-03-01"

    @property
    def formula(self) -> sympy.Expr | None:
        return None if self.objection else self.closest

    @property
    def closest(self) -> sympy.Expr:
        return self.best.formula

    @property
    def error(self) -> float:
        return self.best.error

    @property
    def unseen(self) -> int:
        """How many rows played no part in the search."""
        return int(self.points.is_unseen.sum())

    def __str__(self) -> str:
        return "no law found" if self.objection else f"{self.target} = {self.best.text}"
