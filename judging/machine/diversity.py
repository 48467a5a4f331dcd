"""Diversity and recognisability (Boutin, Singhal, Thomas and Serre, 2022), in DINOv2's features.

A copier is recognisable but not diverse, and a scribbler the reverse. People are both.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.stats import hypergeom

from generation.ink.arrays import Floats
from generation.ink.groups import Groups
from judging.machine import pretrained
from judging.machine.judgement import Point
from judging.machine.sides import Pair, Side, comparable

WAYS = 20  # prompts among which a drawing is classified, as in one-shot classification
MOST_RIVALS = 200  # prompts that those are drawn from, so that time is linear in prompts


def points(pairs: Sequence[Pair], names: Sequence[str]) -> tuple[Point, Point]:
    """People's point and the machine's, given the name of each pair's prompt."""
    sides = comparable(pairs)
    prompts = {name: side.prompt.inks for name, side in zip(names, sides[::2], strict=True)}
    people, machine = (_by_prompt(sides[start::2], names) for start in (0, 1))
    shown = [pretrained.embed(inks).astype(float) for inks in prompts.values()]
    every = np.concatenate(people)
    mean, spread = every.mean(axis=0), every.std(axis=0) + pretrained.TINY
    people, machine, shown = (
        [_unit((rows - mean) / spread) for rows in part] for part in (people, machine, shown)
    )
    return (
        Point(diversity(people), recognisability(people, shown, people)),
        Point(diversity(machine), recognisability(machine, shown, people)),
    )


def diversity(groups: Sequence[Floats]) -> float | None:
    """The Bessel-corrected standard deviation of each prompt's features, averaged over prompts."""
    spreads = [np.sqrt(rows.var(axis=0, ddof=1).sum()) for rows in groups if len(rows) > 1]
    return float(np.mean(spreads)) if spreads else None


def recognisability(
    groups: Sequence[Floats], prompts: Sequence[Floats], people: Sequence[Floats]
) -> float | None:
    """The accuracy of a nearest-prototype classifier, over every draw of its WAYS - 1 rivals.

    A prototype is the prompt's image. For a text it is the mean of people's drawings, less the
    one that stands in the place of the drawing classified.
    """
    kept = [n for n, rows in enumerate(people) if len(prompts[n]) or len(rows) > 1]
    if len(kept) < 2:
        return None
    prototypes = _unit(
        np.array([(prompts[n] if len(prompts[n]) else people[n]).sum(0) for n in kept])
    )
    nearer, pool = [], min(len(kept) - 1, MOST_RIVALS)
    for index, n in enumerate(kept):
        own = prototypes[index] if len(prompts[n]) else _unit(people[n].sum(axis=0) - people[n])
        rivals = groups[n] @ prototypes.take(index + 1 + np.arange(pool), axis=0, mode="wrap").T
        nearer.append((rivals >= (groups[n] * own).sum(axis=1, keepdims=True)).sum(axis=1))
    drawn = min(WAYS, len(kept)) - 1
    return float(hypergeom.pmf(0, pool, np.concatenate(nearer), drawn).mean())


def _by_prompt(sides: Sequence[Side], names: Sequence[str]) -> list[Floats]:
    inks: Groups = defaultdict(list)
    for name, side in zip(names, sides, strict=True):
        inks[name] += side.shown.inks
    return [pretrained.embed(group).astype(float) for group in inks.values()]


def _unit(rows: Floats) -> Floats:
    return rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + pretrained.TINY)
