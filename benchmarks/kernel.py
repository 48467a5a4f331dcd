"""Render, score and gradient of three strokes, against pyBPL and GNS in the same run.

Give the folders of your own copies of github.com/rfeinman/pyBPL and GNS-Modeling. The peers get
the same points and ready-made spline weights, so only their ink, score and gradient are timed.
"""

import argparse
import sys
import time
from functools import partial
from itertools import pairwise

import numpy as np

from generation.bpl.generative import image
from generation.bpl.generative.program import StrokeToken, Token
from generation.bpl.parse.fitting import Splines, spline_likelihood

BLURS = 0.5, 4.0  # px: the narrowest, and one that needs the whole 11×11 filter
FLIP = 0.01
ROUNDS, ROUND_SECONDS = 7, 0.1


def character(rng):
    """Three strokes, and an image that is slightly off them."""
    shapes, starts = rng.normal(0, 40, (3, 1, 5, 2)), rng.uniform(35, 70, (3, 2))
    token = Token(tuple(map(StrokeToken, shapes, np.full((3, 1), 0.5), starts)))
    return token, np.roll(image.probabilities(token) > 0.5, 1, axis=0)


def peers(folders):
    """Each peer's renderer, from strokes with y upwards to pixel probabilities."""
    import torch

    torch.set_num_threads(1)
    torch.backends.mkldnn.enabled = False  # makes both peers about three times faster
    sys.path += folders
    from gns.rendering import Renderer
    from pybpl.parameters import Parameters
    from pybpl.rendering import render_image

    renderers, parameters = {blur: Renderer(blur, FLIP) for blur in BLURS}, Parameters()
    return {
        "GNS": lambda strokes, blur: renderers[blur](strokes),
        "pyBPL": lambda strokes, blur: render_image(strokes, FLIP, blur, parameters)[0],
    }


def through_torch(render, splines, mask, blur):
    """A peer's version of `spline_likelihood`, ready to call."""
    import torch

    upwards = np.array([1.0, -1.0])
    knots = torch.tensor(splines.knots * upwards, dtype=torch.float32, requires_grad=True)
    weights, target = torch.tensor(splines.weights).float(), torch.tensor(mask).float()
    spans = [(weights[a:b], int(splines.firsts[a])) for a, b in pairwise(splines.bounds)]

    def run():
        chances = render([block @ knots[first : first + 5] for block, first in spans], blur)
        total = -torch.nn.functional.binary_cross_entropy(chances, target, reduction="sum")
        return total.item(), torch.autograd.grad(total, knots)[0].numpy() * upwards

    return run


def seconds(run):
    """CPU time of one call, in the best of several rounds."""
    best = np.inf
    for _ in range(ROUNDS):
        start, calls = time.process_time(), 0
        while (spent := time.process_time() - start) < ROUND_SECONDS:
            run()
            calls += 1
        best = min(best, spent / calls)
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", nargs=2, metavar=("PYBPL", "GNS"))
    folders = parser.parse_args().peers
    renderers = peers(folders) if folders else {}
    token, mask = character(np.random.default_rng(0))
    splines = Splines.of([stroke.controls for stroke in token.strokes])
    for blur in BLURS:
        ours = partial(spline_likelihood, splines, image.signs(mask), blur, FLIP)
        (total, gradient), time_taken = ours(), seconds(ours)
        print(f"blur {blur}: Inkling {time_taken * 1e6:6.0f} µs, log-likelihood {total:.2f}")
        for name, render in renderers.items():
            run = through_torch(render, splines, mask, blur)
            try:
                (theirs, slope), taken = run(), seconds(run)
            except RuntimeError as error:
                print(f"{name:>17} gives no gradient with this torch: {str(error)[:70]}")
                continue
            gap = np.abs(slope - gradient).max() / np.abs(gradient).max()
            print(
                f"{name:>17} {taken * 1e6:6.0f} µs, log-likelihood {theirs:.2f}, "
                f"gradient within {gap:.0e}: {taken / time_taken:.0f} times slower"
            )


if __name__ == "__main__":
    main()
