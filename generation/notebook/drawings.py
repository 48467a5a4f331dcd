"""Drawings in a notebook: a sequence that shows as a sheet, and remembers its labels."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, overload

from generation.ink import files, preview, sources
from generation.ink.entry import Entry
from generation.ink.errors import InputError
from generation.ink.picture import Ink

Source = Any  # a path, an array, a PIL image, a Drawing or a Picture, or a list or dict of those


class Drawings(Sequence[Ink]):
    """Each a `Drawing` or a `Picture`, in its own coordinates. Slices and sums keep the labels."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = tuple(entries)

    @classmethod
    def of(cls, inks: Iterable[Ink], target: str = "") -> Self:
        return cls(Entry(ink).of_target(target) for ink in inks)

    @property
    def targets(self) -> list[str]:
        """What each shows, or "" where nothing says."""
        return [entry.target for entry in self.entries]

    @property
    def drawers(self) -> list[str]:
        return [entry.drawer for entry in self.entries]

    def by_target(self) -> dict[str, Self]:
        groups = defaultdict(list)
        for entry in self.entries:
            groups[entry.target].append(entry)
        return {target: type(self)(entries) for target, entries in groups.items()}

    def save(self, path: Path | str, columns: int | None = None) -> None:
        """Strokes and labels as .ndjson, a sheet as .png or .svg, or a movie as .gif."""
        is_sheet = files.check_writable(Path(path).suffix) != ".ndjson"
        named = [
            files.Named(entry.target, entry.alone if is_sheet else entry.ink, drawer=entry.drawer)
            for entry in self.entries
        ]
        files.write(path, named, columns)

    @overload
    def __getitem__(self, index: int) -> Ink: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Ink | Self:
        if isinstance(index, slice):
            return type(self)(self.entries[index])
        return self.entries[index].ink

    def __len__(self) -> int:
        return len(self.entries)

    def __add__(self, other: Source) -> Self:
        return type(self)(self.entries + read(other).entries)

    def __radd__(self, other: Source) -> Self:
        return type(self)(read(other).entries + self.entries)

    def __repr__(self) -> str:
        return f"<Drawings: {len(self):,}, with {len({*self.targets} - {''}):,} targets>"

    def _repr_svg_(self) -> str:
        return preview.sheet(self[: preview.MOST_SHOWN])


def read(source: Source) -> Drawings:
    """The drawings in a file, folder or zip, or in arrays and images, as they were drawn."""
    is_empty = source is None or (isinstance(source, list | tuple | Drawings) and not source)
    return Drawings([] if is_empty else sources.read(source))


def single(source: Source) -> Entry:
    """The one drawing in `source`, in the frame."""
    if len(found := read(source).entries) != 1:
        raise InputError(f"There are {len(found):,} drawings, where one was expected.")
    return replace(found[0], ink=found[0].alone)
