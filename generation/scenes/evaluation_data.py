"""Fresh scenes with a question each, for scoring networks and for asking people."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from generation.scenes import shapes
from generation.scenes.programs import ANSWERS
from generation.scenes.questions import TRIED_SCENES, Question, pose
from generation.scenes.scene import Scene, drawn
from generation.scenes.world import random_layouts

Source = Literal["bpl", "people", "left-out"]
SOURCES: tuple[Source, ...] = get_args(Source)

LEFT_OUT_SHARE = 0.5  # of the characters in the "left-out" scenes
MOST_DRAWINGS = 300  # of each shape in one set of problems


@dataclass(frozen=True)
class Problem:
    """A scene, a question about it, and the true answer."""

    scene: Scene
    question: Question
    answer: str


def sample_problems(
    count: int, rng: np.random.Generator, source: Source = "bpl", plain: bool = False
) -> Iterator[Problem]:
    """`count` problems. `source` is who draws them, or "left-out" for unseen shape-colour pairs.

    With `plain`, BPL draws only each shape's first prototype, which people recognise unaided.
    """
    layouts = random_layouts(2 * TRIED_SCENES, rng, LEFT_OUT_SHARE * (source == "left-out"))
    if source == "left-out":
        layouts = layouts[np.flatnonzero(layouts.left_out.any(axis=0))]
    drawings = min(count, MOST_DRAWINGS)
    glyphs = shapes.by_people() if source == "people" else shapes.by_bpl(drawings, rng, plain)
    for _ in range(count):
        posed = pose(layouts, 1, rng)
        scene = drawn(layouts, posed.scenes[0], glyphs, rng)
        yield Problem(scene, posed.question, ANSWERS[posed.answers[0]])
