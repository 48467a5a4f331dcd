"""Trains the copyist by flow matching, on a GPU if there is one. This module imports torch."""

from collections.abc import Mapping, Sequence

import joblib
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from generation.bpl.hand import transformer
from generation.bpl.hand.copyist import DRAWS, SCALE, Copyist, noise, settings_of
from generation.bpl.hand.optimiser import Weights, minimised
from generation.bpl.hand.pairs import Pair, pairs_of, words
from generation.bpl.hand.transformer import Figures
from generation.ink.arrays import Singles
from generation.ink.errors import InputError
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent, stage

STAGES = 0, 25, 100  # per cent of the time gone as pairing and training begin
STEPS = {"cpu": 2_500, "cuda": 13_000}  # the usual schedule
PAIRS_PER_STEP = 10  # little data gets fewer
WIDTH = 128
POINTS = {"cpu": 4_000, "cuda": 100_000}  # in a batch
BUCKETS = 24  # of pairs of about one length
WORD_SHARE = 0.04
MANY_CHARACTERS = 32  # fewer are not worth starting processes for
BLUR = 0.15  # the spread of the log looseness that the network is told
TURNED = 0.5  # the share of pairs that are mirrored or turned by right angles
STRETCH = 0.1  # the spread of the log size and proportions that both drawings are given
# Of errors in a point's place from another's, which the eye sees more than its own place.
STEP_WEIGHT, CHORD_WEIGHT, GAP_WEIGHT = 8.0, 1.5, 2.0


def train_copyist(
    things: Sequence[Sequence[Ink]],
    planner: Mapping[str, Singles],
    rng: np.random.Generator,
    progress: Progress = silent,
    steps: int | None = None,
) -> Copyist:
    """From groups of drawings, each group of one thing. The `planner` routes traced pictures."""
    if not (pairs := training_pairs(things, planner, rng, stage(progress, STAGES, 0))):
        raise InputError("Training a hand needs things that were each drawn twice or more, alike.")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    data, shapes = Batches(pairs, device, rng), transformer.shapes(WIDTH)
    steps = steps or min(STEPS[device], 1 + len(pairs) // PAIRS_PER_STEP)
    training = stage(progress, STAGES, 1)
    return Copyist(minimised(data.loss, shapes, steps, rng, training, device))


def training_pairs(
    characters: Sequence[Sequence[Ink]],
    planner: Mapping[str, Singles],
    rng: np.random.Generator,
    progress: Progress,
) -> list[Pair]:
    """From groups of drawings, each group of one thing."""
    workers = joblib.Parallel(-1 if len(characters) > MANY_CHARACTERS else 1, return_as="generator")
    work = zip(characters, rng.spawn(len(characters)), strict=True)
    pairs: list[Pair] = []
    for done, some in enumerate(workers(joblib.delayed(pairs_of)(c, planner, r) for c, r in work)):
        pairs += some
        progress(done + 1, len(characters))
    return pairs + words(pairs, round(WORD_SHARE * len(pairs)), rng)


class Batches:
    """The pairs on one device, padded in buckets."""

    def __init__(self, pairs: Sequence[Pair], device: str, rng: np.random.Generator) -> None:
        self.device, self.rng = device, rng
        self.generator = torch.Generator(device).manual_seed(int(rng.integers(2**32)))
        ranked = np.argsort([len(pair.rows) for pair in pairs], kind="stable")
        shares = np.array_split(ranked, min(BUCKETS, len(pairs)))
        self.buckets = [self._bucket([pairs[n] for n in share]) for share in shares]

    def _bucket(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        rows = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(p.rows) for p in pairs], True, -1)
        kinds = [(p.looseness, p.is_fluent, p.is_target_traced, p.is_copy_traced) for p in pairs]
        settings = torch.from_numpy(settings_of(*np.array(kinds).T))
        return rows.to(self.device), settings.float().to(self.device)

    def _normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self.generator, device=self.device)

    def _uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self.generator, device=self.device)

    def _batch(self) -> tuple[Tensor, Tensor]:
        """Rows and settings of some pairs, each stretched a little and perhaps turned."""
        rows, settings = self.buckets[self.rng.integers(len(self.buckets))]
        count = max(POINTS[self.device] // rows.shape[1], 1)
        chosen = (self._uniform(count) * len(rows)).long().clamp(max=len(rows) - 1)
        rows, settings = rows[chosen], settings[chosen]
        is_turned = self._uniform(count, 1, 1) < TURNED
        flips = (self._uniform(count, 1, 3) < 0.5) & is_turned
        factors = torch.exp(STRETCH * self._normal(count, 1, 2)) * (1 - 2 * flips[..., :2].float())
        both = rows[..., 2:].unflatten(2, (2, 2)) * factors[:, :, None]
        rows[..., 2:] = torch.where(flips[..., 2:, None], both.flip(3), both).flatten(2)
        settings[:, 0] += BLUR * self._normal(count)
        settings[:, -1] = is_turned.flatten()
        return rows, settings

    def loss(self, weights: Weights) -> Tensor:
        """On a fresh batch."""
        rows, settings = self._batch()
        figures, scale = Figures(rows, torch), SCALE * settings[:, :1, None].exp()
        start = noise(figures, self._normal(len(rows), *DRAWS))
        way, time = (rows[..., 4:] - figures.xy) / scale - start, self._uniform(len(rows), 1)
        moving = figures.moving(start + time[..., None] * way, scale)
        gaps = figures.towards(figures.xy, figures.partner).square().sum(2, keepdim=True)
        _ = figures.fixed  # in full precision
        with torch.autocast(self.device, torch.bfloat16, self.device == "cuda"):
            guess = transformer.velocity(
                weights, figures, moving, settings, time, scaled_dot_product_attention
            )
        errors = guess.float() - way
        total = errors.square()
        total = (
            total + GAP_WEIGHT * (-gaps / 50).exp() * figures.towards(errors, figures.partner) ** 2
        )
        for offset, weight in ((1, STEP_WEIGHT), (4, CHORD_WEIGHT)):
            total = total + weight * figures.towards(errors, offset).square()
        return (total * figures.is_ink).sum() / figures.is_ink.sum()
