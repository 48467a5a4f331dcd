"""The law of the pen in Omniglot, found on five alphabets and tested on the other three."""

import argparse
import time

import numpy as np
import sympy
from scipy.ndimage import gaussian_filter1d

from benchmarks import people, turing_tests
from generation import registry
from generation.ink import datasets
from generation.ink.drawing import Drawing
from generation.ink.geometry import arc_lengths, resample
from generation.laws.motion import MIN_LENGTH, shape_along, stations
from generation.laws.pen import LETTERS, pen_law

MODEL = "bpl-five-a"  # like the law, it has seen only the first five alphabets
MOVIES = 150
WANDER = 3  # points over which the pen strays from the law in one direction


class Retimed:
    """A model's drawings and lifts, with each stroke timed by the law and people's scatter."""

    def __init__(self, model, formula, drawings):
        self.model, self.log_speed = model, sympy.lambdify(LETTERS, formula)
        tables = [table for drawing in drawings if len(table := stations([drawing]))]
        errors = [np.log(table[:, 3]) - self.log_speed(*table[:, :3].T) for table in tables]
        self.styles = [(error.mean(), error.std()) for error in errors]

    def exemplars(self, target, count, rng):
        return [self.retimed(drawing, rng) for drawing in self.model.exemplars(target, count, rng)]

    def retimed(self, drawing, rng):
        tempo, scatter = self.styles[rng.integers(len(self.styles))]
        strokes, delay = [], 0.0
        for stroke in drawing.strokes:
            times, lengths = stroke[:, 2] + delay, arc_lengths(stroke)
            if lengths[-1] >= MIN_LENGTH:
                path = resample(stroke, round(lengths[-1]))
                noise = gaussian_filter1d(rng.normal(size=len(path)), WANDER)
                logs = self.log_speed(*shape_along(path).T) + tempo + scatter * noise / noise.std()
                waits = 1000 * np.diff(arc_lengths(path), prepend=0) / np.exp(logs)
                times = times[0] + np.interp(lengths, arc_lengths(path), np.cumsum(waits))
            strokes.append(np.column_stack([stroke[:, :2], times]))
            delay = times[-1] - stroke[-1, 2]
        return Drawing(tuple(strokes))


def judge(law, seen):
    """The machine judge's ID level for movies, under each timing."""
    model = registry.load(MODEL)
    sides = people.sides("movies", people.left_out("strokes"), MOVIES, np.random.default_rng(0))
    rivals = {"its own timing": model, "the law's timing": Retimed(model, law.formula, seen[::5])}
    for name, rival in rivals.items():
        pairs = turing_tests.trials("movies", rival, sides, np.random.default_rng(1))
        turing_tests.show(f"{MODEL} with {name}", pairs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judge", action="store_true", help="also try it as the machine's timing")
    options = parser.parse_args()
    records = [r for r in datasets.background_strokes() if r.alphabet in datasets.EIGHT]
    seen = [record.ink for record in records if record.alphabet in datasets.FIRST_FIVE]
    unseen = [record.ink for record in records if record.alphabet not in datasets.FIRST_FIVE]
    start = time.process_time()
    law = pen_law(seen, unseen)
    print(f"{len(seen):,} + {len(unseen):,} drawings, {time.process_time() - start:.1f} CPU s")
    print(*law.steps, f"ln speed = {law.formula}", sep="\n")
    print("Variance of log speed explained in the alphabets left out:")
    print(f"  the law found        {law.explained:6.1%}")
    print(f"  the two-thirds law   {law.two_thirds_explained:6.1%}")
    print(f"  curvature ** {law.exponent:.3f}  {law.power_law_explained:6.1%}")
    if options.judge:
        judge(law, seen)


if __name__ == "__main__":
    main()
