"""Parses and refits for people to look at: SVG that needs no script, and plain words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from generation.bpl.classify.predictive.refit import Refit
from generation.bpl.classify.trial import Morph
from generation.bpl.generative.program import Attachment, Parse
from generation.ink import svg
from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME, Drawing
from generation.ink.geometry import arc_lengths
from generation.ink.look import ORDINARY, Look
from generation.ink.picture import Ink

BADGE_RADIUS = 3.9  # px in the frame, as are the next two
BADGE_GAP = 6.0  # from a stroke's start to its number
SHORTEST_ARROW = 7.0  # a shorter stroke is a dot, and has no direction to show
TRACED = 2 / 3  # of the usual pen, which leaves room for the notes
COMPASS = np.exp(2j * np.pi * np.arange(12) / 12).view(np.float64).reshape(-1, 2)
BEGINNINGS = {
    Attachment.INDEPENDENT: "starts on its own",
    Attachment.START: "starts where {} starts",
    Attachment.END: "starts where {} ends",
    Attachment.ALONG: "starts along {}",
}


def morph(fit: Morph, test: Ink) -> str:
    """One character's strokes bending, again and again, onto another's pale image."""
    moving = "".join(_bent(fit, number, moves=True) for number in range(len(fit.after)))
    return _over(test, f'<g class="moving">{moving}</g><g class="resting">{_at_rest(fit)}</g>')


def refitted(fit: Morph, test: Ink) -> str:
    """The end of that movement, as a still."""
    return _over(test, _at_rest(fit))


def annotated(drawing: Drawing, breaks: Sequence[Floats] = (), look: Look = ORDINARY) -> str:
    """Each stroke in a colour, with its number at its start and an arrow at its end.

    `breaks` are the points at which one sub-stroke gives way to the next. The notes shrink with
    the pen: they are laid out on an enlarged drawing, and scaled back.
    """
    scale = look.fineness or 1.0
    large = look.placed(drawing).moved(1 / scale)
    corners = np.array([(0, look.top), (FRAME - 1, look.top + look.height - 1)]) / scale
    shift = large.paths[0][0] - drawing.paths[0][0] / scale
    notes = [_arrow(path, svg.colour(number)) for number, path in enumerate(large.paths)]
    pauses = (point / scale + shift for point in breaks)
    notes += [f'<circle class="break" cx="{x:.1f}" cy="{y:.1f}" r="1.7"/>' for x, y in pauses]
    taken = large.points[:, :2]
    for number, path in enumerate(large.paths):
        place = _clearing(path[0], taken, corners)
        notes.append(_badge(number, place))
        taken = np.vstack([taken, place + BADGE_RADIUS * COMPASS])
    placed = f"translate(.5 .5) scale({scale:.3f})"
    overlay = f'<g class="notes" transform="{placed}">{"".join(notes)}</g>'
    thinner = replace(look, fineness=TRACED * scale)
    return svg.cell(svg.marks(drawing, thinner, coloured=True) + overlay, look)


def scored(refits: Sequence[Refit], test: Ink, moving: bool = False) -> list[dict[str, Any]]:
    """Each refit's figure and log probability, as in figure 4 of the 2015 paper."""
    best, draw = max(refit.log_prob for refit in refits), morph if moving else refitted
    return [
        {
            "figure": draw(refit, test),
            "log_prob": f"{round(refit.log_prob):,}".replace("-", "−"),
            "is_best": refit.log_prob == best,
        }
        for refit in refits
    ]


def breaks(parse: Parse) -> list[Floats]:
    """Where the pen pauses within a stroke."""
    return [curve[0] for stroke in parse.token.substrokes for curve in stroke[1:]]


def story(parse: Parse) -> list[str]:
    """For each stroke, its relation and how many sub-strokes it has."""
    lines = []
    for stroke in parse.type.strokes:
        count, relation = len(stroke.scales), stroke.relation
        beginning = BEGINNINGS[relation.kind].format(relation.stroke + 1)
        lines.append(f"{beginning}, in {count} parts" if count > 1 else beginning)
    return lines


def _over(test: Ink, marks: str) -> str:
    return svg.cell(f'<g opacity=".2">{svg.marks(test)}</g>{marks}')


def _at_rest(fit: Morph) -> str:
    return "".join(_bent(fit, number, moves=False) for number in range(len(fit.after)))


def _bent(fit: Morph, number: int, moves: bool) -> str:
    paths = fit.before[number], fit.after[number]
    start, end = (svg.polyline(np.vstack([path[:1], path]) + 0.5) for path in paths)
    movement = (
        f'<animate attributeName="d" values="{start};{start};{end};{end}" '
        'keyTimes="0;.2;.6;1" dur="3s" repeatCount="indefinite"/>'
    )
    pen = f'stroke="{svg.colour(number)}" stroke-width="2.2"'
    return f'<path d="{end}" {pen}>{movement if moves else ""}</path>'


def _clearing(start: Floats, taken: Floats, corners: Floats) -> Floats:
    """The place beside `start`, and inside the cell, that is farthest from what is drawn."""
    places = (start + BADGE_GAP * COMPASS).clip(
        corners[0] + BADGE_RADIUS, corners[1] - BADGE_RADIUS
    )
    return places[cdist(places, taken).min(axis=1).argmax()]


def _badge(number: int, place: Floats) -> str:
    x, y = place
    return (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{BADGE_RADIUS}" stroke="{svg.colour(number)}"/>'
        f'<text x="{x:.1f}" y="{y:.1f}">{number + 1}</text>'
    )


def _arrow(path: Floats, colour: str) -> str:
    lengths = arc_lengths(path)
    if lengths[-1] < SHORTEST_ARROW:
        return ""
    (x, y), (dx, dy) = path[-1], path[-1] - path[lengths <= lengths[-1] - SHORTEST_ARROW / 2][-1]
    placed = f"translate({x:.1f} {y:.1f}) rotate({np.degrees(np.arctan2(dy, dx)):.0f})"
    return f'<path d="M3.6 0L-2.8 3.4V-3.4z" fill="{colour}" transform="{placed}"/>'
