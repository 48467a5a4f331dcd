"""How often the image reader is right, on made-up photos and screenshots.

python -m benchmarks.photos [--tuning] [--first 2000] [--count 500]
"""

import argparse
from collections import Counter

import numpy as np

from benchmarks import photo_scenes
from generation.ink import datasets, images, stimuli_2015
from generation.ink.photos.decoding import decode
from tests.support import photos


def outcome(scene: photos.Scene) -> str:
    found = images.examine(decode(scene.content))
    spoke = found.doubt or found.refusal or not found.picture.mask.any()
    is_right = photos.is_right(scene, found.picture) and not found.refusal
    return f"{'right' if is_right else 'wrong'}, {'with a message' if spoke else 'in silence'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="the scenes that may be tuned on")
    parser.add_argument("--first", type=int, default=2000)
    parser.add_argument("--count", type=int, default=500)
    options = parser.parse_args()
    if options.tuning:
        maker, drawings = photos, [record.ink for record in datasets.background_strokes()]
    else:
        maker = photo_scenes
        drawings = [copy for target in stimuli_2015.targets() for copy in target.copies]
    counts: Counter[str] = Counter()
    for number in range(options.first, options.first + options.count):
        rng, kind = np.random.default_rng(number), maker.KINDS[number % len(maker.KINDS)]
        scene = maker.scene(drawings[rng.integers(len(drawings))], kind, rng)
        counts[result := outcome(scene)] += 1
        if result.startswith("wrong"):
            print(f"{number} ({scene.name}): {result}", flush=True)
    for result, count in sorted(counts.items()):
        print(f"{result}: {count} ({count / options.count:.1%})")


if __name__ == "__main__":
    main()
