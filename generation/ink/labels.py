"""Says what each drawing shows and who drew it, from fields, folders and file names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath
from posixpath import commonpath

from generation.ink.entry import Entry

TARGET_KEYS = ("target", "word")
DRAWER_KEYS = ("drawer", "writer")
DRAWER = re.compile(r"(?:drawer|writer|participant|subject)(?:=(.+)|[ _-].+|\d+)", re.IGNORECASE)
OMNIGLOT_FILE = re.compile(r"\d{4}_(\d\d)")
INDEX = re.compile(r"(?:[ _-]\d+| \(\d+\))$")


def labelled(entries: Sequence[Entry], known: Iterable[str] = ()) -> list[Entry]:
    """One source's entries, each with its `target` and `drawer`.

    Any name of a drawing that is among the `known` targets wins. Otherwise a field comes first,
    then folders, then file names if they sort the drawings into groups, as `cat_1.svg` does.
    """
    exact = {name: name for name in known}
    targets = {spelling(name): name for name in exact} | exact
    folders = _folders(entries)
    stems = [_stem(entry) for entry in entries]
    counts = Counter(stems)
    if len(set(folders)) == 1 and all(counts) and 1 < len(counts) < len(stems):
        folders = stems
    names = _names({entry.path for entry in entries})
    return [
        replace(
            entry,
            stem=names[entry.path],
            target=_known(entry, folder, targets) or _said(entry) or folder,
            drawer=entry.drawer or entry.text(*DRAWER_KEYS) or _drawer(entry),
        )
        for entry, folder in zip(entries, folders, strict=True)
    ]


@lru_cache(maxsize=2**14)  # every known target is spelled again for each file that is given alone
def spelling(name: str) -> str:
    """The same for `The Eiffel Tower` and `the_eiffel_tower`."""
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()


def _said(entry: Entry) -> str:
    return entry.target or entry.text(*TARGET_KEYS)


def _names(paths: set[PurePosixPath]) -> dict[PurePosixPath, str]:
    """Each file's stem; with its folders if another has that stem, and then with its suffix."""
    ways = {path: (path.stem, str(path.parent / path.stem), str(path)) for path in paths}
    counts = Counter(pair for names in ways.values() for pair in enumerate(names))
    return {
        path: next(name for n, name in enumerate(names) if counts[n, name] == 1)
        for path, names in ways.items()
    }


def _known(entry: Entry, folder: str, targets: dict[str, str]) -> str:
    if not targets:
        return ""
    if said := _said(entry):
        stem = said.rpartition("/")[2].rsplit(".", 1)[0]  # it may be the prompt's file name
        names = [said, entry.word, stem, INDEX.sub("", stem)]
    else:
        names = [entry.text("key_id"), folder, _stem(entry), entry.path.stem]
        names.append(entry.path.parent.name)
    found = (targets.get(name) or targets.get(spelling(name)) for name in names if name)
    return next(filter(None, found), "")


def _folders(entries: Sequence[Entry]) -> list[str]:
    """Each folder's path, less the drawers' folders and what lies above all of them."""
    paths = [
        tuple(
            part for part in entry.path.parent.parts if part != "/" and not DRAWER.fullmatch(part)
        )
        for entry in entries
    ]
    shared = len(PurePosixPath(commonpath(["/".join(path[:-1]) for path in paths] or [""])).parts)
    return ["/".join(path[shared:]) for path in paths]


def _stem(entry: Entry) -> str:
    """The name of its file, or of its array in an .npz, unless that is a number or a drawer."""
    stem = INDEX.sub("", name := entry.text("array") or entry.path.stem)
    return "" if DRAWER.fullmatch(name) or (stem == name and name.isdigit()) else stem


def _drawer(entry: Entry) -> str:
    for part in (entry.path.stem, *reversed(entry.path.parent.parts)):
        if named := DRAWER.fullmatch(part):
            return named[1] or part
    if numbered := OMNIGLOT_FILE.fullmatch(entry.path.stem):  # each alphabet has its own drawers
        return f"{entry.path.parent.parent.name}/{numbered[1]}".lstrip("/")
    return ""
