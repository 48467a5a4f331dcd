"""The third kind of judge: logistic regression on a pretrained network's image features."""

import hashlib
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from generation import logistic
from generation.ink import store
from generation.ink.arrays import Floats, Singles
from generation.ink.drawing import Drawing
from generation.ink.framing import resized
from generation.ink.picture import FULL_INK, Ink
from generation.ink.smoothing import smoothed
from judging.machine import dinov2
from judging.machine.reinking import reinked
from judging.machine.sides import Pair, comparable
from judging.machine.threads import in_threads

SIZE, PEN = 112, 3.5  # px
# On the tuning alphabets these caught as much as all patches and layers, in half the time.
LAYERS = (6, 9)
LEAST_INK = 8  # px of full ink; a patch that a line only grazes is left blank
LENGTH = len(LAYERS) * 2 * dinov2.WIDTH
MOST_CACHED = 10_000  # embeddings, which take 31 MB
CHUNK = 2_000  # drawings whose images are held at once
PENALTY = 0.01
SUMMARY_WEIGHT = 0.5  # of a side's spread and likeness to the prompt, beside its mean embedding
TINY = 1e-6

_cache: dict[bytes, NDArray[np.float16]] = {}
# A large comparison overflows the cache, and its controls need the same embeddings again.
_living: WeakKeyDictionary[Ink, NDArray[np.float16]] = WeakKeyDictionary()


def embed(inks: Sequence[Ink]) -> Singles:
    """An (n, LENGTH) array of DINOv2 features, each ink redrawn with one pen in its own frame.

    Results are cached by content. Raises MissingDataError if the weights cannot be had.
    """
    dinov2.locate()
    new = [ink for ink in inks if ink not in _living]
    for start in range(0, len(new), CHUNK):
        _living.update(zip(some := new[start : start + CHUNK], _embedded(some), strict=True))
    return np.array([_living[ink] for ink in inks], np.float32).reshape(len(inks), LENGTH)


def _embedded(inks: Sequence[Ink]) -> list[NDArray[np.float16]]:
    keys = [hashlib.blake2b(store.to_bytes(ink), digest_size=16).digest() for ink in inks]
    known = {key: found for key in keys if (found := _cache.get(key)) is not None}
    if new := {key: ink for key, ink in zip(keys, inks, strict=True) if key not in known}:
        features = dinov2.features(np.array(in_threads(_image, new.values())), LAYERS)
        known.update((key, row.astype(np.float16)) for key, row in zip(new, features, strict=True))
        _cache.update(known)
        for oldest in list(_cache)[:-MOST_CACHED]:
            _cache.pop(oldest, None)
    return [known[key] for key in keys]


def encode(pairs: Sequence[Pair]) -> Floats:
    """For each pair, the machine's side less people's, in mean embedding and in `_summary`.

    The scaling treats both sides alike, so it tells nothing of which is which.
    """
    sides = comparable(pairs)
    grids = list(dict.fromkeys(grid for side in sides for grid in (side.shown, side.prompt)))
    every = embed([ink for grid in grids for ink in grid.inks])
    every /= every.std(axis=0) + TINY
    parts = np.split(every, np.cumsum([len(grid.inks) for grid in grids])[:-1])
    embedded = dict(zip(grids, parts, strict=True))
    means = np.array([embedded[side.shown].mean(axis=0) for side in sides])
    summaries = np.array([_summary(embedded[side.shown], embedded[side.prompt]) for side in sides])
    return np.hstack([_differences(means), SUMMARY_WEIGHT * _differences(summaries)])


def fit_and_score(known: Floats, unseen: Floats) -> Floats:
    """Train on `known`, and score `unseen`: positive where it picks the machine's side."""
    return unseen @ logistic.fit(known, PENALTY)


def _image(ink: Ink) -> NDArray[np.uint8]:
    """Drawn at twice the size, at which an image's line can be thinned without steps."""
    even = smoothed(ink) if isinstance(ink, Drawing) else ink
    pixels = resized(reinked(even, 2 * SIZE, 2 * PEN), SIZE).pixels
    patches = pixels.reshape(SIZE // dinov2.PATCH, dinov2.PATCH, -1, dinov2.PATCH)
    is_inked = patches.sum(axis=(1, 3), keepdims=True) > LEAST_INK * FULL_INK
    return (patches * is_inked).reshape(SIZE, SIZE)


def _summary(shown: Singles, prompt: Singles) -> Floats:
    """Logs of the side's spread, its drawings' distance from the prompt, and their mean's."""
    spread = float(np.linalg.norm(shown.std(axis=0)))
    if not len(prompt):
        return np.log1p([spread, 0, 0])
    nearest = np.linalg.norm(shown[:, None] - prompt, axis=-1).min(axis=1).mean()
    return np.log1p([spread, nearest, np.linalg.norm(shown.mean(axis=0) - prompt.mean(axis=0))])


def _differences(by_side: NDArray) -> Floats:
    """Machine less people, with columns of equal size and rows of about unit length."""
    differences = by_side[1::2] - by_side[::2]
    return differences / (np.sqrt(np.mean(differences**2, axis=0) * by_side.shape[1]) + TINY)
