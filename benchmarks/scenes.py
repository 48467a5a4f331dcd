"""The question test's networks: time to answer, and time to learn. `ask --score` gives accuracy.

python -m benchmarks.scenes answering
python -m benchmarks.scenes training     # projected from a few steps of each stage
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

from generation import pytorch, registry
from generation.scenes import evaluation_data, painting, train
from generation.scenes.batches import SceneBank
from generation.scenes.networks.network import Network
from generation.scenes.trainer import JOINT_SHARE, Trainer
from generation.scenes.training_data import CHUNK, make_training_data
from generation.scenes.world import random_layouts

MODELS = [entry.name for entry in registry.entries("answer")]
TIMED_QUESTIONS = 100
TIMED_STEPS = 4
SHARE = 50  # the data is timed on one part in this many


def answering() -> None:
    problems = list(evaluation_data.sample_problems(TIMED_QUESTIONS, np.random.default_rng(0)))
    print("model               median  slowest (ms, from strokes and text to the answer)")
    for name in MODELS:
        times = [1000 * timed(partial(_answer, name, each))[1] for each in problems[:1] + problems]
        print(f"{name:<18} {np.median(times[1:]):7.1f} {max(times[1:]):8.1f}")


def _answer(name: str, problem: evaluation_data.Problem) -> None:
    registry.load(name).answer(painting.paint([problem.scene]), problem.question.text)


def time_to_train() -> None:
    rng, sizes = np.random.default_rng(0), train.RECIPES[MODELS[0]]
    pytorch.keep_freed_memory()
    train.training_glyphs(20, rng)  # compiles the kernels
    glyphs, drawing = timed(lambda: train.training_glyphs(sizes.drawings // SHARE, rng))
    stamps, stamping = timed(lambda: painting.stamp_bank(glyphs, sizes.stamps // SHARE, rng))
    layouts = random_layouts(sizes.scenes, rng)
    examples, posing = timed(lambda: make_training_data(layouts, 2 * CHUNK, rng))
    bank = SceneBank(layouts[: sizes.scenes // SHARE], stamps, torch.device("cpu"))
    encodings, looking = timed(lambda: bank.encoded_by(Network(MODELS[0])))
    examples.scenes[:] %= bank.count
    data = SHARE * (drawing + stamping + looking) + posing * sizes.questions / (2 * CHUNK)
    print(f"model               data   eye  reasoner  minutes on {torch.get_num_threads()} threads")
    for name in MODELS:
        network, recipe = Network(name), train.RECIPES[name]
        eye = 0.0
        if network.eye:
            trainer = bank.eye_trainer(network.eye, recipe.eye_batch, train.EYE_RATE)
            eye = recipe.eye_steps * _step_time(trainer)
        trainer = train.reasoner_trainer(network, recipe, examples, encodings)
        rest = recipe.steps * _step_time(trainer)
        minutes = [seconds / 60 for seconds in (data, eye, rest, data + eye + rest)]
        print("{:<18} {:5.1f} {:5.1f} {:9.1f} {:7.0f}".format(name, *minutes))


def _step_time(trainer: Trainer) -> float:
    early, late = (
        np.median([timed(partial(trainer.step, done))[1] for _ in range(TIMED_STEPS)])
        for done in (0.0, 1 - JOINT_SHARE)
    )
    return float((1 - JOINT_SHARE) * early + JOINT_SHARE * late)


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = {"answering": answering, "training": time_to_train}
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
