"""What `inkling judge` prints, and the report that it writes: one page that stands alone."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from django.template import Context, Engine

from generation.ink.archive import write_file
from generation.ink.errors import InputError
from judging.blinding import blinding
from judging.machine import plot
from judging.machine.judgement import Judgement, Point
from judging.stats.verdict import counted, percent

HEADER = ("Model", "ID level", "95% interval", "Difference", "Diversity", "Recognisability")
NONE = "-"
# The command runs without the site's settings, and so without its template engine.
TEMPLATES = Engine(dirs=[str(Path(__file__).parents[2] / "templates")])


def table(rows: Sequence[Judgement]) -> list[tuple[str, ...]]:
    """The header, a row for each model, and people's. A lone model has no difference."""
    lines = [HEADER, *map(_row, rows), ("People", NONE, NONE, NONE, *_point(rows[0].people))]
    return lines if rows[1:] else [line[:3] + line[4:] for line in lines]


def text(rows: Sequence[Judgement]) -> str:
    """The table, each model's verdict and tells, and then the controls and notes."""
    cells = table(rows)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]
    lines += footnotes(rows)
    for row in rows:
        lines += ["", repr(row), *(f"  - {tell}" for tell in row.tells)]
    lines += ["", "Controls"]
    for control in rows[0].controls:
        found = f"  {control.name}: {percent(control.level)} (should be {control.expected})"
        lines.append(found if control.passed else f"{found} FAILED. {control.meaning}")
    return "\n".join([*lines, "", _sample(rows[0]), *_notes(rows)])


def footnotes(rows: Sequence[Judgement]) -> list[str]:
    found = [] if rows[0].is_sound else ["* A control failed: do not quote this level."]
    if rows[1:]:
        found.append(f"Difference: points above {rows[0].model}'s level, on the same trials.")
    return found


def check_folder(out: Path) -> None:
    """Ask before long work, not after it."""
    nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Cannot write a report in {out}: name a folder that is writable.")


def write(rows: Sequence[Judgement], people: str, out: Path) -> Path:
    """Write the page, with its figures as JSON and its plot beside it. Returns the page's path."""
    header, *body = table(rows)
    context = {
        "people": people,
        "rows": [{"found": row, "tells": _pictured(row), "kinds": _kinds(row)} for row in rows],
        "first": rows[0],
        "controls": [(control, percent(control.level)) for control in rows[0].controls],
        "header": header,
        "body": body,
        "footnotes": footnotes(rows),
        "levels": plot.levels(rows),
        "plane": plot.plane(rows),
        "sample": _sample(rows[0]),
        "notes": _notes(rows),
    }
    html = TEMPLATES.get_template("judge/report.html").render(
        Context(context, use_l10n=False, use_tz=False)
    )
    write_file(page := out / "report.html", html.encode())
    write_file(out / "results.json", json.dumps([r.as_json() for r in rows], indent=2).encode())
    if figure := plot.plane(rows):
        write_file(out / "diversity.svg", figure.encode())
    return page


def _row(row: Judgement) -> tuple[str, ...]:
    level = percent(row.id_level) + ("" if row.is_sound else "*")
    interval = f"{percent(row.low)} to {percent(row.high)}"
    return row.model, level, interval, str(row.difference or NONE), *_point(row.point)


def _point(point: Point) -> tuple[str, str]:
    return (
        NONE if point.diversity is None else f"{point.diversity:.3f}",
        NONE if point.recognisability is None else percent(point.recognisability),
    )


def _sample(row: Judgement) -> str:
    return (
        f"{counted(row.trials, 'blinded trial')} of {counted(row.cells, 'drawing')} a side. "
        "The judge is a program: its level says nothing of what people would notice."
    )


def _notes(rows: Sequence[Judgement]) -> list[str]:
    return list(dict.fromkeys(note for row in rows for note in row.notes))


def _kinds(row: Judgement) -> str:
    return "; ".join(f"{percent(v.level)} by {kind}" for kind, v in row.report.levels.items())


def _pictured(row: Judgement) -> list[dict[str, object]]:
    return [
        {
            "sentence": tell.sentence,
            "name": tell.prompt_name,
            "prompt": blinding.prompt(tell.prompt),
            "sides": blinding.options((list(tell.people), list(tell.machine))),
        }
        for tell in row.tells
    ]
