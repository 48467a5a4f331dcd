"""The dashboard's figures, which the download also holds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from numpy.typing import NDArray

from judging.results.chart import AXIS_HEIGHT, Chart, Scale, Shape, Tone
from judging.results.summary import TIME_EDGES, Behaviour, Summary
from judging.stats import text
from judging.stats.level import CHANCE, Level
from judging.stats.verdict import percent

ROW = 58  # px, of the forest plot
LEGEND_ROW = 20
LONGEST_LABEL = 34  # characters, which fit a phone beside the level
TOP, BOTTOM = 10, 140  # px, of the smaller plots
LEFT, RIGHT = 14, 95  # %
QUARTERS = {share: f"{share:.0%}" for share in (0.0, 0.25, 0.5, 0.75, 1.0)}


@dataclass(frozen=True)
class Row:
    """One line of a forest plot: people's level, the paper's figure and a machine's level."""

    label: str
    level: Level | None = None
    paper: float | None = None
    machine: Level | None = None


def overview(summary: Summary) -> SafeString:
    """The forest plot of a study's conditions."""
    rows = [
        Row(
            outcome.condition.name,
            outcome.finding.level if outcome.finding else None,
            outcome.paper,
            found.level if (found := outcome.examination) and found.is_sound else None,
        )
        for outcome in summary.outcomes
    ]
    return forest(rows, summary.margin)


