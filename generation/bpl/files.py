"""The five files that a BPL model is kept in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from generation.bpl.generative.prior import WEIGHTS, prior_path
from generation.bpl.hand.model import copyist_path, weights_path
from generation.bpl.settings import Settings


@dataclass(frozen=True)
class Weights:
    """The files that a model is kept in."""

    prior: Path
    hand: Path
    copyist: Path
    inventor: Path
    refit: Path

    @classmethod
    def shipped(cls, settings: Settings) -> Self:
        others = (WEIGHTS / f"{part}-{settings.prior}.npz" for part in ("inventor", "refit"))
        hand = weights_path(settings.prior)
        return cls(prior_path(settings), hand, copyist_path(hand), *others)

    @classmethod
    def beside(cls, prior: Path) -> Self:
        """The files that `learn` writes when it is told where to put the prior."""
        parts = "hand", "hand-copyist", "inventor", "refit"
        return cls(prior, *(prior.with_stem(f"{prior.stem}-{part}") for part in parts))
