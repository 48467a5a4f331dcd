"""Reads a set of drawings in groups: by each line's `target` or `word`, or else by folder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from generation.ink import sources
from generation.ink.picture import Ink
from generation.ink.placing import placed

Groups = dict[str, list[Ink]]

UNNAMED = ""  # the group of drawings that have no label and no folder


@dataclass(frozen=True)
class Labelled:
    ink: Ink
    group: str
    origin: str  # the group under which `inkling exemplars` writes its copies of this drawing
    drawer: str = ""
    word: str = ""  # the text that was asked for


def read(source: Path) -> Groups:
    """The drawings in a file, folder or zip, by group, in the order read, at one scale."""
    return grouped(list(labelled(source, as_drawn=True)))


def grouped(found: Sequence[Labelled]) -> Groups:
    """One source's drawings by group, placed in the frame as a whole."""
    inks = placed([each.ink for each in found])
    return by_group(replace(each, ink=ink) for each, ink in zip(found, inks, strict=True))


def by_group(found: Iterable[Labelled]) -> Groups:
    """The drawings by group, each as it is."""
    groups = defaultdict(list)
    for each in found:
        groups[each.group].append(each.ink)
    return dict(groups)


def labelled(
    source: object, known: Iterable[str] = (), *, as_drawn: bool = False
) -> Iterator[Labelled]:
    """Each drawing with its group. `source` and `known` are as in `sources.read`."""
    for entry in sources.read(source, known):
        ink = entry.ink if as_drawn else entry.alone
        yield Labelled(ink, entry.group, entry.name, entry.drawer, entry.word)
