"""A column of dates or clock times as elapsed time, in a unit that suits its steps."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from generation.ink.arrays import Floats
from generation.tables import cells
from generation.tables.dates import Cell, DateError, Moments, Order, read_days

DAY = 86_400
UNITS = {"days": DAY, "hours": 3600, "minutes": 60, "seconds": 1}
NEARLY = 0.9  # readings about a day apart are counted in days
WHOLE_DAYS = re.compile(r"(?:(\d+) days?)?")  # before a clock time, as Python writes a duration


@dataclass(frozen=True, eq=False)
class Elapsed:
    """Numbers, with NaN for missing ones, and what they count: "days since 2020-03-01"."""

    values: Floats
    unit: str


def elapsed(column: ArrayLike, order: Order | None = None) -> Elapsed | None:
    """The time in a column of text, dates or durations, or None if most of it is something else."""
    codes, raw = pd.factorize(pd.Series(column), use_na_sentinel=False)
    texts = np.array([cells.trimmed(str(cell)) for cell in raw], dtype=object)
    is_known = np.array([not (cells.is_missing(t) or t == "NaT") for t in texts], dtype=bool)
    texts, rows = texts[is_known], is_known[codes]
    if 2 * sum(any(map(str.isdigit, text)) for text in texts) <= len(texts):
        return None
    found = _elapsed(texts, (np.cumsum(is_known) - 1)[codes[rows]], order)
    if found is None:
        return None
    values = np.full(len(codes), np.nan)
    values[rows] = found.values
    return Elapsed(values, found.unit)


def _elapsed(texts: np.ndarray, codes: np.ndarray, order: Order | None) -> Elapsed | None:
    parts = [Cell.of(text) for text in texts]
    durations = np.array([_duration(part) for part in parts])
    if _is_all(~np.isnan(durations), texts, "clock times"):
        seconds = _past_midnight(durations[codes])
        if any(part.has_seconds for part in parts):
            return Elapsed(seconds, "seconds since 0:00:00")
        return Elapsed(seconds / 60, "minutes since 0:00 (seconds, if it holds minutes:seconds)")
    days = read_days([part.day for part in parts], order)
    if not _is_all(~np.isnat(days), texts, "dates"):
        return None
    clocks = np.array([round(1e6 * (part.seconds or 0)) for part in parts], "timedelta64[us]")
    return _since_first((days + clocks)[codes], " UTC" * any(part.has_zone for part in parts))


def _duration(part: Cell) -> float:
    days = WHOLE_DAYS.fullmatch(part.day)
    return DAY * int(days[1] or 0) + part.seconds if days and part.seconds is not None else np.nan


def _is_all(is_read: np.ndarray, texts: np.ndarray, kind: str) -> bool:
    """A few cells that are not of the others' kind are slips."""
    if 0.5 < is_read.mean() < 1:
        raise DateError(f"{kind} but for {texts[is_read.argmin()][:40]!r}")
    return bool(is_read.all())


def _past_midnight(seconds: Floats) -> Floats:
    """A log that goes from 23:59 to 0:00 at its usual pace has gone on to the next day."""
    steps = np.diff(seconds)
    is_back = steps < 0
    if seconds.max() >= DAY or (steps[is_back] + DAY > 1.5 * steps.max(initial=0)).any():
        return seconds
    is_log = is_back.mean() < 0.25 if len(steps) else False
    return seconds + DAY * np.append(0, np.cumsum(is_back)) * is_log


def _since_first(moments: Moments, zone: str) -> Elapsed:
    dates = pd.DatetimeIndex(moments)
    first = dates.min()
    origin = first.isoformat(" ").removesuffix(" 00:00:00") + zone
    if dates.is_normalized and ((dates.day == first.day).all() or dates.is_month_end.all()):
        months = np.array(12 * (dates.year - first.year) + dates.month - first.month, dtype=float)
        unit, size = ("months", 1) if (months % 12).any() else ("years", 12)
        return Elapsed(months / size, f"{unit} since {origin}")
    seconds = (moments - moments.min()) / np.timedelta64(1, "s")
    step = np.median(np.diff(np.unique(seconds))) if seconds.any() else DAY
    unit = next((name for name, size in UNITS.items() if step >= NEARLY * size), "seconds")
    return Elapsed(seconds / UNITS[unit], f"{unit} since {origin}")
