"""Machine-judged ID levels of the generators, against Omniglot's drawers on left-out alphabets."""

import argparse
import time

import numpy as np

from benchmarks import people
from generation.ink import stimuli_2015
from judging.machine import answering, controls
from judging.machine.judge import examine
from judging.machine.sides import against, as_shown, pair

TESTS = ("exemplars", "movies", "alphabet", "unconstrained")


def trials(test, model, sides, rng):
    """People's sides against what a model makes of their prompts."""
    pairs = []
    for side, group in sides:
        inks = answering.answer(model, side.prompt.inks, len(side.shown.inks), rng)
        pairs.append(opposite(test, side, inks, group))
    return pairs


def opposite(test, side, inks, group):
    """New characters are centred, as people's are, so that their place gives nothing away."""
    new = test in ("alphabet", "unconstrained")
    return against(side, [people.centred(ink) for ink in inks] if new else inks, group)


def show(name, pairs, seed=0):
    start = time.process_time()
    finding = examine(pairs, seed)
    kinds = ", ".join(f"{level.level:.1%}" for level in finding.levels.values())
    print(f"{name}: {finding}  [{len(pairs)} pairs; {kinds}; {time.process_time() - start:.0f} s]")
    for tell in finding.tells:
        print(f"    {tell}", flush=True)


def show_controls(sides, seed):
    """As every report runs them, on people's sides that have been blinded."""
    pairs = [pair(s.prompt.inks, s.shown.inks, s.shown.inks, group, s.movie) for s, group in sides]
    for name in controls.names(pairs):
        print(controls.control(name, pairs, seed), flush=True)


def show_2015(test):
    """The same judge on the 2015 stimuli, cross-validated by panel, alphabet or grid."""
    numbers = range(1, stimuli_2015.COUNTS[test] + 1)
    groups = {
        "exemplars": {t.number: t.panel for t in stimuli_2015.targets()},
        "alphabet": {number: stimuli_2015.alphabet_of(number) for number in numbers},
    }.get(test, {number: number for number in numbers})
    pairs = [
        as_shown(
            stimuli_2015.prompt(test, number),
            stimuli_2015.side(test, stimuli_2015.PEOPLE, number),
            stimuli_2015.side(test, "bpl", number),
            str(group),
            movie=test == "movies",
        )
        for number, group in groups.items()
    ]
    show("The 2015 BPL against the 2015 people", pairs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", choices=TESTS)
    parser.add_argument("models", nargs="*", help="default: bpl, or bpl-five-a on pen data")
    parser.add_argument("--alphabets", choices=("score", "tune", "strokes"))
    parser.add_argument("--targets", type=int, default=200)
    parser.add_argument("--several-strokes", action="store_true", help="movies of two or more")
    parser.add_argument("--controls", action="store_true", help="in place of a default model")
    parser.add_argument("--stimuli", action="store_true", help="also judge the 2015 stimuli")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    part = options.alphabets or ("strokes" if options.test == "movies" else "score")
    rng = np.random.default_rng(options.seed)
    records = people.left_out(part)
    sides = people.sides(options.test, records, options.targets, rng)
    if options.several_strokes:
        sides = [(side, group) for side, group in sides if len(side.shown.inks[0].strokes) > 1]
    default = [] if options.controls else ["bpl-five-a" if part == "strokes" else "bpl"]
    for name in options.models or default:
        show(name, trials(options.test, name, sides, rng), options.seed)
    if options.controls:
        show_controls(sides, options.seed)
    if options.stimuli:
        show_2015(options.test)


if __name__ == "__main__":
    main()
