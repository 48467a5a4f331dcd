"""Statistics of a still character. Each is named as the judge would name it in a sentence."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist

from generation.ink.arrays import Floats
from generation.ink.drawing import CENTRE, FRAME
from generation.ink.raster import PEN_WIDTH
from judging.machine.glyph import EIGHT_CONNECTED, Glyph, fitted, gaps
from judging.machine.memory import remembered

Statistics = dict[str, float]

NEAR, FAR = 2.5, 6.0  # px; the reaches at which wobble and bends show
SPUR = 7  # px; an end this close to a junction is an overshoot
NEAR_MISS = 9  # px; an end this close to other ink nearly joins it
SMALL_AREA = 60  # px²; a smaller piece is a dot, and a smaller hole a tight loop
TINY = 0.01  # keeps a logarithm finite


@remembered
def alone(glyph: Glyph) -> Statistics:
    """What can be said of a character by itself."""
    return _placement(glyph) | _lines(glyph) | _structure(glyph)


@remembered
def beside(glyph: Glyph, target: Glyph) -> Statistics:
    """How a character differs from the one it copies."""
    own, other = glyph.outline, target.outline
    affine = fitted(other, own, 1)
    plain, straightened = gaps(own, other), gaps(own, affine)
    warped = gaps(own, fitted(affine, own, 3))
    return {
        "distance from the prompt's place": _log(np.linalg.norm(glyph.centre - target.centre), 1),
        "difference from the prompt's shape": _log(plain.mean()),
        "difference from the prompt (stretching aside)": _log(straightened.mean()),
        "difference from the prompt (bending aside)": _log(warped.mean()),
        "worst difference from the prompt": _log(np.sort(warped)[-5:].mean()),
        "stretching of the prompt": _log(np.linalg.norm(affine - other, axis=1).mean()),
    }


def among(glyphs: Sequence[Glyph], prompt: Sequence[Glyph]) -> list[Statistics]:
    """How each character of a grid compares with its neighbours, and with those of the prompt."""
    outlines = [glyph.outline for glyph in (*glyphs, *prompt)]
    distances = np.zeros((len(glyphs), len(outlines)))
    for row in range(len(glyphs)):
        for column in range(len(outlines)):
            mirrored = column < row
            distances[row, column] = (
                distances[column, row] if mirrored else gaps(outlines[row], outlines[column]).mean()
            )
    logs = np.log(distances + TINY)
    return [
        _likeness(np.delete(row[: len(glyphs)], index), row[len(glyphs) :])
        for index, row in enumerate(logs)
    ]


def _likeness(neighbours: Floats, prompt: Floats) -> Statistics:
    found = {}
    if len(neighbours):
        found["difference from its neighbours"] = neighbours.mean()
        found["difference from its most similar neighbour"] = neighbours.min()
    if len(prompt) > 1:
        found["difference from the examples"] = prompt.mean()
        found["difference from the most similar example"] = prompt.min()
    if len(neighbours) and len(prompt):
        found["closeness to the prompt, against its neighbours"] = neighbours.mean() - prompt.mean()
    return found


def _placement(glyph: Glyph) -> Statistics:
    points, outline = glyph.points, glyph.outline
    width, height = np.ptp(points, axis=0) + PEN_WIDTH
    x, y = outline.T
    return {
        "shift to the right": glyph.centre[0] - CENTRE,
        "shift downwards": glyph.centre[1] - CENTRE,
        "distance from the middle": _log(np.linalg.norm(glyph.centre - CENTRE), 1),
        "size": np.log(glyph.radius),
        "width": np.log(width),
        "height": np.log(height),
        "width for its height": np.log(width / height),
        "slant": -np.mean(x * y),
        "weight to one side": np.mean(x**3),
        "weight to the top or bottom": np.mean(y**3),
        "ink at the frame's edge": float(points.min() < 3 or points.max() > FRAME - 4),
        "lopsidedness from left to right": _log(gaps(outline, outline * (-1, 1)).mean()),
        "lopsidedness from top to bottom": _log(gaps(outline, outline * (1, -1)).mean()),
        "length of line": np.log(glyph.skeleton.sum()),
        "density of line": np.log(glyph.skeleton.sum() / glyph.radius),
    }


def _lines(glyph: Glyph) -> Statistics:
    squared = cdist(glyph.points, glyph.points, "sqeuclidean").astype(np.float32)
    (near, wobble), (far, bend) = (_local_lines(glyph.points, squared, r) for r in (NEAR, FAR))
    straight = np.exp(-bend / 0.02) + 1e-6
    return {
        "wobble": _log(_quantile(wobble, 0.4), 0.005),
        "sharp corners": np.mean(wobble > 0.25),
        "bending": _log(_quantile(bend, 0.5)),
        "straight line": straight.mean(),
        "dead straight line": np.mean(bend < 0.003),
        "crowded line": np.mean(bend > 0.3),
        "wavering": _log(_quantile(np.abs(np.sin(near - far)), 0.5)),
        "line along the axes": np.cos(4 * near).mean(),
        "line exactly along the axes": np.mean(np.cos(4 * near) > 0.95),
        "straight line along the axes": np.average(np.cos(4 * far), weights=straight),
        "horizontal line": np.cos(2 * near).mean(),
        "rising diagonal line": -np.sin(2 * near).mean(),
        "tilt": np.sin(4 * near).mean(),
        "parallel or square line": np.abs(np.exp(4j * near).mean()),
    }


def _local_lines(points: Floats, squared: np.ndarray, reach: float) -> tuple[Floats, Floats]:
    """Around each point: the line's direction, and how far it is from straight (0 to 0.5)."""
    x, y = (points - points.mean(axis=0)).T
    weights = np.exp(np.maximum(squared / np.float32(-2 * reach**2), -20))
    sums = weights @ np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])
    mx, my, xx, xy, yy = (sums[:, 1:] / sums[:, :1]).T
    xx, xy, yy = xx - mx * mx, xy - mx * my, yy - my * my
    elongation = np.hypot(xx - yy, 2 * xy) / (xx + yy + 1e-6)
    return np.arctan2(2 * xy, xx - yy) / 2, np.clip((1 - elongation) / 2, 0, 0.5)


