"""The hand: copies of a character, a word or a doodle, as the people of a `Style` would draw them.

Each imagined writer reads the figure as ideal parts, gives the parts new measurements while their
relations hold, plans the strokes, and carries the plan out with their own instrument.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand.motor import LEAST_NOISE, MOST_NOISE, Motor, batched
from generation.bpl.hand.order import WORD
from generation.bpl.hand.paths import as_drawing, sharpened
from generation.bpl.hand.planning import Plan, Writers
from generation.bpl.hand.posing import Poses, framed
from generation.bpl.hand.relations import Figure
from generation.bpl.hand.style import Specimen, Style, is_fine
from generation.bpl.hand.texture import pooled
from generation.bpl.hand.watching import closed, pieces_and_loops
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.geometry import as_points, as_xy, parted
from generation.ink.picture import Ink
from generation.ink.weights import Provenance, read_weights, write_weights

WEIGHTS = Path(__file__).parent / "weights"
PLANNED = 12  # examples at once; more would take memory, and save no time
MANY = Style()

Strokes = list[Floats]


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
        style = style.completed(target, specimen)
        writers = Writers(specimen, style, self.planner, rng)
        # People who have been measured are as careless as they are; others look their work over.
        checks = is_fine(target) and (style.looseness is None or writers.characters > WORD)
        styles, drawings = self._styles(style, count, rng), []
        for first in range(0, count, PLANNED):
            numbers = np.arange(first, min(first + PLANNED, count))
            made = self._executed(writers.plans(numbers), styles[numbers], rng)
            if checks:
                made = self._checked(made, writers, numbers, styles[numbers], rng)
            for strokes in made:
                drawing = as_drawing([sharpened(stroke) for stroke in strokes], specimen.unit)
                drawings.append(Drawing(tuple(map(style.device.recorded, framed(drawing.strokes)))))
        return drawings

    def write(
        self, paths: Sequence[Floats], rng: np.random.Generator, style: Style = MANY
    ) -> Drawing:
        """A new character's paths as one person would draw them, in the same proportions."""
        looseness = c.HASTE * style.usual_looseness
        own = replace(style, writers=None, looseness=looseness, poses=Poses.usual(0))
        return self.exemplars(paths, 1, rng, own)[0]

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
            people = min(style.writers or len(seen), len(seen))
            shares = np.array_split(rng.permutation(seen), people)[:writers]
            hands = np.array([pooled(np.repeat(share, c.TRUST, axis=0)) for share in shares])
        else:
            hands = rng.permutation(self.drawers)[:writers]
        return np.array([self.motor.style(hands[number % len(hands)]) for number in range(count)])

    def _checked(
        self,
        made: list[Strokes],
        writers: Writers,
        numbers: Ints,
        styles: Floats,
        rng: np.random.Generator,
    ) -> list[Strokes]:
        """Each copy that has lost the target's pieces or loops is drawn again, with more care."""
        wanted = pieces_and_loops(writers.target.paths)

        def lost(strokes: Strokes) -> float:
            found = pieces_and_loops([stroke[:, :2] for stroke in strokes])
            return np.max(np.abs(found - wanted) / np.maximum(wanted, 1))

        if len(faulty := np.flatnonzero([lost(strokes) > c.LOST for strokes in made])):
            again = self._executed(
                writers.plans(numbers[faulty], c.SECOND_TRY), styles[faulty], rng
            )
            for index, strokes in zip(faulty, again, strict=True):
                made[index] = min(strokes, made[index], key=lost)
        return made

    def _executed(
        self, plans: Sequence[Plan], styles: Floats, rng: np.random.Generator
    ) -> list[Strokes]:
        """Writers watch their ink, and keep to the plan's relations as they go."""
        counts = [len(plan.strokes) for plan in plans]
        looseness = np.sqrt(np.repeat([plan.looseness for plan in plans], counts))
        rows, batch = batched([plan.strokes for plan in plans], styles, c.DISTANCE * looseness)
        extents = np.array([np.ptp(s[:, :2], axis=0).max() for plan in plans for s in plan.strokes])
        in_place = c.NOISE * looseness * np.minimum(extents / c.SMALL_PART + 0.1, 1)
        levels = np.column_stack([in_place, np.repeat([plan.time_noise for plan in plans], counts)])
        figure = Figure(*([stroke[:, :2] for stroke in plan.strokes] for plan in plans))
        rows = self.motor.run(
            rows, batch, levels, rng, lambda xy: as_xy(figure.mended(as_points(xy)))
        )
        strokes = iter(parted(rows, batch.bounds))
        return [
            closed(
                [next(strokes) for _ in plan.strokes],
                [stroke[:, 5:] for stroke in plan.strokes],
                rng.random(2 * len(plan.strokes)) > c.OVERSIGHT * plan.looseness**0.5,
            )
            for plan in plans
        ]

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
