"""The learned hand: are its examples recognised, and how does it fare beside other sources?"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks import people
from benchmarks.turing_tests import show, show_2015
from generation import registry
from generation.ink import sheets, stimuli_2015
from generation.ink.picture import Picture
from generation.ink.raster import rasterize
from generation.oneshot import background
from judging.machine.sides import Pair, pair

SHEET = Path(__file__).parents[1] / "docs" / "models" / "hand-sheet.png"
SHEET_TARGETS, SHEET_CELL = 30, 72


def recognition(rng, runs=25):
    """20-way runs on alphabets that neither model was fitted on. The targets are the classes."""
    model, classifier = registry.load("bpl"), registry.load("relation")
    right = {"people's": [], "bpl's": []}
    for run in background.within_alphabet(background.left_out(), runs, rng):
        for truth, test in zip(run.truths, run.tests, strict=True):
            (example,) = model.exemplars(run.classes[truth][0], 1, rng)
            for source, ink in zip(right, (test, example), strict=True):
                right[source].append(classifier.classify(ink, run.classes).argmax() == truth)
    for source, marks in right.items():
        print(f"Recognised, of {len(marks)} of {source}: {np.mean(marks):.1%}")


def against_2015(rng):
    """We lack Omniglot's drawings of the 2015 targets, so its grids show other characters."""
    model, targets = registry.load("bpl"), stimuli_2015.targets()
    ours = [
        pair([t.image], t.copies, model.exemplars(t.image, 9, rng), str(t.panel)) for t in targets
    ]
    show("bpl against the 2015 people", ours)
    show_2015("exemplars")
    others = people.sides("exemplars", people.left_out("score"), len(ours), rng)
    shuffled = (others[index][0] for index in rng.permutation(len(others)))
    real = [Pair(p.people, side, p.group) for p, side in zip(ours, shuffled, strict=True)]
    show("Omniglot's drawers against the 2015 people", real)


def sheet(rng):
    """In each row: nine people, their target between two gaps, and nine of ours."""
    model, cells = registry.load("bpl"), []
    for side, _ in people.sides("exemplars", people.left_out("score"), SHEET_TARGETS, rng):
        (target,) = side.prompt.inks
        ours = [Picture.from_mask(rasterize(d).mask) for d in model.exemplars(target, 9, rng)]
        cells += [*side.shown.inks, None, target, None, *ours]
    SHEET.write_bytes(sheets.png(cells, len(cells) // SHEET_TARGETS, cell=SHEET_CELL))
    print(f"Wrote {SHEET}")


PARTS = {"recognition": recognition, "2015": against_2015, "sheet": sheet}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS, nargs="?", default="recognition")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    PARTS[options.part](np.random.default_rng(options.seed))


if __name__ == "__main__":
    main()
