"""The hand's copies beside people's: machine-judged ID levels, and blind sheets for a reader.

The hand is given each target and other characters by the same people, never those beside it.
"""

import argparse
import zipfile
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import people
from benchmarks.turing_tests import show
from generation import registry
from generation.ink import sources, stimuli_2015
from generation.ink.framing import as_character
from generation.ink.omniglot import by_character
from generation.ink.typical import most_typical
from judging.blinding import blinding
from judging.machine import controls
from judging.machine.sides import as_shown
from judging.machine.trial import Trial
from judging.sheets.write import write_sheets

WRITERS = {"tune": range(1, 21), "score": range(21, 31)}
LIKE = 8  # other characters that the hand may study
MOVIE_MS = 5_000


@dataclass(frozen=True)
class Panel:
    """Some people: items of (target, their drawings of it), and groups of their other drawings."""

    name: str
    items: list
    like: list
    writers: int | None = None


def by_word(archive, name):
    words = defaultdict(list)
    for entry in sources.read_upload(name, archive.read(name)):
        words[entry.word].append(entry.alone)
    return words


def stylus(options, rng):
    """A writer's four repeats of a letter, given their first."""
    archive, numbers = zipfile.ZipFile(options.samples / "stylus.zip"), WRITERS[options.part]
    for number in numbers:
        letters = _shuffled([*by_word(archive, f"writer{number:02}.ndjson").values()], rng)
        items = [(first, rest) for first, *rest in letters[LIKE:][: options.items // len(numbers)]]
        yield Panel(f"writer{number}", items, letters[:LIKE], writers=1)


def people_2015(options, rng):
    """Each quarter of a panel's targets is copied after a look at the next quarter's copies."""
    targets = [t for t in stimuli_2015.targets() if t.panel == (options.part == "score")]
    for quarter in range(4):
        like = [list(target.copies) for target in targets[(quarter + 1) % 4 :: 4]]
        yield Panel(str(quarter), [(t.image, list(t.copies)) for t in targets[quarter::4]], like)


def omniglot(options, rng, part=None):
    """Nine drawers of a character, given the picture of its most typical drawing."""
    alphabets = defaultdict(list)
    for (alphabet, _), records in by_character(people.left_out(part or options.part)).items():
        alphabets[alphabet].append([record.ink for record in records])
    for name, characters in alphabets.items():
        characters, items = _shuffled(characters, rng), []
        for inks in characters[LIKE // 2 :][: -(-options.items // len(alphabets))]:
            target = inks.pop(most_typical(inks))
            items.append((as_character(target), _shuffled(inks, rng)[:9]))
        yield Panel(name, items, characters[: LIKE // 2])


def omniglot_strokes(options, rng):
    """The pen data that the first five alphabets lack, so that `bpl-five-a` has not seen it."""
    return omniglot(options, rng, "strokes")


def _shuffled(items, rng):
    return [items[index] for index in rng.permutation(len(items))]


SETS = {"stylus": stylus, "2015": people_2015, "omniglot": omniglot, "strokes": omniglot_strokes}


def trials(panels, name, rng, movie=False, imitate=True):
    made = []
    for panel in panels:
        model = registry.imitating(name, panel.like if imitate else [], panel.writers)
        for number, (target, drawn) in enumerate(panel.items):
            drawn = drawn[:1] if movie else drawn
            ours = model.exemplars(target, len(drawn), rng)
            made.append(Trial([target], drawn, ours, f"{panel.name} {number}", panel.name))
    return made


def blinded(trial, movie=False):
    sides = blinding.blind(trial.people, trial.machine, MOVIE_MS if movie else None)
    return as_shown(blinding.prompt_inks(trial.prompt), *sides, trial.cluster, movie)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", choices=SETS)
    parser.add_argument("models", nargs="*", default=["bpl"])
    parser.add_argument("--samples", type=Path, help="the folder that holds stylus.zip")
    parser.add_argument("--part", choices=WRITERS, default="tune")
    parser.add_argument("--items", type=int, default=200)
    parser.add_argument("--movies", action="store_true")
    parser.add_argument("--alone", action="store_true", help="show the hand no other drawings")
    parser.add_argument("--unrepeated", action="store_true", help="or one of each, as in a duel")
    parser.add_argument("--control", action="store_true", help="also judge people against people")
    parser.add_argument("--sheets", type=Path, help="write blind sheets here, and do not judge")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    panels = list(SETS[options.people](options, rng))
    if options.unrepeated:
        panels = [replace(panel, like=[group[:1] for group in panel.like]) for panel in panels]
    for name in options.models:
        made = trials(panels, name, rng, options.movies, not options.alone)
        if options.sheets:
            write_sheets(made, options.sheets, rng, condition=name)
            return
        show(name, pairs := [blinded(trial, options.movies) for trial in made], options.seed)
    if options.control:
        show(controls.PEOPLE, controls.people_against_people(pairs), options.seed)


if __name__ == "__main__":
    main()
