"""Does the hand keep what was drawn? Pieces and loops, recognition, and sheets to look at."""

import argparse
import zipfile
from pathlib import Path

import numpy as np

from benchmarks import copies
from generation import registry
from generation.ink import files, sheets
from generation.ink.drawing import Drawing
from generation.ink.framing import centred
from generation.ink.raster import rasterize
from generation.oneshot import background
from judging.machine import structure

NAMES = """Anna Tom Emily Leo Sofia Omar Grace Hugo Priya Ben Chloe Ivan Maya Noah Zoe Felix Ruby
Kofi Lena Diego Alice Yusuf Nina Oscar Tara Jack Mei Rosa Victor Wendy""".split()  # noqa: SIM905
LETTER_GAP = 6.0  # px
COPIES = 4
FINE_PICTURE = 420, 1.3  # px a side, and px of pen in the frame


def names(options, rng):
    """Each name set from one stylus writer's letters, at the size and height that they wrote."""
    archive, made = zipfile.ZipFile(options.samples / "stylus.zip"), []
    for name, number in zip(
        NAMES, np.resize(copies.WRITERS[options.part], len(NAMES)), strict=True
    ):
        letters, strokes, left, clock = (
            copies.by_word(archive, f"writer{number:02}.ndjson"),
            [],
            0,
            0,
        )
        for character in name:
            letter = letters[character][rng.integers(5)]
            shift = left - letter.points[:, 0].min(), 0, clock
            strokes += [stroke + shift for stroke in letter.strokes]
            left += np.ptp(letter.points[:, 0]) + LETTER_GAP
            clock += letter.duration + 200
        made.append((name, Drawing(tuple(strokes)).fitted(95)))
    return made


def doodles(options, rng):
    """Two from each of Quick, Draw!'s categories in this part. The hand trained on the odd ones."""
    archive = zipfile.ZipFile(options.samples / "quickdraw.zip")
    categories = sorted(archive.namelist())[3 if options.part == "score" else 1 :: 4]
    found = (files.decode(name, archive.read(name))[:2] for name in categories)
    return [(named.name, named.ink.fitted(90)) for some in found for named in some]


def kept(options, rng):
    """The share of copies whose pieces and loops are within a quarter of the target's."""
    model = registry.load(options.model, "exemplars")
    for source in (names, doodles):
        targets = [target for _, target in source(options, rng)]
        pictures = [rasterize(target, *FINE_PICTURE) for target in targets]
        for given, inks in (("strokes", targets), ("images", pictures)):
            marks = [
                structure.measure(copy).keeps(wanted)
                for target, wanted in zip(inks, map(structure.measure, inks), strict=True)
                for copy in model.exemplars(target, COPIES, rng)
            ]
            print(f"{source.__name__}, from {given}: {np.mean(marks):.1%} of {len(marks)}")


def reading(options, rng):
    """A sheet of copies of names in a random order, with its key beside it."""
    model = registry.load(options.model, "exemplars")
    made = [(name, c) for name, ink in names(options, rng) for c in model.exemplars(ink, 1, rng)]
    labels, inks = zip(*(made[index] for index in rng.permutation(len(made))), strict=True)
    options.out.write_bytes(sheets.png(inks, 5))
    options.out.with_suffix(".key").write_text("\n".join(labels))


def sheet(options, rng):
    """Each of the sample doodles, then its copies: five by strangers, and three by its author."""
    cells = []
    for named in files.read(options.samples / "doodles.ndjson"):
        target = centred(named.ink)
        others = registry.load(options.model, "exemplars").exemplars(target, 5, rng)
        own = registry.imitating(options.model, [[target]], 1).exemplars(target, 3, rng)
        cells += [target, None, *others, None, *own]
    options.out.write_bytes(sheets.png(cells, 11, cell=110))


def recognition(options, rng, runs=25):
    """20-way runs on the classifier's left-out alphabets. The hand has met two of the five."""
    model, classifier = (
        registry.load(options.model, "exemplars"),
        registry.load("relation", "classify"),
    )
    right = {"people's": [], "ours": []}
    for run in background.within_alphabet(background.left_out(), runs, rng):
        for truth, test in zip(run.truths, run.tests, strict=True):
            (example,) = model.exemplars(run.classes[truth][0], 1, rng)
            for source, ink in zip(right, (test, example), strict=True):
                right[source].append(classifier.classify(ink, run.classes).argmax() == truth)
    for source, marks in right.items():
        print(f"Recognised, of {len(marks)} of {source}: {np.mean(marks):.1%}")


MEASURES = {"kept": kept, "reading": reading, "sheet": sheet, "recognition": recognition}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("--samples", type=Path, help="the folder of stylus.zip and the doodles")
    parser.add_argument("--part", choices=copies.WRITERS, default="tune")
    parser.add_argument("--model", default="bpl")
    parser.add_argument("--out", type=Path, default=Path("sheet.png"))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    MEASURES[options.measure](options, np.random.default_rng(options.seed))


if __name__ == "__main__":
    main()
