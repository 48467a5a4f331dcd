"""Trains the motor model and the planner, and then the copyist. This module imports torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from generation.bpl.hand import denoiser, order
from generation.bpl.hand.model import Hand
from generation.bpl.hand.motor import LEAST_NOISE, MOST_NOISE, Motor, batched, noise, per_column
from generation.bpl.hand.optimiser import Weights, minimised
from generation.bpl.hand.texture import SHORTEST, pooled
from generation.bpl.hand.train_copyist import train_copyist
from generation.bpl.hand.training_data import Writer, writers
from generation.ink.arrays import Ints, Singles
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.omniglot import Record, by_character
from generation.ink.progress import Progress, silent, stage

STAGES = 0, 8, 10, 35, 100  # per cent of the time gone as each part begins
STEPS, STEPS_PER_DRAWING = 5000, 2  # the usual schedule, and the most that little data gets
PLANNER_STEPS = 1500
WIDTH = 72
DRAWINGS, CHOICES = 24, 128  # in a batch, for the motor model and for the planner
MOST_POINTS = 400  # a longer drawing is mostly colouring in
STEP_WEIGHT = 4.0  # of errors in a step against errors in a place: the noise has few fine scales
TIME_WEIGHT = 0.4
LONE_WEIGHT = 0.3  # of a drawing whose writer made no other; doodles are long, and would dominate


def train_hand(
    records: Sequence[Record[Drawing]],
    doodles: Sequence[Drawing],
    rng: np.random.Generator,
    progress: Progress = silent,
    steps: int | None = None,
) -> Hand:
    """A hand that draws as the people of `records` did. `doodles` show it other instruments."""
    recorded, fluent = writers(records, doodles, rng, stage(progress, STAGES, 0))
    drawers = recorded[: len(recorded) - len(doodles)]
    drawings = [example.strokes for drawer in drawers for example in drawer.drawings]
    if not any(len(stroke) >= SHORTEST for drawing in drawings for stroke in drawing):
        raise InputError("Training a hand needs pen data of characters, laid out like Omniglot's.")
    given, steps = steps, steps or min(STEPS, STEPS_PER_DRAWING * len(drawings))
    planner = _planner(drawings, min(steps, PLANNER_STEPS), rng, stage(progress, STAGES, 1))
    motor = _motor([*recorded, *fluent], steps, rng, stage(progress, STAGES, 2))
    things = [[record.ink for record in group] for group in by_character(records).values()]
    copyist = train_copyist(things, planner, rng, stage(progress, STAGES, 3), given)
    return Hand(copyist, motor, planner, np.array([pooled(d.textures) for d in drawers]))


def _motor(
    people: Sequence[Writer], steps: int, rng: np.random.Generator, progress: Progress
) -> Motor:
    examples = [
        (writer, drawing)
        for writer in people
        for drawing in writer.drawings
        if sum(map(len, drawing.strokes)) <= MOST_POINTS
    ]
    known = np.ma.masked_invalid([writer.style(rng) for writer, _ in examples])
    scale = Motor({}, known.mean(axis=0).filled(0.0), known.std(axis=0).filled(1.0) + 1e-3)
    chances = np.cumsum([1 if len(writer.drawings) > 1 else LONE_WEIGHT for writer, _ in examples])

    def loss(weights: Weights) -> Tensor:
        chosen = [examples[i] for i in chances.searchsorted(chances[-1] * rng.random(DRAWINGS))]
        styles = np.array([scale.style(writer.style(rng)) for writer, _ in chosen])
        strokes, distances = zip(*(drawing.guided(rng) for _, drawing in chosen), strict=True)
        rows, batch = batched(strokes, styles, np.concatenate(distances))
        levels = LEAST_NOISE * (MOST_NOISE / LEAST_NOISE) ** rng.power(1.3, (len(batch.jumps), 2))
        noisy = rows + per_column(levels, batch) * noise(len(rows), rng)
        keep, gain = batch.scaling(levels)
        of_points, of_strokes = map(torch.from_numpy, batch.features(noisy, levels))
        errors = denoiser.forward(weights, of_points, of_strokes, batch, _take)
        errors = errors - torch.from_numpy((rows - keep * noisy) / gain).float()
        in_steps = errors[:, :2] - _take(errors[:, :2], batch.taps[1][:, 0])
        place = errors[:, :2].square().mean() + STEP_WEIGHT * in_steps.square().mean()
        return place + TIME_WEIGHT * errors[:, 2].square().mean()

    weights = minimised(loss, denoiser.shapes(WIDTH), steps, rng, progress)
    return Motor(weights, scale.mean, scale.spread)


def _planner(
    drawings: Sequence[Sequence[np.ndarray]],
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> dict[str, Singles]:
    cut = (order.cut([stroke[:, :2] for stroke in drawing], rng) for drawing in drawings)
    choices = [torch.from_numpy(moves) for pieces in cut for moves in order.training_data(pieces)]

    def loss(weights: Weights) -> Tensor:
        chosen = [choices[index] for index in rng.integers(len(choices), size=CHOICES)]
        scores = order.scores(weights, torch.cat(chosen)).split([len(moves) for moves in chosen])
        table = torch.nn.utils.rnn.pad_sequence(list(scores), True, -torch.inf)
        return -table.log_softmax(dim=1)[:, 0].mean()

    return minimised(loss, order.SHAPES, steps, rng, progress)


def _take(rows: Tensor, indices: Ints) -> Tensor:
    return rows.index_select(0, torch.from_numpy(indices))
