"""Where the public data is: in the folder that INKLING_DATA names, or downloaded on first use."""

import os
import threading
import urllib.request
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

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
TIMEOUT = 4.0  # s to wait for the first answer
SEARCH_DEPTH = 4  # folders; a clone keeps the runs in omniglot/python/one-shot-classification
ADVICE = "Run `inkling data` with a network, or set INKLING_DATA to a folder that holds it."


@dataclass(frozen=True)
class Download:
    url: str
    file: str
    checksum: str | None  # None: GitHub packs it afresh, so `stimuli` checks its contents instead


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
    if not os.environ.get("INKLING_DATA"):
        here = {path.name for path in found}
        if here <= {download.file for download in source.downloads}:
            for download in source.downloads:
                if download.file not in here:
                    _fetch(download, source)
                    found = present(source)
    if found:
        return found
    how = "Add it there" if source.downloads else "Copy it there from a clone of Omniglot"
    raise MissingDataError(
        f"Cannot find {source.title} ({source.prefixes[0]}) in {folder()}. {how}."
    )


def download_missing(progress: Progress = silent) -> None:
    """Fetch all that can be downloaded, giving up at the first failure."""
    wanted = [source for source in ALL if source.downloads]
    with suppress(MissingDataError):
        for done, source in enumerate(wanted, 1):
            locate(source)
            progress(done, len(wanted))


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


def _fetch(download: Download, source: Source) -> None:
    import pooch

    failure = MissingDataError(f"Could not download {source.title}. {ADVICE}")
    if not _reachable(download.url):
        raise failure
    pooch.get_logger().setLevel("WARNING")
    try:
        downloader = pooch.HTTPDownloader(timeout=30)
        pooch.retrieve(download.url, download.checksum, download.file, folder(), None, downloader)
    except (OSError, ValueError) as error:  # the network, or a wrong checksum
        raise failure from error


def _reachable(url: str) -> bool:
    """Asked from a thread, because no socket timeout covers a name lookup that hangs."""
    answered = threading.Event()

    def ask() -> None:
        with suppress(OSError), urllib.request.urlopen(url, timeout=TIMEOUT):
            answered.set()

    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(TIMEOUT)
    return answered.is_set()
