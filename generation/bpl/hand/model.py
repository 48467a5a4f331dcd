"""The hand: copies of a character, a word or a doodle, as the people of a `Style` would draw them.

Each imagined writer plans a route through the figure, makes their own version of it, and carries
that out with their own instrument.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand.copyist import Copyist
from generation.bpl.hand.device import COARSEST, Device
from generation.bpl.hand.loops import restored
from generation.bpl.hand.motor import LEAST_NOISE, MOST_NOISE, Motor, batched
from generation.bpl.hand.pacing import paced
from generation.bpl.hand.paths import as_drawing, sharpened
from generation.bpl.hand.plan import Plan
from generation.bpl.hand.posing import Poses, framed
from generation.bpl.hand.style import Specimen, Style, is_fine
from generation.bpl.hand.texture import MEASURES, pooled
from generation.bpl.hand.watching import closed, pieces_and_loops, share_lost
from generation.bpl.hand.writers import Writers
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.geometry import parted
from generation.ink.picture import Ink
from generation.ink.weights import Provenance, read_weights, write_weights

WEIGHTS = Path(__file__).parent / "weights"
PLANNED = 12  # examples at once; more would take memory, and save no time
MOST_PAIRS = 2_000_000  # of points, in those examples: the copyist's memory grows with them
MANY = Style()

Strokes = list[Floats]


@dataclass(frozen=True, eq=False)
class Hand:
    """The `copyist`, the `motor` model, the `planner` of strokes and its `drawers'` textures.

    Paths are (n, 2) arrays of x and y in the frame, at any spacing.
    """

    copyist: Copyist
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
        writers = Writers(specimen, style, self.planner, rng, is_fine(target))
        styles, drawings = self._styles(style, count, rng), []
        wanted = pieces_and_loops(specimen.paths) if writers.are_watchful else None
        at_once = int(np.clip(MOST_PAIRS // len(specimen.points) ** 2, 1, PLANNED))
        for first in range(0, count, at_once):
            numbers = np.arange(first, min(first + at_once, count))
            plans = writers.plans(numbers, self.copyist)
            made = self._executed(plans, styles[numbers], writers)
            if wanted is not None:
                made = self._checked(made, wanted, plans, styles[numbers], writers)
            for strokes in made:
                timed = paced(strokes, () if writers.is_author else style.specimens, rng)
                drawing = as_drawing([*map(sharpened, timed)], specimen.unit)
                drawings.append(Drawing(tuple(map(style.device.recorded, framed(drawing.strokes)))))
        return drawings

    def write(
        self, paths: Sequence[Floats], rng: np.random.Generator, style: Style = MANY
    ) -> Drawing:
        """A new character's paths as one person would draw them, in the same proportions.

        People seen only in small pictures get Omniglot's mouse, whose steps a traced line loses.
        """
        if style.is_coarse:
            style = replace(style, device=Device(grid=COARSEST))
        looseness = c.HASTE * style.usual_looseness
        own = replace(style, writers=None, looseness=looseness, poses=Poses.usual(0))
        return self.exemplars(paths, 1, rng, replace(own, are_inventors=True))[0]

    def in_turn(self, style: Style, count: int, rng: np.random.Generator) -> list[Style]:
        """A style to `write` each of `count` characters in. Its writers keep their textures."""
        if not style.writers:
            return [style] * count
        hands = self._hands(style, count, rng)[:, None, :MEASURES]
        return [replace(style, textures=hands[number % len(hands)]) for number in range(count)]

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
        hands = self._hands(style, count, rng)
        return np.array([self.motor.style(hands[number % len(hands)]) for number in range(count)])

    def _hands(self, style: Style, count: int, rng: np.random.Generator) -> Floats:
        """The pooled texture of each writer of `count` examples."""
        writers, seen = min(style.writers or count, count), style.textures
        if not len(seen):
            return rng.permutation(self.drawers)[:writers]
        people = min(style.writers or len(seen), len(seen))
        shares = np.array_split(rng.permutation(seen), people)[:writers]
        return np.array([pooled(np.repeat(share, c.TRUST, axis=0)) for share in shares])

    def _checked(
        self,
        made: list[Strokes],
        wanted: Ints,
        plans: list[Plan],
        styles: Floats,
        writers: Writers,
    ) -> list[Strokes]:
        """Each copy that lacks the `wanted` pieces or loops is drawn again, nearer the target."""
        losses = np.array([share_lost(wanted, strokes) for strokes in made])
        if len(faulty := np.flatnonzero(losses > c.LOST)):
            again = self._executed(
                [plans[n] for n in faulty], styles[faulty], writers, c.SECOND_TRY
            )
            for n, strokes in zip(faulty, again, strict=True):
                made[n] = strokes if share_lost(wanted, strokes) <= losses[n] else made[n]
        return made

    def _executed(
        self, plans: Sequence[Plan], styles: Floats, writers: Writers, freedom: float = 1.0
    ) -> list[Strokes]:
        """The plans as the motor model carries them out, with junctions and tiny loops watched."""
        planned, rng = [plan.strokes(freedom) for plan in plans], writers.rng
        looseness = freedom * np.repeat([plan.looseness for plan in plans], [*map(len, planned)])
        noise = np.interp(writers.style.mousiness, (0, 1), c.NOISE) * np.sqrt(looseness)
        guided = [[stroke[:, [0, 1, 2, 0, 1]] for stroke in strokes] for strokes in planned]
        rows, batch = batched(guided, styles, c.DISTANCE * (noise + 0.4))
        extents = np.array([np.ptp(s[:, :2], axis=0).max() for strokes in planned for s in strokes])
        in_place = noise * np.minimum(extents / c.SMALL_PART + 0.1, 1)
        in_time = np.full_like(noise, c.AUTHORS_TIME_NOISE if writers.is_author else MOST_NOISE[1])
        rows = self.motor.run(rows, batch, np.column_stack([in_place, in_time]), rng)
        made = iter(parted(rows, batch.bounds))
        copies = [[next(made) for _ in strokes] for strokes in planned]
        if not writers.manner.heed:
            return copies
        meant = ([stroke[:, 3:] for stroke in strokes] for strokes in planned)
        return [
            closed(restored(copy, paths, plan.loops), paths)
            for copy, paths, plan in zip(copies, meant, plans, strict=True)
        ]

    def save(self, path: Path, provenance: Provenance) -> None:
        """Write an npz file, and the copyist's beside it, with the networks at half precision."""
        networks = {"motor": self.motor.weights, "planner": self.planner}
        arrays = {
            f"{network}/{name}": weight.astype(np.float16)
            for network, weights in networks.items()
            for name, weight in weights.items()
        }
        textures = {"mean": self.motor.mean, "spread": self.motor.spread, "drawers": self.drawers}
        write_weights(path, {**arrays, **textures}, provenance)
        self.copyist.save(copyist_path(path), provenance)

    @classmethod
    def load(cls, path: Path, copyist: Path | None = None) -> Self:
        """Read what `save` wrote, perhaps with another file's copyist."""
        arrays = read_weights(path)
        if "drawers" not in arrays:
            raise InputError(
                f"{path.name} is not a hand that this release draws with. Train it again: "
                f"inkling learn hand DATA --out {path.name}"
            )
        motor = Motor(read_network(arrays, "motor"), arrays["mean"], arrays["spread"])
        planner = read_network(arrays, "planner")
        return cls(Copyist.load(copyist or copyist_path(path)), motor, planner, arrays["drawers"])


def read_network(arrays: Mapping[str, Floats], network: str) -> dict[str, Singles]:
    """One network's weights, from those of a hand's file."""
    names = (name for name in arrays if name.startswith(f"{network}/"))
    return {name.partition("/")[2]: arrays[name].astype(np.float32) for name in names}


def copyist_path(hand: Path) -> Path:
    """The copyist has a file of its own, since it can also learn from pictures."""
    return hand.with_stem(f"{hand.stem}-copyist")


def weights_path(alphabets: str) -> Path:
    """The shipped file for a set of alphabets, named as in `Settings.prior`."""
    return WEIGHTS / f"{alphabets}.npz"
