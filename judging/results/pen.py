"""Charts of a fitted pen-speed law over the measured speeds."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from generation.models import Job
from judging.results.chart import AXIS_HEIGHT, Chart, Scale, Tone

PLOT_HEIGHT = 150  # px
HEIGHT = PLOT_HEIGHT + AXIS_HEIGHT + 12
TITLES = {
    "curvature": "Curvature k (1/px)",
    "length": "Stroke length L (px)",
    "position": "Position p along the stroke",
}
SERIES = ("measured", "law", "two_thirds")
MAX_TICKS = 5


@dataclass(frozen=True)
class Panel:
    """One source of drawings, and the job that fits its law."""

    title: str
    tone: Tone
    job: Job
    summary: str = ""

    @property
    def _found(self) -> dict[str, Any]:
        return self.job.result or {}

    @property
    def formula(self) -> SafeString:
        text = re.sub(r"sqrt\((\w)\)", r"√\1", escape(self._found["formula"]))
        text = re.sub(r"\*\*(?:\(([-\d./]+)\)|([\d.]+))", r"<sup>\1\2</sup>", text)
        return mark_safe(text.replace("sqrt", "√").replace("*", "·").replace("-", "−"))

    @property
    def charts(self) -> list[SafeString]:
        profiles = self._found["profiles"]
        speeds = [speed for profile in profiles for name in SERIES for speed in profile[name]]
        return [_chart(profile, min(speeds), max(speeds), self.tone) for profile in profiles]


def _chart(profile: dict[str, Any], slowest: float, fastest: float, tone: Tone) -> SafeString:
    variable, settings = profile["variable"], profile["settings"]
    chart = Chart(f"Speed against {variable}, measured and by law", HEIGHT)
    y = Scale(math.log(slowest / 1.2), math.log(fastest * 1.2), PLOT_HEIGHT, 8)
    if variable == "position":
        x, places, ticks = Scale(0, 1, 13, 96), settings, {0: "start", 0.5: "middle", 1: "end"}
    else:
        places = [math.log(setting) for setting in settings]
        x = Scale(min(places) - 0.2, max(places) + 0.2, 13, 96)
        ticks = _log_ticks(x)
    chart.y_axis(x, y, _log_ticks(y))
    chart.x_axis(x, PLOT_HEIGHT, ticks, TITLES[variable])
    measured, law, two_thirds = (
        [(x(place), y(math.log(speed))) for place, speed in zip(places, profile[name], strict=True)]
        for name in SERIES
    )
    for start, end in pairwise(two_thirds):
        chart.line(start, end, "muted", 1.5, dashed=True)
    for start, end in pairwise(law):
        chart.line(start, end, "text", 2)
    for point in measured:
        chart.dot(*point, tone, size=0.6)
    return chart.svg()


def _log_ticks(scale: Scale) -> dict[float, str]:
    """Round numbers on a logarithmic scale, thinned until they fit."""
    decades = range(math.floor(scale.low / math.log(10)), math.ceil(scale.high / math.log(10)) + 1)
    for leading in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        numbers = [digit * 10.0**decade for decade in decades for digit in leading]
        ticks = {math.log(n): f"{n:g}" for n in numbers if scale.low <= math.log(n) <= scale.high}
        if len(ticks) <= MAX_TICKS:
            break
    return ticks
