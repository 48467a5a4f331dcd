"""Solid patches in a picture, against shapes that Pillow paints."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from generation.bpl.parse.filling import hollowed
from generation.bpl.parse.tracing import traced
from generation.ink.drawing import Drawing
from generation.ink.picture import Picture
from generation.ink.raster import rasterize

SIDE = 400
PATCHES = {
    "disc": lambda pen: pen.ellipse((150, 60, 250, 160), fill=1),
    "door": lambda pen: pen.rectangle((170, 260, 230, 360), fill=1),
    "arrowhead": lambda pen: pen.polygon((280, 140, 380, 200, 280, 260), fill=1),
    "crescent": lambda pen: (
        pen.ellipse((80, 40, 240, 200), fill=1),
        pen.ellipse((130, 20, 280, 170), fill=0),
    ),
}


def painted(paint):
    image = Image.new("1", (SIDE, SIDE))
    paint(ImageDraw.Draw(image))
    return np.array(image)


@pytest.mark.parametrize("name", PATCHES)
def test_a_solid_patch_is_coloured_in_and_the_paper_is_left_blank(name):
    patch = painted(PATCHES[name])
    frame = painted(lambda pen: pen.rectangle((20, 10, 390, 362), outline=1, width=7))
    paths = traced(Picture.from_mask(patch | frame))
    again = rasterize(Drawing.from_paths(paths), SIDE, pen_width=3).mask
    assert again[patch].mean() > 0.9
    assert ndimage.distance_transform_edt(~(patch | frame))[again].max() < 7


def test_lines_that_cross_or_run_together_are_not_patches():
    star = [[(20, 20), (85, 85)], [(85, 20), (20, 85)], [(52, 15), (52, 90)], [(56, 15), (56, 90)]]
    broad = rasterize(Drawing.from_paths([[(10, 52), (95, 52)]]), pen_width=15).mask
    for mask in rasterize(Drawing.from_paths(star)).mask, broad:
        lines, scribbles = hollowed(mask)
        assert np.array_equal(lines, mask) and not scribbles
