"""What the commands that read characters and write drawings share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from django.core.management.base import CommandParser

from generation.ink.errors import InputError, naming
from generation.management import base
from generation.management.base import add_seed, progress_bar, whole_number

if TYPE_CHECKING:
    from generation.abilities import Ability, Generator
    from generation.ink.files import Named
    from generation.ink.picture import Ink
    from generation.registry import Name

MOST_DRAWINGS = 10_000
FILE_HELP = "an image, SVG, NDJSON, InkML, .npy, .npz or .txt file, or a zip or folder of them"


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
    base.add_model(parser, "bpl", "who draws")
    parser.add_argument(
        "--writers",
        type=whole_number(1, MOST_DRAWINGS),
        metavar="N",
        help="how many people the drawings are by, in turn (default: each is another's)",
    )


def load_writer(
    name: "Name", ability: "Ability", like: Sequence[Sequence["Ink"]], writers: int | None
) -> "Generator":
    """The model, writing as asked. One that cannot imitate is refused if `writers` is given."""
    from generation import registry

    registry.find(name, ability)
    if writers:
        check_imitates(name, ability, "--writers")
    if like or writers:
        return registry.imitating(name, like, writers)
    return cast("Generator", registry.load(name))


def check_imitates(name: "Name", ability: "Ability", option: str) -> None:
    from generation import registry

    if "imitate" not in registry.find(name, ability).abilities:
        able = [entry.name for entry in registry.entries(ability) if "imitate" in entry.abilities]
        raise InputError(f"{name} cannot imitate people, as {option} asks. Use: {', '.join(able)}.")


def read_groups(paths: Sequence[Path], out: Path) -> list[list["Ink"]]:
    """People's drawings, in groups of one thing. Each of several folders is a group.

    Inventions, and drawings with no label or folder to tell them apart, are each alone.
    """
    from generation.ink import imitated, sources

    _check_output(paths, out)
    folders = [path for path in paths if path.is_dir()]
    apart = folders if len(folders) > 1 else []
    return imitated.groups(
        (entry, path if path in apart else None) for path in paths for entry in sources.read(path)
    )


def read_inputs(paths: Sequence[Path], out: Path) -> list["Named"]:
    """Every character in `paths`. A blank one, or a bad `out`, is refused before any work."""
    from generation.ink import files
    from generation.ink.framing import as_image, framed

    _check_output(paths, out)
    found = [named for path in paths for named in files.read(path)]
    for named in found:
        with naming(named.place):
            as_image(named.ink)
    return [replace(named, ink=framed(named.ink)) for named in found]


def _check_output(inputs: Sequence[Path], out: Path) -> None:
    from generation.ink import files

    with naming(out):
        files.check_writable(out.suffix)
        if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
            raise InputError("This is also an input, which would be lost. Choose another --out.")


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
