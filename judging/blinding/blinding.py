"""The one pipeline that both sides of every item go through, so that only handwriting differs.

`blind` evens out how the ink was captured. `options` then makes what a judge's browser gets: a
still is pixels alone, since strokes would betray an order and a count that no judge can see.
"""

import base64
from collections.abc import Sequence
from typing import cast

import numpy as np
from scipy.ndimage import gaussian_filter1d

from generation.ink import sheets, svg
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.look import Look
from generation.ink.picture import Ink, Picture
from generation.ink.smoothing import smoothed
from judging.blinding import image_rule, padding, sizes

Sides = tuple[list[Ink], list[Ink]]

GRID_PIXELS = 630  # about twice the 325 px at which the 2015 grids were shown
LARGEST_CELL = 420  # px
LINE_PIXELS = 1_260  # across a line of writing, which is shown above the other side's
TALLEST_CROP = 49  # px in the frame; images with taller ink keep their frame
PROMPT_COLUMNS = 5
LONGEST_LIFT_MS = 1_000  # a longer pause between strokes is cut to this
PACE_SMOOTHING = 3.0  # points, about 4 px; hides how often the pen was sampled
TICK_MS = 10


def blind(
    people: Sequence[Ink],
    machine: Sequence[Ink],
    movie_ms: int | None = None,
    *,
    made_alike: bool = False,
) -> Sides:
    """Both sides as they will be shown: stills, or movies that last `movie_ms`.

    Pictures that were `made_alike`, as the 2015 stimuli were, keep their own framing and pen.
    """
    if not made_alike:
        people, machine = sizes.evened(people, machine)
    if all(isinstance(ink, Drawing) for ink in (*people, *machine)):
        one, other = _normalised(people, machine)
        sides = one, other
    elif made_alike:
        sides = list(people), list(machine)
    elif movie_ms:
        sides = image_rule.as_movies(_timed(people[0], movie_ms), _timed(machine[0], movie_ms))
    else:
        sides = image_rule.as_stills(people, machine)
    if movie_ms:
        return [_timed(sides[0][0], movie_ms)], [_timed(sides[1][0], movie_ms)]
    return sides


def blind_each(people: Sequence[Ink], machines: Sequence[Sequence[Ink]]) -> list[Sides]:
    """Stills of people beside each machine. Where they can, all get the very same people's side."""
    are_strokes = all(isinstance(ink, Drawing) for side in (people, *machines) for ink in side)
    evened = [sizes.evened(people, machine) for machine in machines]
    if not are_strokes or any(side is not people for side, _ in evened):
        return [blind(people, machine) for machine in machines]
    shared, *others = _normalised(people, *(machine for _, machine in evened))
    return [(shared, other) for other in others]


def options(sides: Sides, *, as_movies: bool = False) -> list[str]:
    """Each side as HTML. The two are the same length, and so is any image inside them."""
    look = look_of(*sides)
    if as_movies:
        movies = (svg.figure(ink, look, coloured=True, smooth=False) for [ink] in sides)
        # Single quotes need no escape in JSON, so the lengths stay equal on the wire.
        made = [movie.replace('"', "'") for movie in movies]
        return [movie.ljust(max(map(len, made))) for movie in made]
    columns = look.grid(len(sides[0]))[1]
    cell = LINE_PIXELS // columns if look.is_line else min(GRID_PIXELS // columns, LARGEST_CELL)
    files = [sheets.png(side, look=look, cell=cell) for side in sides]
    shape = "line" if look.is_line else "square"
    return [_image(file, "Drawings", shape) for file in padding.equalised(files)]


def look_of(*sides: Sequence[Ink]) -> Look:
    """One pen and one shape of cell for all, blind to which is which."""
    inks = [ink for side in sides for ink in side]
    look = Look.shared_by(inks)
    if all(isinstance(ink, Drawing) for ink in inks):
        return look
    return Look(height=look.height) if look.height <= TALLEST_CROP else Look()


def prompt(shown: Sequence[Ink]) -> str:
    """The prompt above the two sides, as HTML: a character, an alphabet, or nothing."""
    if not shown:
        return ""
    inks = prompt_inks(shown)
    look = look_of(inks)
    if len(inks) == 1 and look.is_line:
        return _image(sheets.png(inks, look=look, cell=LINE_PIXELS), "The writing", "line")
    if len(inks) == 1:
        shape = "wide" if look.is_wide else "square"
        return _image(sheets.png(inks, look=look), "The character", shape)
    png = sheets.png(inks, PROMPT_COLUMNS, look=look, cell=GRID_PIXELS // PROMPT_COLUMNS)
    return _image(png, "The alphabet", "wide")


def prompt_inks(shown: Sequence[Ink]) -> list[Ink]:
    """A prompt as it is shown: strokes are framed as the sides are, and images kept."""
    are_strokes = shown and all(isinstance(ink, Drawing) for ink in shown)
    return _normalised(shown)[0] if are_strokes else list(shown)


def _image(png: bytes, alt: str, shape: str = "square") -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f"<img class='still {shape}' alt='{alt}' draggable='false' src='{source}'>"


def _normalised(*sides: Sequence[Ink]) -> list[list[Ink]]:
    """Centred, at one scale for each side, and only then smoothed: alike for any size of pad.

    The size and the smoothing suit the detail of all the sides together.
    """
    drawn = cast(Sequence[Sequence[Drawing]], sides)
    span = image_rule.shown_span([d for side in drawn for d in image_rule.framed(side)])
    framed = [image_rule.framed(side, span) for side in drawn]
    fineness = look_of(*framed).fineness or 1.0
    return [[smoothed(drawing, fineness) for drawing in side] for side in framed]


def _timed(ink: Ink, movie_ms: int) -> Ink:
    if isinstance(ink, Drawing):
        return _retimed(ink, movie_ms)
    if ink.arrival is None:
        raise InputError("This test shows movies, so it needs strokes: a still image will not do.")
    arrival = ink.arrival * (movie_ms / max(float(ink.arrival.max()), 1.0))
    return Picture(ink.pixels, arrival.round(), ink.stroke)


def _retimed(drawing: Drawing, movie_ms: int) -> Drawing:
    """The drawing with its timing smoothed, and scaled to last `movie_ms`."""
    steps, lifted_at = [], 0.0
    for stroke in drawing.strokes:
        lift = min(stroke[0, 2] - lifted_at, LONGEST_LIFT_MS)
        steps += [[lift], gaussian_filter1d(np.diff(stroke[:, 2]), PACE_SMOOTHING)]
        lifted_at = stroke[-1, 2]
    clock = np.cumsum(np.concatenate(steps))
    if clock[-1] <= 0:  # no times were recorded
        clock = np.arange(len(clock), dtype=float)
    points = drawing.points
    points[:, 2] = TICK_MS * np.round(clock * movie_ms / max(clock[-1], 1e-9) / TICK_MS)
    return Drawing(tuple(np.split(points, np.cumsum([len(s) for s in drawing.strokes])[:-1])))
