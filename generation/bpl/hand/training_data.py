"""Real strokes for the motor model, each with the texture of other drawings by the same hand."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generation.bpl.generative.distributions import pick
from generation.bpl.hand.alignment import Match, matches
from generation.bpl.hand.fluency import FLUENCY, SAMPLING, fluent
from generation.bpl.hand.paths import spaced, unit_of, with_waits
from generation.bpl.hand.texture import MOST_POOLED, pooled, texture
from generation.bpl.parse.tracing import traced
from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.omniglot import Record
from generation.ink.progress import Progress
from generation.ink.raster import rasterize

MOST_TRACED = 8  # of a writer's drawings, since tracing is slow
TRACED_SHARE = 0.25  # of the styles in training
UNGUIDED = 0.1  # of the strokes that have a guide


@dataclass(frozen=True, eq=False)
class Example:
    """A drawing's strokes, and for each the same stroke by some other people, if any drew it."""

    strokes: list[Floats]
    matches: list[list[Match]]

    def guided(self, rng: np.random.Generator) -> tuple[list[Floats], list[float]]:
        """Each stroke beside one of its guides, and its distance from that, roughly."""
        strokes, distances = [], []
        for stroke, found in zip(self.strokes, self.matches, strict=True):
            match = pick(found, rng) if found and rng.random() > UNGUIDED else None
            strokes.append(np.hstack([stroke, match.guide if match else stroke[:, :2]]))
            distances.append((match.distance + 0.01) * rng.lognormal(0, 0.2) if match else np.nan)
        return strokes, distances


@dataclass(frozen=True, eq=False)
class Writer:
    """One person with one instrument: their drawings, and the texture of each."""

    drawings: list[Example]
    textures: Floats
    traced: Floats  # the textures that the pictures of a few of them show

    def style(self, rng: np.random.Generator) -> Floats:
        """The pooled texture of some of their drawings."""
        seen = self.traced if len(self.traced) and rng.random() < TRACED_SHARE else self.textures
        count = round(MOST_POOLED ** rng.random())
        return pooled(seen[rng.permutation(len(seen))[:count]])


def writers(
    records: Sequence[Record[Drawing]],
    doodles: Sequence[Drawing],
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[list[Writer], list[Writer]]:
    """Everyone as recorded, and as if with a finger or a stylus. Each doodle is another's."""
    people: dict[object, list[tuple[object, Drawing]]] = defaultdict(list)
    for record in records:
        drawn = (record.alphabet, record.character), record.ink
        people[record.alphabet, record.drawer].append(drawn)
    people |= {number: [(number, doodle)] for number, doodle in enumerate(doodles)}
    characters: dict[object, list[Example]] = defaultdict(list)
    made: tuple[list[Writer], list[Writer]] = [], []
    for done, person in enumerate(people.values(), 1):
        names, drawings = zip(*person, strict=True)
        smoothing, sampling = rng.uniform(*FLUENCY), rng.uniform(*SAMPLING)
        smooth = [fluent(drawing, smoothing, sampling) for drawing in drawings]
        for kind, writer in enumerate((_writer(drawings), _writer(smooth))):
            made[kind].append(writer)
            for name, example in zip(names, writer.drawings, strict=True):
                characters[kind, name].append(example)
        progress(done, len(people))
    for examples in characters.values():
        for example, found in zip(
            examples, matches([e.strokes for e in examples], rng), strict=True
        ):
            example.matches.extend(found)
    return made


def _writer(drawings: Sequence[Drawing]) -> Writer:
    made = [with_waits(drawing, unit_of(drawing.paths)) for drawing in drawings]
    some = drawings[:: max(1, len(drawings) // MOST_TRACED)] if len(drawings) > 1 else []
    return Writer(
        [Example(strokes, []) for strokes in made],
        np.array([texture(strokes) for strokes in made]),
        np.array([_traced_texture(drawing) for drawing in some]),
    )


def _traced_texture(drawing: Drawing) -> Floats:
    paths = traced(rasterize(drawing.in_frame()))
    unit = unit_of(paths)
    return texture([spaced(path / unit) for path in paths])
