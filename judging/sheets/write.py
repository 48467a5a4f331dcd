"""Writes a blind test: a folder for the reader, and the key outside it."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from defusedcsv import csv
from PIL import Image

from generation.ink.archive import write_file
from generation.ink.errors import InputError, naming
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent
from judging.blinding import blinding
from judging.machine.trial import Trial
from judging.sheets import pages
from judging.sheets.pages import SIDES

MOST_TRIALS, MOST_CELLS, MOST_EXAMPLES = 500, 9, 60
INSTRUCTIONS = """\
Each numbered trial has two sides, A and B. People drew one side, and a machine drew the other.

Where a trial shows one prompt, both sides are copies of it. Where it shows an alphabet, both are
new characters for that alphabet. Where it shows a text, both were asked to draw or write that.
Where it shows nothing, judge the drawings by themselves.

For each trial, put the MACHINE's side, A or B, in the `pick` column of answers.csv. Guess when you
are unsure. Put your name, or the name of the model that is reading, in the `judge` column.
"""


@dataclass(frozen=True)
class Sheets:
    pages: list[Path]
    form: Path  # beside the pages, in the folder that the reader gets
    key: Path


def write_sheets(
    trials: Sequence[Trial | tuple[Sequence[Ink], Sequence[Ink], Sequence[Ink]]],
    out: Path,
    rng: np.random.Generator,
    *,
    condition: str = "machine",
    made_alike: bool = False,
    progress: Progress = silent,
) -> Sheets:
    """Blind and shuffle trials of (prompt, people, machine). The machine is A in half of them.

    `made_alike` is as in `blinding.blind`. Nothing is written if a trial cannot be used.
    """
    check_folder(out)
    if not 0 < len(trials) <= MOST_TRIALS:
        raise InputError(f"Sheets hold 1 to {MOST_TRIALS} trials; there are {len(trials):,}.")
    order = rng.permutation(len(trials))
    places = rng.permutation((np.arange(len(trials)) + rng.integers(2)) % 2)
    panels, key = [], []
    for number, (index, place) in enumerate(zip(order, places, strict=True), 1):
        trial = Trial(*trials[index])
        with naming(name := trial.name or f"item {index + 1}"):
            panels.append(_panel(number, trial, place, made_alike, rng))
        key.append((number, SIDES[place], condition, name, trial.cluster))
        progress(number, len(trials))
    written = Sheets(_save(panels, out / "reader"), out / "reader" / "answers.csv", out / "key.csv")
    _write_table(written.form, ("judge", "trial", "pick"), [("", row[0], "") for row in key])
    _write_table(written.key, ("trial", "machine", "condition", "prompt", "cluster"), key)
    write_file(written.form.with_name("instructions.txt"), INSTRUCTIONS.encode())
    return written


def check_folder(out: Path) -> None:
    """Another test's key or answers must not be overwritten."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file: name a folder for the sheets.")
    if (out / "key.csv").exists() or (out / "reader").exists():
        raise InputError(f"{out} already holds sheets, whose key would be lost. Name a new folder.")


def _panel(
    number: int, trial: Trial, place: int, made_alike: bool, rng: np.random.Generator
) -> Image.Image:
    count = len(trial.people)
    if not 0 < count == len(trial.machine) <= MOST_CELLS:
        raise InputError(
            f"Both sides need the same number of drawings, from 1 to {MOST_CELLS}, but the people "
            f"have {count} and the machine has {len(trial.machine)}."
        )
    if len(trial.prompt) > MOST_EXAMPLES:
        raise InputError(f"The prompt has {len(trial.prompt)} drawings; {MOST_EXAMPLES} can fit.")
    # A model may put its best first.
    shuffled = ([side[n] for n in rng.permutation(count)] for side in (trial.people, trial.machine))
    people, machine = blinding.blind(next(shuffled), next(shuffled), made_alike=made_alike)
    sides = (people, machine) if place else (machine, people)
    return pages.panel(number, blinding.prompt_inks(trial.prompt), sides, trial.text)


def _save(panels: Sequence[Image.Image], folder: Path) -> list[Path]:
    """Each page as a PNG, and all of them as a PDF for printing."""
    made = list(pages.pages(panels))
    paths = [folder / f"page-{number:03}.png" for number in range(1, len(made) + 1)]
    for page, path in zip(made, paths, strict=True):
        page.save(png := io.BytesIO(), "PNG")
        write_file(path, png.getvalue())
    made[0].save(pdf := io.BytesIO(), "PDF", append_images=made[1:], resolution=pages.DPI)
    write_file(folder / "pages.pdf", pdf.getvalue())
    return paths


def _write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    csv.writer(text := io.StringIO()).writerows([header, *rows])
    write_file(path, text.getvalue().encode())
