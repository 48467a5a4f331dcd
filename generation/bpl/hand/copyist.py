"""The copyist: where another person would put each point of a figure.

It is a flow (Lipman et al., 2023) from smooth noise to the moves between two people's drawings of
one character. So it has learned what people keep, such as straight lines, junctions and loops, and
what was only the target's accident.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from generation.bpl.hand import transformer
from generation.bpl.hand.transformer import Array, Figures
from generation.ink.arrays import Floats, Singles
from generation.ink.weights import Provenance, read_weights, write_weights

SCALE = 4.0  # units, the spread of a point's move in x or y at looseness 1
# The noise has the spectrum of people's moves. Each row is a scale across the page and one along
# the stroke, in units, and its variance.
SPECTRUM = np.array(
    [
        (24.0, np.inf, 0.55),
        (9.0, np.inf, 0.17),
        (np.inf, 20.0, 0.08),
        (np.inf, 5.0, 0.08),
        (np.inf, 2.0, 0.02),
        (np.inf, 0.5, 0.001),
    ]
)
WAVES = 16  # of each scale
DRAWS = 4, WAVES, len(SPECTRUM)  # normal numbers that make one figure's noise
FREQUENCIES = np.vstack([1 / SPECTRUM.T[[0, 0, 1]], np.full(len(SPECTRUM), 100.0)])[:, None]
HEIGHTS = np.tile(np.sqrt(2 * SPECTRUM[:, 2] / WAVES), WAVES)
TIMES = 0.0, 0.25, 0.53, 0.8, 1.0


@dataclass(frozen=True, eq=False)
class Copyist:
    """The network's weights."""

    weights: Mapping[str, Singles]

    def copies(
        self,
        targets: Sequence[Sequence[Floats]],
        settings: Floats,
        draws: Floats,
        faithfulness: Floats,
    ) -> list[list[Floats]]:
        """The strokes of each target, moved. They come from `evened`; further columns are kept.

        Each target has a row of `settings`, from `settings_of`, and an array of DRAWS. The network
        takes small loops and hooks for accidents, and on average removes them. `faithfulness` is
        the share of that average move which each copy takes back.
        """
        laid = [transformer.laid_out(strokes) for strokes in targets]
        figures, settings = Figures.padded(laid), settings.astype(np.float32)
        scale = SCALE * np.exp(settings[:, :1, None])

        def flow(moves: Singles, time: float) -> Singles:
            times, moving = np.full_like(settings[:, :1], time), figures.moving(moves, scale)
            return transformer.velocity(self.weights, figures, moving, settings, times)

        moves, mean = integrated(flow, noise(figures, draws.astype(np.float32)))
        kept = moves - faithfulness[:, None, None] * mean
        for own, moved in zip(laid, scale * kept, strict=True):
            own[:, 2:4] += moved[: len(own)]
        return [np.split(own[:, 2:], np.flatnonzero(own[:, 0] == 0)[1:]) for own in laid]

    def save(self, path: Path, provenance: Provenance) -> None:
        """Write an npz file, at half precision."""
        write_weights(path, {n: w.astype(np.float16) for n, w in self.weights.items()}, provenance)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        return cls({name: w.astype(np.float32) for name, w in read_weights(path).items()})


def integrated(
    flow: Callable[[Singles, float], Singles], start: Singles
) -> tuple[Singles, Singles]:
    """Where a flow ends (Adams-Bashforth, of order 2), and the mean that its first step aims at."""
    earlier = flow(start, 0.0)
    state, mean = start + TIMES[1] * earlier, start + earlier
    for before, time, after in zip(TIMES, TIMES[1:], TIMES[2:], strict=False):
        now, span = flow(state, time), after - time
        state, earlier = state + span * (now + (now - earlier) * span / 2 / (time - before)), now
    return state, mean


def settings_of(
    looseness: Floats,
    fluency: float | Floats,
    is_target_traced: bool | Floats,
    is_copy_traced: bool | Floats = False,
) -> Floats:
    """Rows for the network. The last says that the figure was turned, as only training does."""
    columns = np.log(looseness), fluency, is_target_traced, is_copy_traced, 0.0
    return np.column_stack(np.broadcast_arrays(*columns))


def noise(figures: Figures, draws: Array) -> Array:
    """A sum of waves for each figure. Figures that share some waves' draws are moved alike."""
    xp, like = figures.xp, {"dtype": draws.dtype, "device": draws.device}
    waves = (draws * xp.asarray(FREQUENCIES, **like)).reshape(len(draws), 4, -1)
    places = xp.concatenate([figures.xy, figures.along[..., None]], axis=2)
    phases, heights = places @ waves[:, :3] + waves[:, 3:], xp.asarray(HEIGHTS, **like)
    return xp.stack([xp.cos(phases) @ heights, xp.sin(phases) @ heights], axis=2)
