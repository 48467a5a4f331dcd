"""The stimuli of the 2015 Turing tests, cut into characters. They are for studies and scoring."""

import hashlib
import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from generation.ink import public_data
from generation.ink.archive import Member, members
from generation.ink.drawing import FRAME, Drawing
from generation.ink.errors import MissingDataError
from generation.ink.images import read_image, read_movie
from generation.ink.picture import FULL_INK, Picture

Test = Literal["exemplars", "movies", "alphabet", "unconstrained"]

CHECKSUM = "0a1c2c233390e9e181a633e19c8ffb1e3aee2dadd7dcb957119a15c46d2bfae3"
PEOPLE = "people"
PEOPLES_STROKES = "judge_new_instances/nov4_draw_new_examples_ready.mat"
LEFT_OUT_TARGET = 14  # the 2015 study did not show it
PANEL_TARGETS = 25  # one panel of nine drew targets 1 to 25, and another the rest
GRIDS_PER_ALPHABET = 9
COUNTS: dict[Test, int] = {"exemplars": 50, "movies": 50, "alphabet": 90, "unconstrained": 50}
FOLDERS: dict[Test, dict[str, str]] = {
    "exemplars": {
        PEOPLE: "grid_people",
        "bpl": "grid_model_full",
        "no-token-learning": "grid_model_hightokenvar",
        "no-type-learning": "grid_model_noLTL",
        "one-spline": "grid_1spline",
        "affine": "grid_affine",
        "five-a": "grid_model_full_5alpha",
        "five-b": "grid_model_full_5alphaB",
    },
    "movies": {PEOPLE: "mov_people", "bpl": "mov_full_model"},
    "alphabet": {
        PEOPLE: "grid_people",
        "bpl": "grid_full",
        "no-type-learning": "grid_noLTL",
        "novelty-control": "grid_affine",
    },
    "unconstrained": {
        PEOPLE: "grid_people",
        "bpl": "grid_full_mem",
        "no-reuse": "grid_full",
        "no-type-learning": "grid_noLTL",
        "one-spline": "grid_onespline",
    },
}
# Where the 3×3 grids have their cells, in px. Other grids divide their image evenly.
CELL_LEFTS, CELL_TOPS, CELL_WIDTH, CELL_HEIGHT = (178, 564, 950), (107, 534, 961), 292, 306
RULE = 3  # px cleared along a cell's edges, where the grid's own lines run


@dataclass(frozen=True, eq=False)
class Target:
    """A character of the new-exemplars test, with the nine people's timed copies of it."""

    number: int  # from 1
    image: Picture
    copies: tuple[Drawing, ...]
    drawers: tuple[int, ...]  # who made each copy; the two panels share no number

    @property
    def panel(self) -> int:
        return (self.number - 1) // PANEL_TARGETS


def targets() -> list[Target]:
    """The 49 targets that the 2015 study showed."""
    return list(_targets(public_data.locate(public_data.STIMULI)[0]))


def prompt(test: Test, number: int) -> list[Picture]:
    """What stood above item `number` (from 1): one character, ten, or none."""
    match test:
        case "exemplars" | "movies":
            return [read_image(_read(_target_path(test, number)))]
        case "alphabet":
            return _even_cells(_read(_reference_path(alphabet_of(number))), 2, 5)
    return []


def side(test: Test, source: str, number: int) -> list[Picture]:
    """What a source in FOLDERS showed for item `number`: 105×105 characters, or one movie."""
    content = _read(_side_path(test, source, number))
    if test == "movies":
        return [_without_border(read_movie(content))]
    if test == "exemplars":
        corners = [(left, top) for top in CELL_TOPS for left in CELL_LEFTS]
        return _cells(content, [(x, y, x + CELL_WIDTH, y + CELL_HEIGHT) for x, y in corners])
    return _even_cells(content, 2, 2)


def alphabet_of(number: int) -> int:
    """Which of the ten alphabets, from 1, an item of the alphabet test belongs to."""
    return (number - 1) // GRIDS_PER_ALPHABET + 1


def _side_path(test: Test, source: str, number: int) -> str:
    folder, group = FOLDERS[test][source], (number - 1) % GRIDS_PER_ALPHABET + 1
    return {
        "exemplars": f"judge_new_instances/{folder}/grid{number}.png",
        "movies": f"judge_parsing/{folder}/mov_c{number}_r1.gif",
        "alphabet": f"judge_new_alphabets/{folder}/img_alpha{alphabet_of(number)}_group{group}.png",
        "unconstrained": f"judge_totally_new/{folder}/group{number}.png",
    }[test]