def _structure(glyph: Glyph) -> Statistics:
    skeleton = glyph.skeleton
    neighbours = (
        ndimage.correlate(skeleton.view(np.uint8), EIGHT_CONNECTED.view(np.uint8)) * skeleton
    )
    ends, forks = np.argwhere(neighbours == 2), np.argwhere(neighbours > 3)
    pieces = np.bincount(ndimage.label(glyph.mask, EIGHT_CONNECTED)[0].ravel())[1:]
    holes = np.bincount(ndimage.label(~glyph.mask)[0].ravel())[2:]
    spurs = cdist(ends, forks).min(axis=1, initial=np.inf) < SPUR
    return {
        "loose ends": np.log1p(len(ends)),
        "junctions": np.log1p(ndimage.label(neighbours > 3, EIGHT_CONNECTED)[1]),
        "separate pieces": np.log(len(pieces)),
        "dots": np.log1p(np.sum(pieces < SMALL_AREA)),
        "loops": np.log1p(len(holes)),
        "tight loops": np.log1p(np.sum(holes < SMALL_AREA)),
        "overshoots": np.log1p(spurs.sum()),
        "ends that nearly join": np.log1p(sum(_nearly_joins(skeleton, *end) for end in ends[:20])),
        "doubled line": _log(_thick_share(glyph)),
    }


def _nearly_joins(skeleton: np.ndarray, row: int, column: int) -> bool:
    top, left = max(row - NEAR_MISS, 0), max(column - NEAR_MISS, 0)
    window = skeleton[top : row + NEAR_MISS + 1, left : column + NEAR_MISS + 1]
    return bool(ndimage.label(window, EIGHT_CONNECTED)[1] > 1)


def _thick_share(glyph: Glyph) -> float:
    """How much of the line is clearly thicker than the pen, as where it is gone over twice."""
    cover = ndimage.gaussian_filter(glyph.mask.astype(np.float32), PEN_WIDTH / 2)[glyph.skeleton]
    return float(np.mean(cover > _quantile(cover, 0.3) + 0.13))


def _quantile(values: np.ndarray, share: float) -> float:
    """As np.quantile, whose checks take ten times as long as sorting so few values."""
    return float(np.interp(share * (len(values) - 1), np.arange(len(values)), np.sort(values)))


def _log(value: float | np.floating, floor: float = TINY) -> float:
    return float(np.log(value + floor))
