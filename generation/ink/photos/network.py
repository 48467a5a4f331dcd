"""A small U-Net that tells a pen's ink from rules, shadows and noise. It runs on numpy.

generation/photo_training trains it on made-up photos.
"""

from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from scipy.special import expit

from generation.ink.arrays import Mask, Singles
from generation.ink.photos.filters import enlarged
from generation.ink.weights import read_weights

WEIGHTS = Path(__file__).with_name("network.npz")
LEVELS = 4  # each halves the resolution
STRIDE = 2**LEVELS
BLACK = 24  # levels, added before the logarithm so that it does not magnify a dark channel's noise
SURROUND = 24  # px, over which the light is averaged
BLOCK = 4_096  # pixels convolved at once, so that their windows stay in the processor's cache

# A layer by its kind and name, on features by row, column and channel. "down" takes each square of
# four pixels to one, "up" does the reverse, "point" sees one pixel, and "wide" sees 3×3 and
# ends in a ReLU.
Layer = Callable[[str, str, Any], Any]


def ink_probability(image: Image.Image, line: Mask, light_ink: bool) -> Singles:
    """For each pixel of an RGB image, in which `line` is known to be ink."""
    planes, pen = inputs(image, line, light_ink)
    padded = np.pad(planes, [(0, -side % STRIDE) for side in line.shape] + [(0, 0)], "edge")
    found = logits(partial(layer, _shipped()), padded, pen)
    return expit(found[: len(line), : line.shape[1], 0])


def inputs(image: Image.Image, line: Mask, light_ink: bool) -> tuple[Singles, Singles]:
    """How much darker each pixel is than its surroundings, in units of the line, and its pen."""
    darker = np.stack([_darkness(band) for band in image.split()]) * (-1 if light_ink else 1)
    inked = darker[:, line]
    colour = inked[:, inked.sum(axis=0) >= np.median(inked.sum(axis=0))].mean(axis=1)
    strength = max(float(np.linalg.norm(colour)), 0.02)
    as_the_pen = np.tensordot(colour / strength, darker, 1)
    planes = np.stack([*darker, as_the_pen], axis=2) * np.float32(4 / strength)
    pen = np.array([*(3 * colour / strength - 1.7), np.log(2 * strength), light_ink], np.float32)
    return planes / np.sqrt(1 + np.abs(planes)), pen[None, None]


def logits(apply: Layer, planes: Any, pen: Any) -> Any:
    """The network, on numpy's arrays or torch's."""

    def block(name: str, features: Any) -> Any:
        return features + apply("point", f"{name}.out", apply("wide", f"{name}.in", features))

    features, skipped = planes, []
    for level in range(LEVELS):
        features = apply("down", f"down{level}", features) + apply("point", f"pen{level}", pen)
        features = block(f"first{level}", features)
        skipped.append(features := block(f"second{level}", features) if level else features)
    for level in reversed(range(LEVELS - 1)):
        features = block(f"last{level}", skipped[level] + apply("up", f"up{level}", features))
    return apply("up", "ink", features)


def layer(weights: Mapping[str, Singles], kind: str, name: str, features: Singles) -> Singles:
    """Each matrix has a row for each input, in the order of rows, columns and channels."""
    matrix, (height, width, _) = weights[name], features.shape
    if kind == "down":
        features = features.reshape(height // 2, 2, width // 2, -1).swapaxes(1, 2)
        height, width = height // 2, width // 2
    if kind == "wide":
        found = _convolved(features, matrix)
    else:
        found = (features.reshape(height * width, -1) @ matrix).reshape(height, width, -1)
    if kind == "up":
        found = found.reshape(height, width, 2, -1).swapaxes(1, 2)
        found = found.reshape(2 * height, 2 * width, -1)
    found += weights[f"{name}.bias"]
    return np.maximum(found, 0, out=found) if kind == "wide" else found


def _convolved(features: Singles, matrix: Singles) -> Singles:
    padded = np.pad(features, ((1, 1), (1, 1), (0, 0)))
    windows = np.moveaxis(sliding_window_view(padded, (3, 3), (0, 1)), 2, -1)
    blocks = np.array_split(windows, 1 + features[..., 0].size // BLOCK)
    found = np.concatenate([block.reshape(-1, len(matrix)) @ matrix for block in blocks])
    return found.reshape(*features.shape[:2], -1)


def _darkness(band: Image.Image) -> Singles:
    levels = np.log(np.asarray(band) + np.float32(BLACK))
    return enlarged(np.asarray(Image.fromarray(levels).reduce(SURROUND)), levels.shape) - levels


@cache
def _shipped() -> dict[str, Singles]:
    return {name: array.astype(np.float32) for name, array in read_weights(WEIGHTS).items()}
