"""Real drawings, uploaded as small images, must not be told from other real drawings.

    python -m benchmarks.image_rule [--targets N] [--network]

Each character's drawers are split by chance. Nine are the people; nine others' own Omniglot
images are shrunk and stand where a researcher's outputs would. The machine judge then examines
the two sides as judges would see them, with the image rule and without it.
"""

import argparse

import numpy as np
from PIL import Image

from generation.ink import datasets
from generation.ink.omniglot import by_character
from generation.ink.picture import Picture
from judging.blinding import blinding
from judging.machine.judge import examine
from judging.machine.sides import as_shown

CELLS = 9
# Where the people come from, the upload's size in px, whether it keeps its greys, and the rule.
CASES = (
    ("strokes", 64, True, True),
    ("strokes", 64, False, True),
    ("images", 64, True, True),
    ("strokes", 64, False, False),
)


def uploaded(picture, size, has_greys):
    small = Image.fromarray(picture.pixels).resize((size, size), Image.Resampling.LANCZOS)
    shrunk = Picture(np.asarray(small))
    return shrunk if has_greys else Picture.from_mask(shrunk.mask)


def trials(people_as, size, has_greys, has_rule, count):
    """Each trial's prompt, people, upload and alphabet."""
    images = {record.name: record for record in datasets.background_images()}
    characters = list(by_character(datasets.background_strokes()).values())
    rng = np.random.default_rng(0)
    for index in rng.permutation(len(characters))[:count]:
        target, *others = rng.permutation(np.array(characters[index]))
        people = [(r if people_as == "strokes" else images[r.name]).ink for r in others[:CELLS]]
        upload = [uploaded(images[r.name].ink, size, has_greys) for r in others[CELLS : 2 * CELLS]]
        sides = blinding.blind(people, upload) if has_rule else (people, upload)
        yield [images[target.name].ink], *sides, target.alphabet


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", type=int, default=60)
    parser.add_argument("--network", action="store_true", help="use the neural judge too")
    options = parser.parse_args()
    print(f"{'People':9}{'Upload':18}{'Rule':6}Machine-judged ID level")
    for people_as, size, has_greys, has_rule in CASES:
        pairs = [
            as_shown(*t) for t in trials(people_as, size, has_greys, has_rule, options.targets)
        ]
        finding = examine(pairs, network=options.network)
        upload = f"{size}×{size} {'grey' if has_greys else 'two-tone'}"
        print(f"{people_as:9}{upload:18}{'yes' if has_rule else 'no':6}{finding}", flush=True)


if __name__ == "__main__":
    main()
