"""Where the public data is: in the folder that INKLING_DATA names, or downloaded on first use."""

import os
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from generation.ink.errors import MissingDataError
from generation.ink.home import home_folder
from generation.ink.progress import Progress, silent

OMNIGLOT = (
    "https://raw.githubusercontent.com/brendenlake/omniglot/"
    "057f034baf2ecb8530bc5710e5a23584d2a519cc/python/"
)
TURING_TESTS = (
    "https://github.com/brendenlake/visual-turing-tests/archive/"
    "ac3bd00f637f85d02dc80ca0b641289e6355696c.zip"
)
TIMEOUT = (5, 60)  # s to connect, and then to wait for each part of the reply
FIRST_PAUSE, LONGEST_PAUSE = 15, 3600  # s between attempts; it doubles
SEARCH_DEPTH = 4  # folders; a clone keeps the runs in omniglot/python/one-shot-classification
ADVICE = "Run `inkling data` with a network, or set INKLING_DATA to a folder that holds it."


class DownloadError(MissingDataError):
    cause = ""


@dataclass(frozen=True)
class Download:
    url: str
    file: str
    checksum: str | None  # None: GitHub packs it afresh; `stimuli_2015` checks its contents


@dataclass(frozen=True)
class Source:
    """A part of the public data. Its zips and folders have names that begin with a prefix."""

    title: str
    prefixes: tuple[str, ...]
    downloads: tuple[Download, ...] = ()


def _omniglot(path: str, checksum: str) -> Download:
    return Download(OMNIGLOT + path, path.rpartition("/")[2], checksum)


STROKES = Source(
    "Omniglot's pen data",
    ("strokes_background",),
    (
        _omniglot(
            "strokes_background_small1.zip",
            "8cb3960fb6cf4ccf5f064ad83169f828c36c36782a0f6e7faacb7ecfae4468a2",
        ),
        _omniglot(
            "strokes_background_small2.zip",
            "345bf2141efbea062833dbb2828abbc23d9e07825e46f2afdd4daecddfed6e78",
        ),
    ),
)
IMAGES = Source(
    "Omniglot's background images",
    ("images_background",),
    (_omniglot("images_background.zip", "md5:68d2efa1b9178cc56df9314c21c6e718"),),
)
EVALUATION_IMAGES = Source(
    "Omniglot's evaluation images",
    ("images_evaluation",),
    (_omniglot("images_evaluation.zip", "md5:6b91aef0f799c5bb55b94e3f2daec811"),),
)
EVALUATION_STROKES = Source("Omniglot's evaluation pen data", ("strokes_evaluation",))
RUNS = Source(
    "the 400 one-shot trials",
    ("all_runs",),
    (
        _omniglot(
            "one-shot-classification/all_runs.zip",
            "437c1eeab0af8484112e1b4cc0f3d541ec727f7c47b9b202da738af9dfd6c325",
        ),
    ),
)
STIMULI = Source(
    "the 2015 stimuli",
    ("visual-turing-tests",),
    (Download(TURING_TESTS, "visual-turing-tests.zip", None),),
)
ESSENTIAL = (STIMULI, STROKES, IMAGES, RUNS)
ALL = (*ESSENTIAL, EVALUATION_IMAGES, EVALUATION_STROKES)


def folder() -> Path:
    """The folder that is searched."""
    named = os.environ.get("INKLING_DATA")
    return Path(named).expanduser() if named else home_folder() / "data"


def present(source: Source) -> list[Path]:
    """The source's zips and folders that are here now. Never uses the network."""
    return sorted(_search(folder(), source.prefixes, SEARCH_DEPTH))


def locate(source: Source) -> list[Path]:
    """The source's zips and folders, downloaded if need be. Raises MissingDataError."""
    found = present(source)
    if _lacking(source, found):
        _download(source)
        found = present(source)
    if found:
        return found
    how = "Add it there" if source.downloads else "Copy it there from a clone of Omniglot"
    raise MissingDataError(
        f"Cannot find {source.title} ({source.prefixes[0]}) in {folder()}. {how}."
    )


def download_missing(progress: Progress = silent) -> list[str]:
    """Fetch all that can be downloaded. Returns the distinct causes of any failures."""
    causes = []
    wanted = [source for source in ALL if _lacking(source, present(source))]
    for done, source in enumerate(wanted, 1):
        try:
            _download(source)
        except DownloadError as error:
            causes.append(error.cause)
        progress(done, len(wanted))
    return list(dict.fromkeys(causes))


def attempts() -> Iterator[str | None]:
    """Download, at ever longer intervals until none fails. After each, yields what is wrong."""
    pause = FIRST_PAUSE
    while causes := download_missing():
        yield f"Could not download the public data, and will try again: {'; '.join(causes)}."
        time.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE)
    yield missing_note()


def missing_note() -> str | None:
    """One line on what the site lacks and how to add it, or None if it lacks nothing."""
    titles = [source.title for source in ESSENTIAL if not present(source)]
    return f"Missing: {', '.join(titles)}. {ADVICE}" if titles else None


def _search(place: Path, prefixes: tuple[str, ...], depth: int) -> Iterator[Path]:
    if place.name.startswith(prefixes) and (place.is_dir() or place.suffix == ".zip"):
        yield place
    elif depth and not place.name.startswith(("images_", "strokes_", "judge_", ".git")):
        with suppress(OSError):  # a plain file, or a folder that may not be read
            for child in place.iterdir():
                yield from _search(child, prefixes, depth - 1)


def _lacking(source: Source, found: list[Path]) -> list[Download]:
    """What is still to be downloaded: nothing, if the user has supplied a copy."""
    own = {download.file for download in source.downloads}
    if os.environ.get("INKLING_DATA") or not {path.name for path in found} <= own:
        return []
    here = {path.name for path in found if path.is_dir() or zipfile.is_zipfile(path)}
    return [download for download in source.downloads if download.file not in here]


def _download(source: Source) -> None:
    """Threads and processes take turns, so that each file is fetched once."""
    from filelock import FileLock

    try:
        folder().mkdir(parents=True, exist_ok=True)
        with FileLock(folder() / f".{source.prefixes[0]}.lock"):
            for download in _lacking(source, present(source)):
                _fetch(download)
    except (OSError, ValueError) as error:
        cause = _cause(error)
        failure = DownloadError(f"Could not download {source.title}: {cause}. {ADVICE}")
        failure.cause = cause
        raise failure from error


def _fetch(download: Download) -> None:
    """The file gets its name only once it has been checked."""
    import pooch

    def checked(url: str, draft: str, registry: Any) -> None:
        pooch.HTTPDownloader(timeout=TIMEOUT)(url, draft, registry)
        if not zipfile.is_zipfile(draft):
            raise ValueError("the reply was not a zip file, and may be a proxy's or a sign-in page")

    pooch.get_logger().setLevel("WARNING")
    (folder() / download.file).unlink(missing_ok=True)
    pooch.retrieve(download.url, download.checksum, download.file, folder(), None, checked)


def _cause(error: BaseException) -> str:
    """The innermost error: `requests` wraps a certificate's or a name's in three others."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    said = str(getattr(error, "strerror", None) or error)
    return said.splitlines()[0].rstrip(".") if said else type(error).__name__
