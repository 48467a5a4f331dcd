"""A drawing as its file gives it: in its own coordinates, with whatever is said about it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple, Self

from generation.ink.drawing import Drawing
from generation.ink.picture import Ink


class Canvas(NamedTuple):
    """The page that a drawing was made on, in the drawing's own units."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Entry:
    """Nothing is scaled or moved, so that a whole source can be framed together."""

    ink: Ink
    canvas: Canvas | None = None  # where the file states one; a picture is its own
    fields: Mapping[str, Any] = field(default_factory=dict)  # names in lower case
    path: PurePosixPath = field(default_factory=PurePosixPath)  # within its folder or zip
    number: int | None = None  # from 1, where its file holds several drawings
    line: int | None = None  # in NDJSON
    target: str = ""  # what it shows: its `target` or `word`, or else its folder or file name
    drawer: str = ""
    stem: str = ""  # its file's stem, or as much of its path as tells it from the others

    @property
    def word(self) -> str:
        """The text that was asked for, where a field says so."""
        return self.text("word")

    @property
    def name(self) -> str:
        """Its file's stem, with its number where the file holds several."""
        stem = self.stem
        return f"{stem} #{self.number}" if self.number else stem

    @property
    def group(self) -> str:
        """Its target, with the `number` that `inkling exemplars` gives copies of one of several."""
        number = self.text("target") and self.text("number")
        return f"{self.target} #{number}" if number else self.target

    @property
    def place(self) -> str:
        """What a message calls it."""
        if not self.path.name:
            return f"Drawing {self.number or 1}"
        if self.line:
            return f"{self.path}, line {self.line}"
        return f"{self.path}, drawing {self.number}" if self.number else str(self.path)

    @property
    def alone(self) -> Ink:
        """The ink in the frame, fitted by itself if it was made on another canvas."""
        if not isinstance(self.ink, Drawing) or (framed := self.ink.in_frame()) is self.ink:
            return self.ink
        return framed if self.ink.is_timed else Drawing.from_paths(framed.paths)

    def of_target(self, target: str) -> Self:
        """Under another target, whatever its file said."""
        return replace(self, target=target, fields={**self.fields, "target": target, "number": ""})

    def text(self, *keys: str) -> str:
        """The first of these fields that has a value."""
        values = (self.fields.get(key) for key in keys)
        texts = (_text(value) for value in values if value is not None)
        return next(filter(None, texts), "")


def _text(value: object) -> str:
    """A data frame writes the whole number 7 as 7.0, and a missing value as NaN."""
    if isinstance(value, float) and (value.is_integer() or math.isnan(value)):
        return "" if math.isnan(value) else str(int(value))
    return str(value).strip()
