"""How long `inkling judge` takes: for one model, for each further checkpoint, and as prompts grow.

Omniglot's drawers stand on both sides, so no model has to draw, and the level should be near 50%.
Each timing is of a new process, with its imports. The first run after installing also compiles
the kernels, so run it twice.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from generation.ink import datasets, ndjson, sheets
from generation.ink.framing import as_character
from generation.ink.omniglot import by_character
from generation.ink.raster import rasterize

CELLS = 9
SOURCES = ("people", "first", "second")


def write_sources(folder, count, as_images, rng):
    """Past the data's 242 characters, each is used again, sheared so that nothing is cached."""
    characters = list(by_character(datasets.background_strokes()).values())
    for number, index in enumerate(np.resize(rng.permutation(len(characters)), count)):
        records = characters[index]
        name = f"{records[0].alphabet}-character{number}"
        prompt, *inks = (records[n].ink for n in rng.permutation(len(records)))
        write_image(folder / "prompts" / f"{name}.png", as_character(sheared(prompt, rng)))
        for source, start in zip(SOURCES, (0, CELLS, CELLS + 1), strict=True):
            for cell, ink in enumerate(inks[start : start + CELLS]):
                path = folder / source / name / f"{cell}.png"
                (write_image if as_images else write_strokes)(path, sheared(ink, rng))


def sheared(drawing, rng):
    matrix = np.eye(3)
    matrix[1, 0] = rng.normal(0, 0.02)
    return type(drawing)(tuple(stroke @ matrix for stroke in drawing.strokes))


def write_image(path, ink):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(sheets.plain_png(ink if hasattr(ink, "pixels") else rasterize(ink)))


def write_strokes(path, drawing):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".ndjson").write_text(ndjson.write_line(path.parent.name, drawing))


def timed(folder, models):
    """Wall seconds, CPU seconds, and the rows."""
    paths = [str(folder / name) for name in SOURCES[: 1 + models]]
    command = [sys.executable, "manage.py", "judge", *paths, "--prompts", str(folder / "prompts")]
    start, before = time.perf_counter(), cpu_seconds()
    rows = json.loads(subprocess.check_output([*command, "--json"]))
    return time.perf_counter() - start, cpu_seconds() - before, rows


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prompts", type=int, nargs="+", default=[200])
    parser.add_argument("--models", type=int, nargs="+", choices=(1, 2), default=[1, 2])
    parser.add_argument("--images", action="store_true", help="give PNGs in place of strokes")
    options = parser.parse_args()
    for count in options.prompts:
        with tempfile.TemporaryDirectory() as folder:
            write_sources(Path(folder), count, options.images, np.random.default_rng(0))
            for models in options.models:
                wall, cpu, [row, *_] = timed(Path(folder), models)
                controls = ", ".join(f"{control['level']:.0%}" for control in row["controls"])
                print(
                    f"{count} prompts, {models} model(s): {wall:.0f} s, {cpu:.0f} CPU s; "
                    f"level {row['id_level']:.1%}, controls {controls}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
