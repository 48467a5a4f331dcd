"""Filters that are several times quicker than scipy's general ones, on a megapixel."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from generation.ink.arrays import Singles


def grown(values: NDArray, reach: int = 1) -> NDArray:
    """The greatest value within `reach` rows and columns."""
    return _square(np.maximum, np.pad(values, reach, "edge"), reach)


def shrunk(values: NDArray, reach: int = 1) -> NDArray:
    """The least value within `reach` rows and columns."""
    return _square(np.minimum, np.pad(values, reach, "edge"), reach)


def closed(values: NDArray, reach: int, beyond: float | None = None) -> NDArray:
    """With its narrow valleys filled. Past its edges it is `beyond`, or else goes on as it was."""
    if beyond is None:
        padded = np.pad(values, 2 * reach, "edge")
    else:
        padded = np.pad(values, 2 * reach, constant_values=beyond)
    return _square(np.minimum, _square(np.maximum, padded, reach), reach)


def smoothed(values: Singles) -> Singles:
    """Without the noise of single pixels."""
    padded = np.pad(values, 1, "edge")
    tall = padded[:-2] + 3 * padded[1:-1] + padded[2:]
    return (tall[:, :-2] + 3 * tall[:, 1:-1] + tall[:, 2:]) / 25


def enlarged(values: NDArray, shape: tuple[int, ...]) -> Singles:
    """By linear interpolation."""
    image = Image.fromarray(values.astype(np.float32))
    return np.asarray(image.resize((shape[1], shape[0]), Image.Resampling.BILINEAR))


def resampled(values: NDArray, shape: tuple[int, ...]) -> NDArray:
    """By taking the nearest pixel."""
    rows, columns = (
        np.arange(new) * old // new for new, old in zip(shape, values.shape, strict=True)
    )
    return values.take(columns, axis=1).take(rows, axis=0)


def _square(extreme: np.ufunc, values: NDArray, reach: int) -> NDArray:
    """Over each square that fits, by doubling the run that each value stands for."""
    done = 1
    while step := min(done, 2 * reach + 1 - done):
        values = extreme(values[:-step], values[step:])
        values, done = extreme(values[:, :-step], values[:, step:]), done + step
    return values
