"""Strokes along the centre lines of a picture of any size, with no prior and no fitting."""

import numpy as np
from scipy import ndimage
from skimage.morphology import skeletonize

from generation.bpl.parse.parser import graph_of
from generation.bpl.parse.walks import walk
from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME
from generation.ink.framing import DOT, as_character, line_width, resized
from generation.ink.picture import Picture
from generation.ink.raster import PEN_WIDTH

LARGEST = 640  # px across the ink, once its lines have the pen's width
WIDTH_TOLERANCE = 0.15
STUBBY = 7.5  # line widths across the ink
BOLD = 0.6  # the pen's width over the line's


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
    graph = graph_of(crop.mask)
    shrink, corner = (size / crop.pixels.shape)[::-1], np.array([box[1].start, box[0].start]) - 2
    scale = FRAME / max(picture.pixels.shape)
    cover = walk(graph, np.random.default_rng(0), greedy=True)
    return [((graph.path(trail) + 0.5) * shrink + corner) * scale - 0.5 for trail in cover]


def _thinned(picture: Picture) -> Picture:
    """In the pen's width. A bold glyph that was shrunk to that width would be a blot."""
    away = ndimage.distance_transform_edt(~skeletonize(picture.mask))
    return Picture.from_mask(away <= PEN_WIDTH / 2)
