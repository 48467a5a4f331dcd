from collections.abc import Callable
from dataclasses import astuple
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from generation import pytorch
from generation.ink.errors import InputError
from generation.management import base

MOST_STEPS = 100_000_000


class Command(base.Command):
    help = "Train a shipped model again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "model", metavar="MODEL", help="such as bpl, relation, best, judge or photos"
        )
        parser.add_argument(
            "data",
            nargs="*",
            type=Path,
            metavar="DATA",
            help="for bpl, any pen data grouped by target, word or folder; for the others, zips or "
            "folders laid out like Omniglot's (default: the public data)",
        )
        where = parser.add_mutually_exclusive_group()
        where.add_argument("--out", type=Path, help="where the weights go (default: MODEL.npz)")
        where.add_argument("--replace", action="store_true", help="overwrite the shipped weights")
        length = parser.add_mutually_exclusive_group()
        length.add_argument(
            "--steps",
            type=base.whole_number(1, MOST_STEPS),
            metavar="N",
            help="the length of a network's training (default: its usual schedule)",
        )
        length.add_argument(
            "--keep-hand",
            action="store_true",
            help="for bpl: train all but the hand, which takes most of the time",
        )
        parser.add_argument(
            "--keep-eye",
            action="store_true",
            help="for a network of the question test: see through the eye of program-engine",
        )
        base.add_seed(parser, default=0)

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["model"]
        learn = _keeping_hand(name) if options["keep_hand"] else _learner(name)
        if options["keep_eye"]:
            learn = _keeping_eye(name, learn)
        out = None if options["replace"] else options["out"] or _unused(Path(f"{name}.npz"))
        with base.progress_bar(f"Training {name}") as progress:
            weights = learn(options["data"], out, options["seed"], progress, options["steps"])
        self.stdout.write(f"Wrote {weights}")


def _learner(name: str) -> Callable[..., Path]:
    """A model's `learn`, or that of the duel's judge or the photo reader."""
    from generation import registry
    from judging.machine import guessing

    if name == "photos":
        pytorch.require("Training")
        from generation.photo_training.train import learn  # brings torch

        return learn
    return guessing.learn if name == "judge" else registry.load(name, "learn").learn


def _keeping_hand(name: str) -> Callable[..., Path]:
    if not name.startswith("bpl"):
        raise InputError(f"--keep-hand is for bpl, bpl-five-a and bpl-five-b, not {name}.")
    return partial(_learner(name), keep_hand=True)


def _keeping_eye(name: str, learn: Callable[..., Path]) -> Callable[..., Path]:
    if "keep_eye" not in signature(learn).parameters:
        raise InputError(f"--keep-eye is for the networks of the question test, not {name}.")
    return partial(learn, keep_eye=True)


def _unused(path: Path) -> Path:
    """`path`, if neither it nor any file that BPL would write beside it exists."""
    from generation.bpl.files import Weights  # brings numba, which --help does not need

    for file in astuple(Weights.beside(path)):
        if file.exists():
            raise InputError(f"{file} exists. Move it, or say with --out which file to write.")
    return path
