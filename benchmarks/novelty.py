"""Are invented characters new? Their distance from the examples and from the training drawings."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks import people
from generation import registry
from generation.ink import datasets, sheets
from generation.ink.raster import rasterize
from tests.support.novelty import from_examples, from_training, outlines


def sheet(records, rng):
    """For each alphabet: its examples, four of its other letters, and the first four invented."""
    model, cells = registry.load("bpl"), []
    for side, _ in people.sides("alphabet", records, len({r.alphabet for r in records}), rng):
        made, strangers = (
            [*map(rasterize, model.invent(e, 4, rng))] for e in (side.prompt.inks, [])
        )
        cells += [*side.prompt.inks, None, *side.shown.inks, None, *made, None, *strangers]
    return sheets.png(cells, 25, cell=64)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alphabets", choices=("score", "tune"), default="score")
    parser.add_argument("--grids", type=int, default=66)
    parser.add_argument("--sheet", type=Path, help="only draw a sheet of inventions, as this PNG")
    options, rng = parser.parse_args(), np.random.default_rng(0)
    records = people.left_out(options.alphabets)
    if options.sheet:
        options.sheet.write_bytes(sheet(records, rng))
        return
    drawings = [record.ink for record in datasets.background_strokes()]
    training = outlines(drawings)

    def replay(examples, count, rng):
        """A generator that redraws what it was trained on."""
        chosen = (drawings[index] for index in rng.integers(len(drawings), size=count))
        return [registry.load("bpl-affine").exemplars(ink, 1, rng)[0] for ink in chosen]

    for test, copier in (
        ("alphabet", registry.load("bpl-novelty-control").invent),
        ("unconstrained", replay),
    ):
        sides = [side for side, _ in people.sides(test, records, options.grids, rng)]
        prompts, real = [s.prompt.inks for s in sides], [s.shown.inks for s in sides]
        for name, invent in (("bpl", registry.load("bpl").invent), ("a copier", copier)):
            invented = [invent(prompt, 4, rng) for prompt in prompts]
            if test == "alphabet":
                print(f"{test:14}{name:9} examples  {from_examples(prompts, invented, real)}")
            print(f"{test:14}{name:9} training  {from_training(training, invented, real)}")


if __name__ == "__main__":
    main()
