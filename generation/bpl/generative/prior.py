"""Everything that BPL learns from background alphabets, and the file that it is kept in."""

from dataclasses import asdict, dataclass, fields, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from generation.bpl.generative.distributions import TABLED_COUNTS, Count, Positions
from generation.bpl.generative.primitives import FlatPrimitives, Primitives, Table
from generation.bpl.generative.program import Attachment
from generation.bpl.settings import Settings
from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME
from generation.ink.weights import Provenance, read_weights, write_weights

WEIGHTS = Path(__file__).parents[1] / "weights"


@dataclass(frozen=True, eq=False)
class Spreads:
    """How far a token strays from its type, as standard deviations.

    `start` and `shift` are for x and y, in px. `stretch` is the affine scales' covariance.
    """

    shape: float
    scale: float
    spot: float
    start: Floats
    stretch: Floats
    shift: Floats

    def widened(self, factor: float) -> Self:
        """With every spread but the affine's multiplied."""
        names = ("shape", "scale", "spot", "start")
        return replace(self, **{name: getattr(self, name) * factor for name in names})


@dataclass(frozen=True, eq=False)
class Prior:
    """The type level's distributions and the token level's spreads."""

    stroke_count: Count  # κ
    substroke_counts: tuple[Count, ...]  # n, for each κ in the table
    primitives: Primitives | FlatPrimitives
    attachments: Floats  # the probability of each Attachment, after the first stroke
    positions: Positions
    precedence: Floats  # weights that say which strokes come first
    spreads: Spreads

    def substroke_count(self, stroke_count: int) -> Count:
        """P(n | κ)."""
        return self.substroke_counts[min(stroke_count, TABLED_COUNTS) - 1]

    @cached_property
    def table(self) -> Table:
        """The primitives, as the parser's kernels take them."""
        return self.primitives.table(self.spreads.shape)

    def flattened(self) -> Self:
        """With nothing learned about types."""
        even = Count.fit([])
        return replace(
            self,
            stroke_count=even,
            substroke_counts=(even,) * TABLED_COUNTS,
            primitives=FlatPrimitives(),
            attachments=np.full(len(Attachment), 1 / len(Attachment)),
            precedence=np.zeros_like(self.precedence),
            positions=Positions(np.full_like(self.positions.densities, 1 / FRAME**2)),
        )

    def save(self, path: Path, provenance: Provenance) -> None:
        """Write the prior as plain arrays."""
        assert isinstance(self.primitives, Primitives), "a flattened prior has nothing to keep"
        arrays = {
            "stroke_count": self.stroke_count.table,
            "substroke_counts": [count.table for count in self.substroke_counts],
            "attachments": self.attachments,
            "positions": self.positions.densities,
            "precedence": self.precedence,
            **asdict(self.primitives),
            **asdict(self.spreads),
        }
        write_weights(path, arrays, provenance)

    @classmethod
    def read(cls, path: Path) -> Self:
        """The prior that `save` wrote."""
        arrays = read_weights(path)

        def part(kind: Any) -> Any:
            return kind(*(arrays[field.name][()] for field in fields(kind)))

        return cls(
            Count(arrays["stroke_count"]),
            tuple(map(Count, arrays["substroke_counts"])),
            part(Primitives),
            arrays["attachments"],
            Positions(arrays["positions"]),
            arrays["precedence"],
            part(Spreads),
        )


def prior_path(settings: Settings) -> Path:
    """The shipped file that these settings read."""
    return WEIGHTS / f"prior-{settings.prior}.npz"


@cache
def load_prior(settings: Settings = Settings(), path: Path | None = None) -> Prior:  # noqa: B008
    """The shipped prior, or the one at `path`, with the lesions that `settings` asks for."""
    prior = Prior.read(path or prior_path(settings))
    if not settings.type_learning:
        prior = prior.flattened()
    if not settings.compositional:
        prior = replace(prior, primitives=FlatPrimitives())
    return replace(prior, spreads=prior.spreads.widened(settings.token_spread))
