"""Made-up inputs for the features, written into a folder. `size` is 1 for a usual one, or 10."""

import json

import numpy as np

from generation.ink import files, svg
from generation.ink.raster import rasterize
from generation.ink.sheets import plain_png
from generation.scenes.world import COLORS, SHAPES
from tests.support import photos
from tests.support.letters import LETTERS, handwritten, word

STUDY = """
title = "Timing"
test = "exemplars"
start = "built-in"

[design]
people = "omniglot-background"
conditions = [{{ name = "Machine", machine = "{machine}" }}]
items = {items}
trials = 10
cells = 2
control_trials = 0
seed = {seed}
"""
PROMPTS = 12  # the fewest that the machine judge takes


def alphabet(rng):
    return [handwritten(name, rng) for name in LETTERS]


def any_letters(count, rng):
    return [handwritten(name, rng) for name in rng.choice(list(LETTERS), count)]


def write_letters(folder, size, rng):
    """A run of one-shot trials, whose images and strokes serve the drawing features too."""
    truths = rng.integers(len(LETTERS), size=size)
    tests = [alphabet(rng)[truth] for truth in truths]
    for part, drawings in (("training", alphabet(rng)), ("test", tests)):
        (folder / part).mkdir()
        _write_drawings(folder / f"{part}.ndjson", {part: drawings})
        for number, drawing in enumerate(drawings):
            (folder / part / f"{number}.png").write_bytes(plain_png(rasterize(drawing)))
    labels = (f"test/{number}.png training/{truth}.png\n" for number, truth in enumerate(truths))
    (folder / "class_labels.txt").write_text("".join(labels))


def write_words(folder, size, rng):
    words = [word(rng.choice(list(LETTERS), 5), rng.uniform(85, 96)) for _ in range(size)]
    _write_drawings(folder / "test.ndjson", {"word": words})
    repeats = {name: [handwritten(name, rng) for _ in range(2)] for name in LETTERS}
    _write_drawings(folder / "like.ndjson", repeats)


def write_photos(folder, size, rng):
    (folder / "test").mkdir()
    for number, drawing in enumerate(any_letters(size, rng)):
        photo = photos.scene(drawing, "squared on a desk", rng)
        (folder / "test" / f"{number}.jpg").write_bytes(photo.content)


def write_svgs(folder, size, rng):
    (folder / "test").mkdir()
    for number, drawing in enumerate(any_letters(size, rng)):
        lines = "".join(f'<path d="{svg.polyline(4 * path)}"/>' for path in drawing.paths)
        text = f'<svg viewBox="0 0 420 420" fill="none" stroke="black">{lines}</svg>'
        (folder / "test" / f"{number}.svg").write_text(text)


def write_sides(folder, size, rng):
    """Two drawings of each prompt by people, and two by a steadier machine."""
    names = np.resize(list(LETTERS), PROMPTS * size)
    for side, count, wobble in (("prompts", 1, 3), ("people", 2, 3), ("machine", 2, 2)):
        groups = {
            f"{name}{number}": [handwritten(name, rng, wobble) for _ in range(count)]
            for number, name in enumerate(names)
        }
        _write_drawings(folder / f"{side}.ndjson", groups)
    write_study(folder, size, rng, "people")  # for the dashboard, and quick to build


def write_study(folder, size, rng, machine="bpl"):
    design = {"items": PROMPTS * size, "machine": machine, "seed": rng.integers(2**31)}
    (folder / "study.toml").write_text(STUDY.format(**design))


def write_scene(folder, size, rng):
    """Four characters that BPL has yet to draw and place."""
    kinds = zip(rng.permutation(SHAPES)[:4], rng.permutation(COLORS), strict=False)
    characters = [{"shape": shape, "color": color, "size": "small"} for shape, color in kinds]
    (folder / "scene.json").write_text(json.dumps({"characters": characters}))


def write_answers(folder, size, rng):
    judge = np.arange(30 * size).repeat(50)
    item = np.concatenate([rng.permutation(200)[:50] for _ in range(30 * size)])
    correct = rng.random(len(judge)) < 0.55
    _write_table(folder / "in.csv", correct=correct, judge=judge, item=item)


def write_measurements(folder, size, rng):
    a, b, c = rng.uniform(1, 5, (3, 200 * size))
    _write_table(folder / "in.csv", a=a, b=b, c=c, y=3 * a * b + a / c)


def _write_drawings(path, groups):
    files.write(path, [files.Named(name, ink) for name, inks in groups.items() for ink in inks])


def _write_table(path, **columns):
    rows = np.column_stack(list(columns.values()))
    np.savetxt(path, rows, "%.10g", ",", header=",".join(columns), comments="")
