"""What the commands that read characters and write drawings share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from django.core.management.base import CommandParser

from generation.ink.errors import InputError, naming
from generation.management.base import add_seed, progress_bar, whole_number

if TYPE_CHECKING:
    from generation.ink.files import Named
    from generation.ink.picture import Ink

MOST_DRAWINGS = 10_000
FILE_HELP = "an image, a stroke file (.ndjson, or Omniglot's .txt), or a zip or folder of them"


def add_output(parser: CommandParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        help="strokes as .ndjson, a sheet as .png or .svg, or a movie as .gif",
    )
    add_seed(parser)


def add_model(parser: CommandParser, count: int) -> None:
    parser.add_argument(
        "-n",
        dest="count",
        type=whole_number(1, MOST_DRAWINGS),
        default=count,
        help=f"how many to draw (default: {count})",
    )
    parser.add_argument("--model", default="bpl", help="who draws (default: bpl)")


def read_inputs(paths: Sequence[Path], out: Path) -> list["Named"]:
    """Every character in `paths`. A blank one, or a bad `out`, is refused before any work."""
    from generation.ink import files
    from generation.ink.framing import as_image, framed

    with naming(out):
        files.check_writable(out.suffix)
        if out.exists() and any(path.exists() and out.samefile(path) for path in paths):
            raise InputError("This is also an input, which would be lost. Choose another --out.")
    found = [named for path in paths for named in files.read(path)]
    for named in found:
        with naming(named.place):
            as_image(named.ink)
    return [replace(named, ink=framed(named.ink)) for named in found]


def draw_for_each(
    targets: Sequence["Named"],
    draw: Callable[["Ink"], Sequence["Ink"]],
    out: Path,
    coloured: bool = False,
) -> int:
    """Write what `draw` makes of each target, and return how many drawings that was."""
    from generation.ink import files

    rows = []
    with progress_bar("Drawing") as progress:
        for target in targets:
            with naming(target.place):
                rows.append((target, draw(target.ink)))
            progress(len(rows), len(targets))
    files.write_rows(out, rows, coloured)
    return sum(len(row) for _, row in rows)
