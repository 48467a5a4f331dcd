"""Parsing on alphabets left out of learning: time, overlap, and agreement with the real drawer."""

import argparse
import time

import numpy as np

from benchmarks import people
from generation import registry
from generation.bpl.parse.parser import QUICK
from generation.ink import datasets
from generation.ink.omniglot import by_character
from generation.ink.raster import rasterize
from tests.support.strokes import agreement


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
