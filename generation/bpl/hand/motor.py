"""The motor model: carries a plan out as a person would, with their instrument and their pace.

It is a diffusion model over a stroke's points and waits. Noise buries the plan's fine detail, and
the denoiser then puts back a person's (SDEdit; Meng et al., 2022). So a copy has one hand's
wobble, and not the target's with another's on top.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.ndimage import gaussian_filter1d

from generation.bpl.hand import denoiser, texture
from generation.bpl.hand.denoiser import Batch
from generation.ink.arrays import Floats, Singles
from generation.ink.geometry import joined

# The noise in place is a sum over scales: its width in points, and its standard deviation.
SPECTRUM = (0.0, 0.3), (2.0, 0.5), (7.0, 0.8)
LEAST_NOISE = np.array([0.06, 0.06])  # in place and in time
MOST_NOISE = np.array([8.0, 8.0])
STEPS = 5


@dataclass(frozen=True, eq=False)
class Motor:
    """The denoiser's weights, and the mean and spread of each measure of texture in its data."""

    weights: Mapping[str, Singles]
    mean: Floats
    spread: Floats

    def style(self, pooled: Floats) -> Floats:
        """The denoiser's view of a pooled texture. One with no times was traced from pictures."""
        scores = np.nan_to_num((pooled - self.mean) / self.spread).clip(-3.5, 3.5)
        return np.append(scores, np.isnan(pooled[texture.OF_SHAPE]))

    def run(self, plan: Floats, batch: Batch, levels: Floats, rng: np.random.Generator) -> Floats:
        """Rows of x, y and log wait, from a plan of the same, with noise of these `levels`.

        The solver is DPM-Solver++(2M) (Lu et al., 2022), and the levels fall geometrically.
        """
        levels = np.clip(levels, LEAST_NOISE, MOST_NOISE)
        fall = (LEAST_NOISE / levels) ** (1 / (STEPS - 1))
        state = plan + per_column(levels, batch) * noise(len(plan), rng)
        kept, earlier = per_column(fall, batch), None
        for step in range(STEPS):
            guess = self.guess(state, batch, levels * fall**step)
            aim = guess if earlier is None else 1.5 * guess - 0.5 * earlier
            state, earlier = aim + kept * (state - aim), guess
        return guess

    def guess(self, noisy: Floats, batch: Batch, levels: Floats) -> Floats:
        """The mean of the strokes that could have become `noisy`."""
        take = partial(np.take, axis=0)
        outputs = denoiser.forward(self.weights, *batch.features(noisy, levels), batch, take)
        keep, gain = batch.scaling(levels)
        return keep * noisy + gain * outputs


def batched(
    drawings: Sequence[Sequence[Floats]], styles: Floats, distances: Floats
) -> tuple[Floats, Batch]:
    """Strokes of x, y, wait and the guide's x and y, as rows of the first three and a batch."""
    rows, bounds = joined([stroke for drawing in drawings for stroke in drawing])
    counts = np.array([len(drawing) for drawing in drawings])
    jumps = np.hypot(*(rows[bounds[:-1], :2] - rows[bounds[:-1] - 1, :2]).T)
    jumps[counts.cumsum() - counts] = 0.0
    styles = np.repeat(styles, counts, axis=0)
    return rows[:, :3], Batch(bounds, jumps, styles, rows[:, 3:5], distances)


def per_column(levels: Floats, batch: Batch) -> Floats:
    """Each stroke's pair of levels, for the x, y and wait of each of its points."""
    return levels[batch.stroke][:, [0, 0, 1]]


def noise(count: int, rng: np.random.Generator) -> Floats:
    """Unit noise for x, y and wait. In place it is smooth, as a hand's errors are."""
    place = sum(share * smooth_noise((count, 2), width, rng) for width, share in SPECTRUM)
    return np.column_stack([place, rng.standard_normal(count)])


def smooth_noise(shape: tuple[int, ...], width: float, rng: np.random.Generator) -> Floats:
    """Normal noise of unit variance, smoothed over `width` rows."""
    margin = int(3 * width)
    white = rng.standard_normal((shape[0] + 2 * margin, *shape[1:]))
    if not width:
        return white
    smooth = gaussian_filter1d(white, width, axis=0, truncate=3)[margin : margin + shape[0]]
    return smooth * np.sqrt(2 * width * np.sqrt(np.pi))
