"""A picture of a fit: the rows and the formula, what it leaves, and length against error."""

import textwrap

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from generation.ink.arrays import Floats
from generation.laws.law import Law

INK, ACCENT, FAINT = "#22252b", "#c2410c", "#8a8f98"
MAX_DOTS = 2000
WIDE, CROWDED = 50, 6  # a log axis is for a greatest value this many times the least and the median
TITLE_CHARACTERS = 110
SMALLEST_ERROR = 1e-16


@rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False})
def figure(law: Law) -> Figure:
    drawn = Figure(figsize=(13, 4.4), dpi=120, layout="constrained")
    fit, errors, front = drawn.subplots(1, 3, width_ratios=(3, 2.2, 2.2))
    formula = f"{law.target} {'≈' if law.objection else '='} {law.best.text}"
    title = f"No law found. Best fit: {formula}" if law.objection else formula
    drawn.suptitle(textwrap.fill(title, TITLE_CHARACTERS))
    _draw_fit(fit, errors, law)
    _draw_front(front, law)
    return drawn


def _draw_fit(fit: Axes, errors: Axes, law: Law) -> None:
    """Against the formula's variable if it has one, and otherwise against what it predicts."""
    points = law.points
    if points.curve:
        ((label, x),), line = points.variables.items(), points.curve
    elif points.variables:
        label, x = f"{law.target}, by the formula", points.predicted
        line = (np.sort(x),) * 2
    else:
        label, x = "row", np.arange(1.0, len(points.measured) + 1)
        line = (x, points.predicted)
    fit.plot(*line, color=INK, linewidth=1.2, label="formula")
    errors.axhline(0, color=INK, linewidth=1.2)
    for axes, y in ((fit, points.measured), (errors, points.measured - points.predicted)):
        _draw_rows(axes, x, y, points.is_unseen)
        axes.set_xlabel(_with_unit(label, law))
    if _is_wide(points.measured):
        fit.set_yscale("log")
        _label_plainly(fit.yaxis)
    for axes in (fit, errors) if _is_wide(x) else ():
        axes.set_xscale("log")
        _label_plainly(axes.xaxis)
    fit.set(title="The fit", ylabel=_with_unit(law.target, law))
    errors.set(title="What it leaves", ylabel=f"{law.target} − formula")
    fit.legend(frameon=False)


def _with_unit(label: str, law: Law) -> str:
    return f"{label}, in {law.times[label]}" if label in law.times else label


def _draw_rows(axes: Axes, x: Floats, y: Floats, is_unseen: np.ndarray) -> None:
    shown = np.arange(len(x)) % -(-len(x) // MAX_DOTS) == 0
    seen, unseen = shown & ~is_unseen, shown & is_unseen
    axes.scatter(x[seen], y[seen], s=16, color=FAINT, label="rows fitted")
    axes.scatter(x[unseen], y[unseen], s=28, color=ACCENT, marker="^", label="unseen rows")


def _draw_front(axes: Axes, law: Law) -> None:
    lengths = [candidate.length for candidate in law.front]
    errors = np.array([(c.seen_error, c.error) for c in law.front]).clip(min=SMALLEST_ERROR)
    seen, unseen = 100 * errors.T
    axes.plot(lengths, seen, "o-", color=FAINT, label="rows fitted")
    axes.plot(lengths, unseen, "^-", color=ACCENT, label="unseen rows")
    axes.axvline(law.best.length, color=INK, linewidth=1, linestyle=":", label="chosen")
    if errors.max() > WIDE * errors.min():
        axes.set_yscale("log")
        _label_plainly(axes.yaxis)
    else:
        axes.set_ylim(bottom=0)
    axes.set(title="Length against error", xlabel="length, nats", ylabel="error, % of spread")
    axes.legend(frameon=False)


def _is_wide(values: Floats) -> bool:
    return bool(
        values.min() > 0 and values.max() > max(WIDE * values.min(), CROWDED * np.median(values))
    )


def _label_plainly(axis: Axis) -> None:
    """A log axis would label itself in TeX, which is off so that users' names stay text."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())
