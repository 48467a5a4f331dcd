"""Dates and clock times as people and programs write them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from generation.ink.errors import InputError

Order = Literal["dmy", "mdy", "ymd"]
Moments = NDArray[np.datetime64]

# With every separator as a space, and a month's name cut to three letters.
FORMATS = (
    *("%Y %m %d", "%Y %m", "%m %Y", "%Y %b %d", "%Y %b", "%b %Y", "%b %y"),
    *("%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y"),
)
ORDERED: dict[Order, tuple[str, ...]] = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "ymd": ("%y %m %d",),
}
LAST_SHORT_YEAR = 2044  # Jan-49 is in 1949, which strptime would put in 2049
CELL = re.compile(
    r"(?P<day>.*?)(?:(?:^|t|,?\s+(?:at )?)"
    r"(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d))?(?P<part>[.,]\d+)?"
    r"\s*(?:(?P<half>[ap])\.?m\.?)?"
    r"\s*(?P<zone>(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<ahead>\d\d?):?(?P<more>\d\d)?)?)"
    r"(?: \(.*\))?)?",  # JavaScript adds the zone's name
    re.DOTALL,
)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
NO_YEAR = re.compile(rf"{MONTH}\.? \d\d?|\d\d?[-. ]+{MONTH}")  # Excel's Mar-20 has one
REWRITES = (
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b", ""),
    (r"^((?:19|20)\d\d)(\d\d)(\d\d)$", r"\1 \2 \3"),
    (MONTH, r" \1 "),
    *((f"q{n + 1}", f" {month} ") for n, month in enumerate(("jan", "apr", "jul", "oct"))),
    (r"[-/.,\s年月日]+", " "),
)


class DateError(InputError):
    """A column of dates that cannot be read. The message completes "The column is …"."""


@dataclass(frozen=True)
class Cell:
    """The text of a day, and the seconds into it by UTC. Either may be absent."""

    day: str
    seconds: float | None
    has_seconds: bool
    has_zone: bool

    @classmethod
    def of(cls, text: str) -> "Cell":
        found = CELL.fullmatch(text.casefold())
        if not (found and found["hours"]):
            return cls(text.casefold(), None, False, False)
        hours, minutes = int(found["hours"]), int(found["minutes"])
        if found["half"]:
            hours = hours % 12 + 12 * (found["half"] == "p")
        part = float((found["part"] or "0").replace(",", "."))
        if found["part"] and not found["seconds"]:  # 1:23.4 is a stopwatch's
            return cls(found["day"], 60 * hours + minutes + part, True, False)
        ahead = 60 * int(found["ahead"] or 0) + int(found["more"] or 0)
        minutes += 60 * hours + (ahead if found["sign"] == "-" else -ahead)
        seconds = 60 * minutes + int(found["seconds"] or 0) + part
        return cls(found["day"], seconds, bool(found["seconds"]), bool(found["zone"]))


def read_days(days: Sequence[str], order: Order | None) -> Moments:
    """Each day, or NaT. Without an `order`, only one way round may read them."""
    codes, distinct = pd.factorize(pd.Series(days, dtype=object))
    if all(map(NO_YEAR.fullmatch, distinct)):
        raise DateError(f"dates without a year, such as {distinct[0]!r}")
    plain = pd.Series(distinct, dtype=object)
    for pattern, replacement in REWRITES:
        plain = plain.str.replace(pattern, replacement, regex=True)
    readings = {way: _read(plain.str.strip(), way) for way in ([order] if order else _orders(days))}
    most = max(reading.count() for reading in readings.values())
    best, *rivals = (way for way, reading in readings.items() if reading.count() == most)
    rivals = [way for way in rivals if not readings[way].equals(readings[best])]
    if rivals and len(distinct) > 1:
        differs = readings[best].notna() & (readings[best] != readings[rivals[0]])
        example, choices = distinct[int(differs.argmax())], " or ".join([best, *rivals])
        raise DateError(f"dates such as {example!r}, whose order is unclear: add --dates {choices}")
    return readings[best].to_numpy("datetime64[us]")[codes]


def _orders(days: Sequence[str]) -> list[Order]:
    """Nobody writes the month first with dots, or a short year first without hyphens."""
    if all("." in day for day in days):
        return ["dmy"]
    return ["dmy", "mdy", "ymd"] if "-" in days[0] else ["dmy", "mdy"]


def _read(days: pd.Series, order: Order) -> pd.Series:
    found = pd.Series(pd.NaT, days.index, dtype="datetime64[us]")
    for form in (*FORMATS, *ORDERED[order]):
        if (unread := found.isna()).any():
            read = pd.to_datetime(days[unread], format=form, errors="coerce")
            is_late = (read.dt.year > LAST_SHORT_YEAR) & ("%y" in form)
            found[unread] = read.mask(is_late, read - pd.DateOffset(years=100))
    return found
