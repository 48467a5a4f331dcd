"""Parsing on alphabets left out of learning: time, overlap, and agreement with the real drawer."""

import argparse
import time
from itertools import permutations

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks import people
from generation import registry
from generation.bpl.parse.parser import QUICK
from generation.ink import datasets
from generation.ink.geometry import path_length, resample
from generation.ink.omniglot import by_character
from generation.ink.raster import rasterize

POINTS = 16  # on each stroke, for matching
SAME_STROKE = 0.35  # mean gap between matched strokes, in the character's radii
TOUCH_UP = 3.0  # px: a shorter stroke on other ink leaves no trace in the image


def visible(drawing):
    """The strokes, at unit radius about the ink's centre, without touch-ups."""
    even = [resample(path, 2 + int(path_length(path))) for path in drawing.paths]
    long = [path for path in even if path_length(path) >= TOUCH_UP] or even[:1]
    ink = np.concatenate(long)
    kept = [
        path
        for path in even
        if any(path is other for other in long) or np.hypot(*(ink - path[0]).T).min() > TOUCH_UP
    ]
    radius = max(np.sqrt(ink.var(axis=0).sum()), 1.0)
    return np.array([(resample(path, POINTS) - ink.mean(axis=0)) / radius for path in kept])


def agreement(one, other):
    """Same count; then, over strokes that both drew, the shares with one direction and order."""
    a, b = visible(one), visible(other)
    ahead, back = (np.linalg.norm(a[:, None] - way, axis=-1).mean(-1) for way in (b, b[:, ::-1]))
    gaps = np.minimum(ahead, back)
    pairs = [
        (i, j)
        for i, j in zip(*linear_sum_assignment(gaps), strict=True)
        if gaps[i, j] < SAME_STROKE
    ]
    directions = [ahead[pair] <= back[pair] for pair in pairs]
    orders = [j < m for (i, j), (k, m) in permutations(pairs, 2) if i < k]
    same = len(a) == len(b) == len(pairs)
    return [len(a) == len(b)], [same], directions, orders, [same and all(directions + orders)]


def show_agreement(name, pairs):
    columns = zip(*(agreement(*pair) for pair in pairs), strict=True)
    print(f"{name:28}" + "".join(f"{np.concatenate(c).mean():11.1%}" for c in columns))


def show_speed(model, images, rng):
    times, quick, overlaps = [], [], []
    for image in images:
        start = time.perf_counter()
        parses = model.parse(image, rng)
        times.append(time.perf_counter() - start)
        model.parse(image, rng, QUICK)
        quick.append(time.perf_counter() - start - times[-1])
        ink = rasterize(parses[0].drawing).mask
        overlaps.append((ink & image.mask).sum() / (ink | image.mask).sum())
    print(f"Five parses: median {np.median(times) * 1e3:.0f} ms, worst {max(times) * 1e3:.0f} ms")
    print(f"One quick parse: median {np.median(quick) * 1e3:.0f} ms")
    print(f"Best parse's IoU: mean {np.mean(overlaps):.3f}, worst {min(overlaps):.3f}")


def show_naturalness(model, records, count, rng):
    images = {record.name: record for record in datasets.background_images()}
    characters = list(by_character(records).values())
    chosen = [rng.choice(characters[i % len(characters)], 2, replace=False) for i in range(count)]
    parsed = [(model.parse(images[a.name].ink, rng)[0].drawing, a.ink) for a, _ in chosen]
    print(" " * 28 + "".join(f"{h:>11}" for h in ("count", "strokes", "direction", "order", "all")))
    show_agreement("Best parse and its drawer", parsed)
    show_agreement("Two people", [(a.ink, b.ink) for a, b in chosen])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, default=200)
    count, rng = parser.parse_args().images, np.random.default_rng(0)
    model = registry.load("bpl")
    model.warm()
    images = [record.ink for record in rng.choice(people.left_out("score"), count, replace=False)]
    show_speed(model, images, rng)
    show_naturalness(registry.load("bpl-five-a"), people.left_out("strokes"), 3 * count, rng)


if __name__ == "__main__":
    main()