def forest(
    rows: Sequence[Row],
    margin: float | None = None,
    chance: float = CHANCE,
    title: str = "ID level, with its 95% interval",
) -> SafeString:
    """Levels and their intervals against chance, and the band in which a machine passes."""
    levels = [level for row in rows for level in (row.level, row.machine) if level]
    lowest = min([chance - max(0.1, margin or 0), *(level.low for level in levels)])
    first = max(0, math.floor(lowest * 10))
    x, bottom = Scale(first / 10, 1), ROW * len(rows) + 6
    keys = _legend(rows, margin)
    height = bottom + AXIS_HEIGHT + 8 + LEGEND_ROW * math.ceil(len(keys) / 2)
    chart = Chart("; ".join(f"{row.label}: {_level_text(row.level)}" for row in rows), height)
    for number, row in enumerate(rows):
        _forest_row(chart, x, number * ROW, row, chance, margin)
    tenths = range(first, 11) if first >= 4 else sorted({*range(5, first - 1, -2), 7, 9})
    chart.x_axis(x, bottom, {tenth / 10: f"{tenth}0%" for tenth in tenths}, title)
    for number, (label, tone, shape) in enumerate(keys):
        left, y = 3 + 47 * (number % 2), bottom + AXIS_HEIGHT + 14 + LEGEND_ROW * (number // 2)
        if shape:
            chart.dot(left, y, tone, shape, 0.9)
        else:
            chart.bar(left - 1, left + 1, y - 6, y + 6, tone, 0.25)
        chart.text(left, y + 4, label, anchor="start", indent=14)
    return chart.svg()


def scores(behaviour: Behaviour) -> SafeString:
    """How many judges made each score, with those reliably off chance picked out."""
    edges = behaviour.score_edges
    x = Scale(edges[0], edges[-1], LEFT, RIGHT)
    chart, y = _counts_chart("Judges by score, against chance", x, behaviour.judges)
    _bars(chart, x, y, edges, behaviour.judges, "muted", 0.45)
    _bars(chart, x, y, edges, behaviour.judges_off_chance, "people", 1)
    chart.line((x(CHANCE), TOP - 6), (x(CHANCE), BOTTOM), "text", dashed=True)
    chart.x_axis(x, BOTTOM, QUARTERS, "Judges, by share of right answers")
    return chart.svg()


def learning(behaviour: Behaviour) -> SafeString:
    """The level in each block of trials."""
    count = behaviour.blocks[-1][0] + 1
    x, y = Scale(-0.5, count - 0.5, LEFT, RIGHT), Scale(0, 1, BOTTOM, TOP)
    levels = ", ".join(percent(level.level) for _, level in behaviour.blocks)
    chart = Chart(f"ID level in each block: {levels}", BOTTOM + AXIS_HEIGHT)
    chart.y_axis(x, y, {share: label for share, label in QUARTERS.items() if share != CHANCE})
    chart.line((LEFT, y(CHANCE)), (RIGHT, y(CHANCE)), "text", dashed=True)
    chart.text(LEFT, y(CHANCE) + 4, QUARTERS[CHANCE], anchor="end", indent=-5)
    previous = None
    for number, level in behaviour.blocks:
        point = (x(number), y(level.level))
        chart.line(previous or point, point, "people")
        chart.line((point[0], y(level.low)), (point[0], y(level.high)), "people", 2)
        chart.dot(*point, "people", size=0.6)
        previous = point
    ticks = {float(n): str(n + 1) for n in range(0, count, math.ceil(count / 10))}
    chart.x_axis(x, BOTTOM, ticks, f"ID level, by block of {behaviour.block} trials")
    return chart.svg()


def response_times(behaviour: Behaviour) -> SafeString:
    """Answers by how long they took, on a logarithmic axis."""
    edges = np.log10(TIME_EDGES)
    x = Scale(edges[0], edges[-1], LEFT, RIGHT)
    description = f"Answers by response time; the median is {behaviour.median_ms / 1000:.1f} s"
    chart, y = _counts_chart(description, x, behaviour.times)
    _bars(chart, x, y, edges, behaviour.times, "muted", 0.45)
    median = x(math.log10(max(behaviour.median_ms, 1)))
    chart.line((median, TOP - 6), (median, BOTTOM), "people", 2)
    ticks = {math.log10(1000 * s): f"{s:g}" for s in (0.1, 0.3, 1, 3, 10, 30, 100)}
    chart.x_axis(x, BOTTOM, ticks, "Answers, by seconds taken")
    return chart.svg()


def _forest_row(
    chart: Chart, x: Scale, top: float, row: Row, chance: float, margin: float | None
) -> None:
    chart.text(0, top + 16, Truncator(row.label).chars(LONGEST_LABEL), "text", "start", 14)
    chart.text(100, top + 16, percent(row.level.level) if row.level else "", "people", "end", 14)
    if margin:
        chart.bar(x(chance - margin), x(chance + margin), top + 22, top + ROW, "band", 0.18)
    y = top + 34
    chart.line((x.start, y), (x.end, y), "rule")
    chart.line((x(chance), top + 22), (x(chance), top + ROW), "text", dashed=True)
    if level := row.level:
        chart.line((x(level.low), y), (x(level.high), y), "people", 3)
        chart.dot(x(level.level), y, "people")
    if level := row.machine:
        chart.line((x(level.low), y + 15), (x(level.high), y + 15), "machine", 1.5)
        chart.dot(x(level.level), y + 15, "machine", "square")
    if row.paper is not None:
        chart.dot(x(row.paper), y + 15, "muted", "diamond")


def _legend(rows: Sequence[Row], margin: float | None) -> list[tuple[str, Tone, Shape | None]]:
    keys: list[tuple[str, Tone, Shape | None]] = []
    if any(row.level for row in rows):
        keys.append(("People", "people", "circle"))
    if margin:
        keys.append((f"Passes: 50 ± {100 * margin:g}", "band", None))
    if any(row.machine for row in rows):
        keys.append(("A machine as judge", "machine", "square"))
    if any(row.paper is not None for row in rows):
        keys.append(("The paper's figure", "muted", "diamond"))
    return keys


def _level_text(level: Level | None) -> str:
    return f"{percent(level.level)}, {text.interval(level)}" if level else "no answers by people"


def _counts_chart(description: str, x: Scale, counts: NDArray) -> tuple[Chart, Scale]:
    half = math.ceil(counts.max() / 2)
    unit = 10 ** math.floor(math.log10(half))
    step = math.ceil(half / unit) * unit
    chart, y = Chart(description, BOTTOM + AXIS_HEIGHT), Scale(0, 2 * step, BOTTOM, TOP)
    ticks = (0, step, 2 * step)
    chart.y_axis(x, y, {n: f"{n / 1000:g}k" if n >= 1000 else str(n) for n in ticks})
    return chart, y


def _bars(
    chart: Chart, x: Scale, y: Scale, edges: NDArray, counts: NDArray, tone: Tone, opacity: float
) -> None:
    for left, right, count in zip(map(x, edges), map(x, edges[1:]), counts, strict=False):
        if count:
            gap = (right - left) / 12
            chart.bar(left + gap, right - gap, y(count), BOTTOM, tone, opacity)
