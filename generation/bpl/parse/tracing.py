"""Strokes along the centre lines of a picture of any size, with no prior and no fitting."""

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from generation.bpl.parse.filling import hollowed
from generation.bpl.parse.parser import graph_of
from generation.bpl.parse.points import sharpen_corners, unzipped
from generation.bpl.parse.walks import walk
from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME
from generation.ink.framing import DOT, as_character, line_width, resized
from generation.ink.geometry import as_xy
from generation.ink.picture import Picture
from generation.ink.raster import PEN_WIDTH

LARGEST = 640  # px across the ink, once its lines have the pen's width
WIDTH_TOLERANCE = 0.15
STUBBY = 7.5  # line widths across the ink
BOLD = 0.6  # the pen's width over the line's
KNOB_REACH, SMALLEST_KNOB = 6, 0.6  # px from a line's end, and px past the pen's radius
RING = as_xy(np.exp(2j * np.pi * np.linspace(0, 1, 9)))


def traced(picture: Picture) -> list[Floats]:
    """Paths that cover the ink, in a frame that the picture's longer side fills."""
    as_character(picture)  # refuses one that is blank, or mostly ink
    [box] = ndimage.find_objects(picture.mask.astype(np.uint8))
    crop = Picture(np.pad(picture.pixels[box], 2))
    zoom = min(PEN_WIDTH / line_width(crop.mask), LARGEST / max(crop.pixels.shape))
    size = np.array(crop.pixels.shape)
    if zoom < BOLD and DOT < zoom * size.max() / PEN_WIDTH < STUBBY:
        crop = _thinned(resized(crop, *np.ceil(FRAME / size.max() * size).astype(int).tolist()))
    elif abs(zoom - 1) > WIDTH_TOLERANCE:
        crop = resized(crop, *np.ceil(zoom * size).astype(int).tolist())
    lines, scribbles = hollowed(crop.mask)
    graph, depth = graph_of(lines), ndimage.distance_transform_edt(lines)
    sharpen_corners(graph, depth)
    shrink, corner = (size / crop.pixels.shape)[::-1], np.array([box[1].start, box[0].start]) - 2
    scale = FRAME / max(picture.pixels.shape)
    cover = walk(graph, np.random.default_rng(0), greedy=True)
    paths = _knobbed(unzipped([graph.path(trail) for trail in cover], depth), depth)
    return [((path + 0.5) * shrink + corner) * scale - 0.5 for path in paths + scribbles]


def _knobbed(paths: list[Floats], depth: Floats) -> list[Floats]:
    """With a small ring at each free end that is wider than the pen, as a filled dot is."""
    ink = KDTree(np.concatenate(paths))

    def ended(path: Floats) -> Floats:
        depths = ndimage.map_coordinates(depth, path[-KNOB_REACH:].T[::-1], order=1)
        deepest = len(path) - len(depths) + depths.argmax()
        radius = depths.max() - 0.5 - PEN_WIDTH / 2  # depth runs to the centre of a blank pixel
        is_free = len(ink.query_ball_point(path[-1], KNOB_REACH)) <= KNOB_REACH + 2
        if radius < SMALLEST_KNOB or not is_free:
            return path
        return np.vstack([path[: deepest + 1], path[deepest] + radius * RING])

    return [ended(ended(path)[::-1])[::-1] for path in paths]


def _thinned(picture: Picture) -> Picture:
    """In the pen's width. A bold glyph that was shrunk to that width would be a blot."""
    away = ndimage.distance_transform_edt(~skeletonize(picture.mask))
    return Picture.from_mask(away <= PEN_WIDTH / 2)