def _target_path(test: Test, number: int) -> str:
    folder = "judge_parsing" if test == "movies" else "judge_new_instances"
    return f"{folder}/target_images/handwritten{number}.png"


def _reference_path(alphabet: int) -> str:
    return f"judge_new_alphabets/image_references/ref_alpha{alphabet}.png"


def _read(path: str) -> bytes:
    place = public_data.locate(public_data.STIMULI)[0]
    if path not in _index(place):
        raise MissingDataError(f"{place} lacks {path}.")
    return _index(place)[path].read()


@cache
def _index(place: Path) -> dict[str, Member]:
    """Files by their path from the test's folder down, whatever lies above it."""
    index = {"judge_" + str(file.path).rpartition("judge_")[2]: file for file in members(place)}
    if place.name == public_data.STIMULI.downloads[0].file and _checksum(index) != CHECKSUM:
        raise MissingDataError(f"{place} does not hold the published stimuli. Delete it.")
    return index


def _checksum(index: dict[str, Member]) -> str:
    """Of the contents of every file that is used."""
    items = [(test, number) for test, count in COUNTS.items() for number in range(1, count + 1)]
    paths = {
        PEOPLES_STROKES,
        *(_side_path(test, source, number) for test, number in items for source in FOLDERS[test]),
        *(_target_path(test, n) for test, n in items if test in ("exemplars", "movies")),
        *(_reference_path(alphabet_of(n)) for test, n in items if test == "alphabet"),
    }
    digest = hashlib.sha256()
    for path in sorted(paths & index.keys()):
        digest.update(index[path].read())
    return digest.hexdigest()


@cache
def _targets(place: Path) -> list[Target]:
    from scipy.io import loadmat

    tables = loadmat(io.BytesIO(_read(PEOPLES_STROKES)), variable_names=("drawings", "timing"))
    found = []
    for number, (paths, times) in enumerate(
        zip(tables["drawings"][:, 0], tables["timing"][:, 0], strict=True), 1
    ):
        drawers = tuple(slot for slot, strokes in enumerate(paths[:, 0]) if strokes.size)
        copies = tuple(_drawing(paths[slot, 0], times[slot, 0]) for slot in drawers)
        if number != LEFT_OUT_TARGET:
            found.append(Target(number, prompt("exemplars", number)[0], copies, drawers))
    return found


def _drawing(paths: np.ndarray, times: np.ndarray) -> Drawing:
    """From MATLAB cells of (row, column) points, counted from 1, and of their times."""
    pairs = zip(paths.ravel(), times.ravel(), strict=True)
    return Drawing(tuple(np.column_stack([path[:, ::-1] - 1.0, time]) for path, time in pairs))


def _even_cells(content: bytes, rows: int, columns: int) -> list[Picture]:
    width, height = Image.open(io.BytesIO(content)).size
    xs = np.linspace(0, width, columns + 1).round().astype(int).tolist()
    ys = np.linspace(0, height, rows + 1).round().astype(int).tolist()
    boxes = [(xs[c], ys[r], xs[c + 1], ys[r + 1]) for r in range(rows) for c in range(columns)]
    return _cells(content, boxes)


def _cells(content: bytes, boxes: list[tuple[int, int, int, int]]) -> list[Picture]:
    grid = Image.open(io.BytesIO(content)).convert("L")
    cells = []
    for box in boxes:
        darkness = _cleared(FULL_INK - np.asarray(grid.crop(box)))
        small = Image.fromarray(darkness).resize((FRAME, FRAME), Image.Resampling.BOX)
        cells.append(Picture(np.asarray(small)))
    return cells


def _cleared(values: np.ndarray) -> np.ndarray:
    return np.pad(values[RULE:-RULE, RULE:-RULE], RULE)


def _without_border(movie: Picture) -> Picture:
    """The border is the first thing in each movie, and so took a stroke's number."""
    assert movie.arrival is not None and movie.stroke is not None
    pixels = _cleared(movie.pixels)
    stroke = np.zeros_like(movie.stroke)
    stroke[pixels > 0] = np.unique(movie.stroke[pixels > 0], return_inverse=True)[1]
    return Picture(pixels, _cleared(movie.arrival), stroke)
