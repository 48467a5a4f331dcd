"""Parsing at a larger scale, for ink that is finer than the characters that the prior knows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generation.bpl.generative.program import Token
from generation.bpl.parse.ordering import Layout
from generation.ink.arrays import Floats
from generation.ink.detail import character_size
from generation.ink.drawing import Drawing
from generation.ink.framing import zoom_for
from generation.ink.picture import Ink

# No drawing in Omniglot's eight alphabets is smaller, in px, or holds more characters.
SMALLEST_CHARACTER, MOST_CHARACTERS = 21.0, 2.3


def parsing_zoom(ink: Ink) -> float:
    """1 for whatever is like Omniglot. Recorded strokes bear more blotting than an image does."""
    if isinstance(ink, Drawing):
        span = np.ptp(ink.points[:, :2], axis=0).max()
        if character_size(ink.paths) >= max(SMALLEST_CHARACTER, span / MOST_CHARACTERS):
            return 1.0
    return zoom_for(ink)


def left_to_right(layout: Layout) -> Layout:
    """A word's letters in turn, each keeping its own strokes' order. The prior knows no words."""
    spans = [(s.path[:, 0].min(), s.path[:, 0].max()) for s in layout.strokes]
    order, letter, right = [], 0, -np.inf
    for n in sorted(range(len(spans)), key=spans.__getitem__):
        letter += spans[n][0] > right
        right = max(right, spans[n][1])
        order.append((letter, n))
    return Layout([layout.strokes[n] for _, n in sorted(order)], layout.score)


def out_of_frame(paths: Sequence[Floats], zoom: float) -> list[Floats]:
    """Paths in the frame, as they lie on one `zoom` times as large."""
    return [path * zoom + (zoom - 1) / 2 for path in paths]


def into_frame(token: Token, zoom: float) -> Token:
    """A token on the larger frame, with the affine that shrinks it onto the usual one."""
    shrunk = replace(token, stretch=np.full(2, 1 / zoom))
    start = (token.paths[0][0] - (zoom - 1) / 2) / zoom
    return replace(shrunk, shift=start - shrunk.paths[0][0])
