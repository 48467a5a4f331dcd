"""The machine judge's results as SVG. A notebook shows them too, so they need no Django."""

import textwrap
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from judging.stats.level import CHANCE

if TYPE_CHECKING:
    from judging.machine.judgement import Judgement

WIDTH, LINE, PLANE = 420, 18, 320  # px: a figure's width, a line of text, and the plot's height
LEFT, RIGHT = 52, WIDTH - 24
LETTERS_A_LINE = 60
TEXT, RULE, PEOPLE, MACHINE = "#211d29", "#ddd3c0", "#b23a22", "#27509b"


def summary(found: "Judgement") -> str:
    """The verdict, any failed control, the ID level, and diversity against recognisability."""
    sentences = [repr(found), *(control.meaning for control in found.report.failed)]
    lines = [line for each in sentences for line in textwrap.wrap(each, LETTERS_A_LINE)]
    text = "".join(_text(8, LINE * n, line, "start") for n, line in enumerate(lines, 1))
    parts = [(text, LINE * (len(lines) + 1)), _levels([found]), _plane([found])]
    return _figure(found.verdict, *parts)


def levels(rows: Sequence["Judgement"]) -> str:
    return _figure("Each model's ID level, with its 95% interval", _levels(rows))


def plane(rows: Sequence["Judgement"]) -> str:
    """Empty where the trials do not give both figures."""
    part = _plane(rows)
    return part[0] and _figure("Diversity and recognisability of people and each model", part)


def _levels(rows: Sequence["Judgement"]) -> tuple[str, int]:
    def x(level: float) -> float:
        return LEFT + level * (RIGHT - LEFT)

    bottom, marks = 2 * LINE * len(rows) + 6, []
    for tick in np.linspace(0, 1, 5):
        marks += [_line(x(tick), 0, x(tick), bottom, PEOPLE if tick == CHANCE else RULE)]
        marks += [_text(x(tick), bottom + 15, f"{tick:.0%}")]
    for index, row in enumerate(rows):
        y = 2 * LINE * index + 26
        name = _short(row.model) + ("" if row.is_sound else " (a control failed)")
        marks += [_text(8, y - 11, name, "start"), _line(x(row.low), y, x(row.high), y, MACHINE, 2)]
        marks += [_dot(x(row.id_level), y, is_filled=row.is_sound)]
    marks += [_text(x(CHANCE), bottom + 33, "ID level (50%: not told from people)")]
    return "".join(marks), bottom + 48


def _plane(rows: Sequence["Judgement"]) -> tuple[str, int]:
    found = [rows[0].people, *(row.point for row in rows)]
    places = np.array([(point.diversity, point.recognisability) for point in found], float)
    if np.isnan(places).any():
        return "", 0
    most, bottom = np.ceil(places[:, 0].max() * 5.5) / 5 or 1.0, PLANE - 44
    xs, ys = LEFT + places[:, 0] / most * (RIGHT - LEFT), bottom - places[:, 1] * (bottom - 20)
    marks = []
    for share in np.linspace(0, 1, 5):
        x, y = LEFT + share * (RIGHT - LEFT), bottom - share * (bottom - 20)
        marks += [_line(x, 20, x, bottom, RULE), _text(x, bottom + 16, f"{share * most:.2f}")]
        marks += [_line(LEFT, y, RIGHT, y, RULE), _text(LEFT - 4, y + 4, f"{share:.0%}", "end")]
    marks += [_text((LEFT + RIGHT) / 2, PLANE - 8, "Diversity")]
    marks += [f'<g transform="rotate(-90)">{_text(-bottom / 2 - 10, 12, "Recognisability")}</g>']
    marks += [f'<path d="M{xs[0]:.1f} {ys[0] - 11:.1f}l11 11-11 11-11-11z" fill="{PEOPLE}"/>']
    marks += [f'<path d="M16 {PLANE + 3}l7 7-7 7-7-7z" fill="{PEOPLE}"/>']
    marks += [_text(30, PLANE + 14, "People", "start")]
    for number, row in enumerate(rows, 1):
        y = PLANE + 10 + number * LINE
        marks += [_numbered(xs[number], ys[number], number), _numbered(16, y, number)]
        marks += [_text(30, y + 4, _short(row.model), "start")]
    return "".join(marks), PLANE + LINE * len(found) + 8


def _figure(description: str, *parts: tuple[str, int]) -> str:
    """Parts of some height each, one below another."""
    tops = np.cumsum([0, *(height for _, height in parts)])
    rows = zip(parts, tops, strict=False)
    body = "".join(f'<g transform="translate(0 {top})">{marks}</g>' for (marks, _), top in rows)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{tops[-1]}" role="img" '
        f'viewBox="0 0 {WIDTH} {tops[-1]}" font-family="sans-serif" font-size="13" fill="{TEXT}">'
        f'<title>{escape(description)}</title><rect width="100%" height="100%" fill="white"/>'
        f"{body}</svg>"
    )


def _short(name: str) -> str:
    return name if len(name) <= 40 else f"…{name[-39:]}"


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def _line(x: float, y: float, to_x: float, to_y: float, colour: str, width: int = 1) -> str:
    path = f"M{x:.1f} {y:.1f}L{to_x:.1f} {to_y:.1f}"
    return f'<path d="{path}" stroke="{colour}" stroke-width="{width}"/>'


def _dot(x: float, y: float, radius: int = 5, is_filled: bool = True) -> str:
    paint = f'fill="{MACHINE if is_filled else "white"}" stroke="{MACHINE}"'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" {paint}/>'


def _numbered(x: float, y: float, number: int) -> str:
    return f'{_dot(x, y, 7)}<g fill="white" font-size="10">{_text(x, y + 3.5, str(number))}</g>'
