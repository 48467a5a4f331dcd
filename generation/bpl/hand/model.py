"""The hand: copies of a character, a word or a doodle, as the people of a `Style` would draw them.

Each imagined writer reads the figure as ideal parts, gives the parts new measurements while their
relations hold, plans the strokes, and carries the plan out with their own instrument.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand.motor import LEAST_NOISE, MOST_NOISE, Motor, batched
from generation.bpl.hand.paths import as_drawing, sampled, sharpened
from generation.bpl.hand.planning import Plan, Writers
from generation.bpl.hand.posing import Poses, framed
from generation.bpl.hand.relations import Figure
from generation.bpl.hand.style import Specimen, Style
from generation.bpl.hand.texture import pooled, texture
from generation.ink.arrays import Floats, Singles
from generation.ink.drawing import FRAME, Drawing
from generation.ink.errors import InputError
from generation.ink.geometry import as_points, as_xy, parted
from generation.ink.picture import Ink, Picture
from generation.ink.weights import Provenance, read_weights, write_weights

WEIGHTS = Path(__file__).parent / "weights"
PLANNED = 12  # examples at once; more would take memory, and save no time
MANY = Style()


@dataclass(frozen=True, eq=False)
class Hand:
    """The `motor` model, the `planner` of strokes, and the pooled textures of their `drawers`.

    Paths are (n, 2) arrays of x and y in the frame, at any spacing.
    """

    motor: Motor
    planner: Mapping[str, Singles]
    drawers: Floats

    def exemplars(
        self,
        target: Ink | Sequence[Floats],
        count: int,
        rng: np.random.Generator,
        style: Style = MANY,
    ) -> list[Drawing]:
        """New examples of strokes, of a picture at any resolution, or of paths."""
        specimen = Specimen.of(target)
        # Omniglot's pictures are too coarse to show their texture, but we know who drew them.
        is_coarse = isinstance(target, Picture) and target.pixels.shape == (FRAME, FRAME)
        if isinstance(target, Ink) and not is_coarse and not len(style.textures):
            style = replace(style, textures=texture(specimen.strokes)[None], tick=specimen.tick)
        writers, styles = (
            Writers(specimen, style, self.planner, rng),
            self._styles(style, count, rng),
        )
        drawings = []
        for first in range(0, count, PLANNED):
            plans = writers.plans(first, min(PLANNED, count - first))
            for strokes in self._executed(plans, styles[first : first + PLANNED], rng):
                drawing = as_drawing([sharpened(stroke) for stroke in strokes], specimen.unit)
                drawings.append(Drawing(tuple(framed(sampled(drawing, style.tick)))))
        return drawings

    def write(
        self, paths: Sequence[Floats], rng: np.random.Generator, style: Style = MANY
    ) -> Drawing:
        """A new character's paths as one person would draw them, in the same proportions."""
        careful = replace(style, writers=None, looseness=c.LOOSENESS_OF_ONE, poses=Poses.usual(0))
        return self.exemplars(paths, 1, rng, careful)[0]

    def timed(self, paths: Sequence[Floats], rng: np.random.Generator) -> Drawing:
        """The paths as they are, in their order, with one person's speed, pauses and lifts."""
        specimen = Specimen.of(paths)
        strokes = [np.column_stack([p, np.zeros(len(p)), p]) for p in specimen.paths]
        rows, batch = batched([strokes], self._styles(MANY, 1, rng), np.full(len(strokes), np.nan))
        levels = np.tile([LEAST_NOISE[0], MOST_NOISE[1]], (len(strokes), 1))
        rows[:, 2] = self.motor.run(rows, batch, levels, rng)[:, 2]
        return as_drawing(parted(rows, batch.bounds), specimen.unit)

    def _styles(self, style: Style, count: int, rng: np.random.Generator) -> Floats:
        """The motor model's style for each example. Writers take turns."""
        writers, seen = min(style.writers or count, count), style.textures
        if len(seen):
            shares = np.array_split(
                rng.permutation(len(seen)), min(style.writers or len(seen), len(seen))
            )
            hands = np.array([pooled(seen[share]) for share in shares[:writers]])
        else:
            hands = rng.permutation(self.drawers)[:writers]
        return np.array([self.motor.style(hands[number % len(hands)]) for number in range(count)])

    def _executed(
        self, plans: Sequence[Plan], styles: Floats, rng: np.random.Generator
    ) -> Iterator[list[Floats]]:
        """Writers watch their ink, and keep to the plan's relations as they go."""
        counts = [len(plan.strokes) for plan in plans]
        looseness = np.repeat([plan.looseness for plan in plans], counts)
        rows, batch = batched([plan.strokes for plan in plans], styles, c.DISTANCE * looseness)
        extents = np.array([np.ptp(s[:, :2], axis=0).max() for plan in plans for s in plan.strokes])
        in_place = np.minimum(c.NOISE * looseness, 0.4 + 0.2 * extents)
        levels = np.column_stack([in_place, np.repeat([plan.time_noise for plan in plans], counts)])
        figure = Figure(*([stroke[:, :2] for stroke in plan.strokes] for plan in plans))
        rows = self.motor.run(
            rows, batch, levels, rng, lambda xy: as_xy(figure.mended(as_points(xy)))
        )
        strokes = iter(parted(rows, batch.bounds))
        return ([next(strokes) for _ in range(count)] for count in counts)

    def save(self, path: Path, provenance: Provenance) -> None:
        """Write an npz file, with the networks at half precision."""
        networks = {"motor": self.motor.weights, "planner": self.planner}
        arrays = {
            f"{network}/{name}": weight.astype(np.float16)
            for network, weights in networks.items()
            for name, weight in weights.items()
        }
        textures = {"mean": self.motor.mean, "spread": self.motor.spread, "drawers": self.drawers}
        write_weights(path, {**arrays, **textures}, provenance)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        arrays = read_weights(path)
        if "drawers" not in arrays:
            raise InputError(
                f"{path.name} is not a hand that this release draws with. Train it again: "
                f"inkling learn hand DATA --out {path.name}"
            )

        def network(prefix: str) -> dict[str, Singles]:
            names = (name for name in arrays if name.startswith(prefix))
            return {name.removeprefix(prefix): arrays[name].astype(np.float32) for name in names}

        motor = Motor(network("motor/"), arrays["mean"], arrays["spread"])
        return cls(motor, network("planner/"), arrays["drawers"])


def weights_path(alphabets: str) -> Path:
    """The shipped file for a set of alphabets, named as in `Settings.prior`."""
    return WEIGHTS / f"{alphabets}.npz"
