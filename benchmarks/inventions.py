"""Invented characters against the 2015 people's: machine-judged levels, or sheets for a reader."""

import argparse
import itertools
from pathlib import Path

import numpy as np

from generation import registry
from generation.bpl.parse.tracing import traced
from generation.ink import stimuli_2015 as stimuli
from generation.ink.drawing import Drawing
from generation.ink.geometry import gaussian_smoothed
from generation.tables.reading import read_table
from judging.blinding import blinding
from judging.machine.judge import examine
from judging.machine.sides import as_shown
from judging.machine.trial import Trial
from judging.sheets.scoring import read_picks
from judging.sheets.write import write_sheets
from judging.stats.level import id_level

TESTS = "alphabet", "unconstrained"
HALVES = "first", "second"
CONTROL = "traced-people"
STEPS_HIDDEN = 1.5  # px of smoothing, since a traced line goes from pixel to pixel
STYLE_GRIDS = 8  # of the first half, which the model is shown with --like


def numbers(test, half):
    return np.split(np.arange(1, stimuli.COUNTS[test] + 1), 2)[HALVES.index(half)].tolist()


def group(test, number):
    return f"alphabet {stimuli.alphabet_of(number)}" if test == "alphabet" else f"grid {number}"


def people(test, number):
    return stimuli.side(test, stimuli.PEOPLE, number)


def invented(name, like, test, number, rng):
    """Any style comes from the first half, and never from the item's own alphabet or grid."""
    model = registry.load(name, "invent")
    if like:
        others = [n for n in numbers(test, "first") if group(test, n) != group(test, number)]
        grids = rng.choice(others, STYLE_GRIDS, replace=False).tolist()
        model = model.like([[ink] for n in grids for ink in people(test, n)])
    return model.invent(stimuli.prompt(test, number), 4, rng)


def traced_people(test, number):
    """The next item's inventions as strokes, to show what tracing and rendering give away."""
    figures = (
        [gaussian_smoothed(p, STEPS_HIDDEN) for p in traced(ink)]
        for ink in people(test, number + 1)
    )
    return [*map(Drawing.from_paths, figures)]


def trials(test, options, rng):
    items = numbers(test, options.half)
    if options.model == CONTROL:  # a drawing that stood on both sides would mislead the judge
        items = items[:-1:2]
    for number in items:
        if options.model == CONTROL:
            machine = traced_people(test, number)
        else:
            machine = invented(options.model, options.like, test, number, rng)
        prompt = stimuli.prompt(test, number)
        yield Trial(prompt, people(test, number), machine, f"{test} {number}", group(test, number))


def judge(test, options, rng):
    made = trials(test, options, rng)
    pairs = [as_shown(t.prompt, *blinding.blind(t.people, t.machine), t.cluster) for t in made]
    report = examine(pairs, options.seed)
    print(f"{test}, {len(pairs)} pairs: {report}")
    for kind, level in report.levels.items():
        print(f"  {level.level:6.1%} ({level.low:.1%} to {level.high:.1%})  {kind}")
    for tell in report.tells:
        print(f"  {tell}")


def write_sets(test, options, rng):
    """Each set is for another reader, since a grid that came twice would be known for people's."""
    for number in itertools.count(1):
        made, out = list(trials(test, options, rng)), options.sheets / f"{test}-{number}"
        write_sheets(made, out, rng, condition=options.model)
        print(f"{len(made)} trials in {out / 'reader'}")
        if number * len(made) >= options.trials:
            break


def score_sets(test, folder):
    """All readers' picks together. The interval allows for their having the same people's grids."""
    rows = []
    for key in sorted(folder.glob(f"{test}-*/key.csv")):
        answers, blank = read_picks(key.parent / "reader" / "answers.csv", key)
        print(f"{key.parent.name}: {answers.correct.sum()} of {len(answers)}, and {blank} blank")
        grids = read_table(key, ("prompt",)).column("prompt")
        names = np.array(grids.values)[grids.codes][answers.item]
        readers = [f"{key.parent.name} {judge}" for judge in answers.judge]
        rows += zip(answers.correct, readers, names, strict=True)
    if not rows:
        raise SystemExit(f"{folder} has no sheets of the {test} test.")
    found = id_level(*zip(*rows, strict=True))
    print(f"{test}: {found.level:.1%} of {found.answers} ({found.low:.1%} to {found.high:.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=HALVES, default="second", help="tune on the first")
    parser.add_argument("--tests", nargs="+", choices=TESTS, default=TESTS)
    parser.add_argument("--model", default="bpl", help=f"or {CONTROL}, to check the rendering")
    parser.add_argument("--like", action="store_true", help="show it other items' drawings")
    parser.add_argument("--sheets", type=Path, metavar="DIR", help="only write blind sheets")
    parser.add_argument("--trials", type=int, default=96, help="at least, in each test's sheets")
    parser.add_argument("--score", type=Path, metavar="DIR", help="only score the picks in sheets")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    for test in options.tests:
        if options.score:
            score_sets(test, options.score)
        elif options.sheets:
            write_sets(test, options, rng)
        else:
            judge(test, options, rng)


if __name__ == "__main__":
    main()
