"""Redraws the home page's drawings with today's models: `python -m benchmarks.showcase`.

The examples are the few figures below. All else is the models' first output, with none picked out.
"""

from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline
from skimage.measure import approximate_polygon

from generation import registry
from generation.ink import ndjson
from generation.ink.drawing import Drawing
from generation.ink.framing import as_image, centred
from generation.ink.geometry import arc_lengths
from generation.ink.smoothing import smoothed

SHOWCASE = Path(__file__).parents[1] / "generation/views/showcase.ndjson"
SEED = 1
# px; dropping the points that lie this near a chord keeps the page small. Examples are enlarged.
TOLERANCE, EXAMPLE_TOLERANCE = 0.25, 0.08


def curve(*xy):
    points = np.reshape(xy, (-1, 2)).astype(float)
    along = arc_lengths(points)
    return CubicSpline(along, points, bc_type="natural")(np.linspace(0, along[-1], int(along[-1])))


def corners(*xy):
    points = np.reshape(xy, (-1, 2))
    return np.concatenate([curve(*points[n : n + 2].flat) for n in range(len(points) - 1)])


EXAMPLES = {
    "ampersand": [
        curve(78, 85, 57, 63, 41, 42, 39, 26, 50, 18, 60, 27, 54, 41, 34, 57, 27, 73,
              37, 85, 54, 83, 68, 69, 77, 52),
    ],
    "fish": [
        curve(88, 33, 66, 58, 42, 72, 24, 65, 14, 52),
        curve(14, 52, 24, 39, 42, 32, 66, 46, 88, 72),
        curve(88, 33, 85, 52, 88, 72),
        curve(34, 37, 39, 52, 34, 68),
    ],
    "letter": [
        curve(35, 20, 34, 52, 32, 86),
        curve(24, 26, 42, 18, 62, 21, 68, 34, 58, 48, 35, 53),
        curve(46, 52, 58, 68, 68, 81, 79, 85),
    ],
    "star": [corners(30, 86, 52, 16, 74, 86, 16, 42, 88, 42, 30, 86)],
}  # fmt: skip
ALPHABET = [
    [corners(38, 16, 38, 88), corners(38, 38, 68, 18), corners(38, 58, 72, 36)],
    [corners(36, 16, 36, 88), corners(36, 32, 70, 52, 36, 72)],
    [corners(52, 16, 52, 88), corners(26, 20, 52, 50, 78, 20)],
    [corners(36, 88, 36, 16, 68, 34, 36, 54, 70, 88)],
    [corners(52, 16, 52, 88), corners(26, 44, 52, 16, 78, 44)],
]


def drawings(rng):
    """Each group's name, and its drawings. The models are called as the pages call them."""
    examples = {name: Drawing.from_paths(paths).fitted() for name, paths in EXAMPLES.items()}
    for name, example in examples.items():
        yield name, [example]
        writer = registry.imitating("bpl", [[example]], writers=1)
        yield f"{name}_copies", writer.exemplars(example, 9, rng)
    alphabet = [Drawing.from_paths(paths) for paths in ALPHABET]
    yield "alphabet", alphabet
    inventor = registry.imitating("bpl", [[letter] for letter in alphabet], writers=1)
    yield "additions", inventor.invent(alphabet, 8, rng)
    inventions = [centred(ink) for ink in registry.load("bpl", "invent").invent([], 18, rng)]
    yield "inventions", inventions
    yield "invention_copy", registry.load("bpl", "exemplars").exemplars(inventions[12], 1, rng)
    parses = registry.load("bpl-2015", "parse").parse(as_image(examples["ampersand"]), rng)
    yield "parses", [parse.drawing for parse in parses[:3]]


def thinned(drawing, tolerance):
    return Drawing(tuple(_thinned(stroke, tolerance) for stroke in smoothed(drawing).strokes))


def _thinned(stroke, tolerance):
    kept = approximate_polygon(stroke[:, :2], tolerance)
    return stroke[(stroke[:, None, :2] == kept).all(axis=2).any(axis=1)]


if __name__ == "__main__":
    groups = list(drawings(np.random.default_rng(SEED)))
    with SHOWCASE.open("w") as file:
        for name, group in groups:
            tolerance = EXAMPLE_TOLERANCE if name in EXAMPLES else TOLERANCE
            file.writelines(ndjson.write_line(name, thinned(ink, tolerance)) for ink in group)
