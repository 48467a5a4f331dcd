"""The learned hand: new examples of a character, as different people would draw them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from generation.bpl.hand import dots, order, pen, timing
from generation.bpl.hand.mending import mended
from generation.bpl.hand.network import Layers, Network
from generation.bpl.hand.paths import DOT, spaced, steadied
from generation.bpl.hand.placing import framed, sized
from generation.bpl.hand.precedents import Precedents
from generation.bpl.hand.springs import Kind, Springs
from generation.bpl.hand.tidying import tidied
from generation.bpl.hand.variation import Freedom, Variation
from generation.ink.arrays import Floats
from generation.ink.drawing import CENTRE, Drawing
from generation.ink.errors import InputError
from generation.ink.geometry import ink_length
from generation.ink.weights import Provenance, read_weights, write_weights

WEIGHTS = Path(__file__).parent / "weights"
NETWORKS = ("tidier", "planner", "pen", "clock")
LONGEST = 5_000  # px of line; Omniglot's median is about 200
SMALLEST = 24.0  # px across; a smaller character is drawn at this size, and then shrunk
SPECK = 5.0  # px across; a smaller one is a dot
# These were set by hand, on background alphabets that have no pen data and so are in no fit.
LOOSENESS = {Kind.SHIFT_X: 1.5, Kind.SHIFT_Y: 1.5, Kind.STRETCH: 2.2, Kind.BEND: -2.0}
OF_TYPE = Freedom(
    gain=1.85,
    unevenness=0.2,
    looseness=LOOSENESS,
    tips=3.5,
    aspect=0.45,
    shear=1.15,
    crush=0.75,
    echo=0.7,
    balancing=3,
)
OF_TOKEN = Freedom(
    gain=1.42,
    unevenness=0.6,
    looseness=LOOSENESS,
    tips=3.0,
    aspect=0.3,
    shear=0.9,
    crush=0.55,
    echo=0.25,
    balancing=1,
)
MARGINS = (1.0, 7.0)  # px; people see the frame's edge coming, and stop short of it
SCATTER = 0.9  # of a precedent's offset: one alphabet's drawers differ less than all drawers do
MANNER = np.array([0.35, -0.2, -0.4])  # added to a precedent's: our guides are rougher than types


@dataclass(frozen=True, eq=False)
class Hand:
    """How people's examples of one character vary, all learned from the same drawers.

    The `springs` vary a character's proportions, and the `tidier` takes out a drawer's wobble:
    together they guess a type from one token. For each new token, the `precedents` supply a drawer,
    in whose style the `planner` picks strokes, the `pen` draws them and the `clock` times them.

    Paths are (n, 2) arrays of x and y in the frame, at any spacing.
    """

    springs: Springs
    tidier: Network
    planner: Network
    pen: Network
    clock: Network
    precedents: Precedents

    def exemplars(
        self, paths: Sequence[Floats], count: int, rng: np.random.Generator
    ) -> list[Drawing]:
        """New examples, by different drawers, of the character that `paths` are one example of."""
        zoom = _zoom(paths)
        token = _even([CENTRE + zoom * (path - CENTRE) for path in paths])
        (like,) = self.precedents.like(token, 1, rng)
        common = self.precedents.type_placement(token, like)
        varied = Variation(sized(token, common), self.springs, OF_TYPE).sample(rng)
        tidy = sized(tidied(varied, token, self.tidier.of(0)), common)
        variation, pieces = Variation(tidy, self.springs, OF_TOKEN), order.cut(token, rng)
        drawings = []
        for row in self.precedents.like(tidy, count, rng):
            own = sized(variation.sample(rng), common + SCATTER * self.precedents.offsets[row])
            drawing = self._draw(own, token, pieces, row, rng)
            drawings.append(drawing.moved(1 / zoom, [CENTRE * (1 - 1 / zoom)] * 2))
        return drawings

    def write(self, paths: Sequence[Floats], rng: np.random.Generator) -> Drawing:
        """A new character's paths as one person would draw them, in the same proportions."""
        even = _even(paths)
        (row,) = self.precedents.like(even, 1, rng)
        tidy = tidied(even, even, self.tidier.of(0))
        return self._draw(tidy, even, order.cut(even, rng), row, rng)

    def timed(self, paths: Sequence[Floats], rng: np.random.Generator) -> Drawing:
        """The paths as they are, in their order, with one person's speed, pauses and lifts."""
        drawer = rng.choice(self.precedents.drawers)
        return timing.timed([spaced(path) for path in paths], self.clock.of(drawer), rng)

    def _draw(
        self,
        paths: list[Floats],
        meant: list[Floats],
        pieces: order.Pieces,
        row: int,
        rng: np.random.Generator,
    ) -> Drawing:
        """Draw `paths` as in the precedent `row`. Ends should touch where those of `meant` do."""
        drawer, manner = self.precedents.drawers[row], self.precedents.manners[row] + MANNER
        both = [np.hstack(pair) for pair in zip(paths, meant, strict=True)]
        moves = order.plan(pieces, self.planner.of(drawer), rng)
        strokes = [spaced(stroke) for stroke in pieces.strokes(both, moves)]
        guides = [stroke[:, :2] for stroke in strokes]
        ink = pen.follow(guides, manner, self.pen.of(drawer), rng)
        ink = [path if len(guide) > DOT else guide for guide, path in zip(guides, ink, strict=True)]
        ink = mended(ink, [stroke[:, 2:] for stroke in strokes])
        bold = dots.boldness(rng)
        ink = [path if len(path) > DOT else dots.dabbed(path, bold, rng) for path in ink]
        return timing.timed(framed(ink, rng.uniform(*MARGINS)), self.clock.of(drawer), rng)

    def save(self, path: Path, provenance: Provenance) -> None:
        """Write an npz file, at half precision."""
        arrays = {
            f"precedents.{f.name}": getattr(self.precedents, f.name) for f in fields(Precedents)
        }
        arrays["spreads"] = self.springs.spreads
        networks = {name: getattr(self, name) for name in NETWORKS}
        for name, network in {"stiffener": self.springs.network, **networks}.items():
            parts = {**network.layers._asdict(), "styles": network.styles}
            arrays |= {f"{name}.{part}": array for part, array in parts.items()}
        halved = {
            name: a.astype(np.float16) if a.dtype.kind == "f" else a for name, a in arrays.items()
        }
        write_weights(path, halved, provenance)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        arrays = read_weights(path)

        def network(name: str) -> Network:
            *layers, styles = (
                np.ascontiguousarray(arrays[f"{name}.{part}"], np.float32)
                for part in (*Layers._fields, "styles")
            )
            return Network(Layers(*layers), styles)

        drawers, *columns = (arrays[f"precedents.{f.name}"] for f in fields(Precedents))
        return cls(
            springs=Springs(network("stiffener"), arrays["spreads"].astype(np.float64)),
            precedents=Precedents(drawers, *(column.astype(np.float64) for column in columns)),
            **{name: network(name) for name in NETWORKS},
        )


def weights_path(alphabets: str) -> Path:
    """The shipped file for a set of alphabets, named as in `Settings.prior`."""
    return WEIGHTS / f"{alphabets}.npz"


def _zoom(paths: Sequence[Floats]) -> float:
    """How much to enlarge a small character while it is drawn."""
    span = float(np.ptp(np.concatenate(paths), axis=0).max())
    small = SPECK < span < SMALLEST and ink_length(paths) * SMALLEST / span < LONGEST
    return SMALLEST / span if small else 1.0


def _even(paths: Sequence[Floats]) -> list[Floats]:
    if (length := ink_length(paths)) > LONGEST:
        raise InputError(f"The character has {length:,.0f} px of line; the limit is {LONGEST:,}.")
    return dots.tapped([spaced(steadied(path)) for path in paths])
