import numpy as np
import pytest
from scipy import ndimage

from generation.ink.picture import Picture
from judging.machine.reinking import blurred, pen_width


@pytest.mark.parametrize(("shape", "sigma"), [((40, 23), 0.6), ((9, 30), 5.0), ((1, 3), 0.1)])
def test_the_blur_is_scipys(rng, shape, sigma):
    pixels = rng.integers(256, size=shape, dtype=np.uint8)
    expected = ndimage.gaussian_filter(pixels.astype(float), sigma)
    assert blurred(pixels, sigma) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("darkness", [90, 255])
def test_a_rings_pen_is_its_width(darkness):
    radius = np.hypot(*(np.indices((105, 120)) - 52))
    pixels = darkness * np.clip(3.5 - np.abs(radius - 40), 0, 1)
    assert pen_width(Picture(pixels.astype(np.uint8))) == pytest.approx(6, abs=0.1)
    assert pen_width(Picture(np.zeros((1, 5), np.uint8))) == 0
