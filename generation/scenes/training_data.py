"""Training questions as arrays, made on every core. This module does not need torch."""

import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import repeat
from multiprocessing import get_context

import numpy as np
from numpy.typing import NDArray

from generation.scenes.executor import execute
from generation.scenes.programs import MAX_STEPS, Program
from generation.scenes.questions import pose
from generation.scenes.wording import encode
from generation.scenes.world import MOST, Bytes, Layouts

SCENES_EACH = 32
TRAINING_HOPS = (0.12, 0.23, 0.3, 0.35)  # more of the long questions, which take longest to learn
CHUNK = 5000  # questions that a process makes at a time

_BITS = (1 << np.arange(MOST, dtype=np.uint8))[:, None]


@dataclass(frozen=True)
class TrainingData:
    """Questions, each with SCENES_EACH scenes and the truth about them."""

    programs: list[Program]
    words: NDArray[np.uint8]  # (questions, words)
    scenes: NDArray[np.int32]  # (questions, scenes), indices into the layouts
    answers: Bytes  # (questions, scenes)
    sets: NDArray[np.uint8]  # (questions, scenes, steps), with a bit for each character


def make_training_data(layouts: Layouts, count: int, rng: np.random.Generator) -> TrainingData:
    """`count` questions about the layouts. The number of cores does not change them."""
    sizes = [min(CHUNK, count - start) for start in range(0, count, CHUNK)]
    if len(sizes) == 1:
        return _chunk(layouts, count, rng)
    workers = min(len(sizes), os.cpu_count() or 1)
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        parts = list(pool.map(_chunk, repeat(layouts), sizes, rng.spawn(len(sizes))))
    names = ("words", "scenes", "answers", "sets")
    arrays = (np.concatenate([getattr(part, name) for part in parts]) for name in names)
    return TrainingData([program for part in parts for program in part.programs], *arrays)


def _chunk(layouts: Layouts, count: int, rng: np.random.Generator) -> TrainingData:
    posed = [pose(layouts, SCENES_EACH, rng, TRAINING_HOPS) for _ in range(count)]
    sets = np.zeros((count, SCENES_EACH, MAX_STEPS), dtype=np.uint8)
    for row, one in zip(sets, posed, strict=True):
        chosen = np.array(execute(one.question.program, layouts[one.scenes]).sets)
        row[:, : len(chosen)] = (chosen * _BITS).sum(axis=1).T
    shared: dict = {}  # equal steps as one object, which keeps a million programs small
    return TrainingData(
        [tuple(shared.setdefault(step, step) for step in one.question.program) for one in posed],
        np.array([encode(one.question.text) for one in posed], dtype=np.uint8),
        np.array([one.scenes for one in posed], dtype=np.int32),
        np.array([one.answers for one in posed]),
        sets,
    )
