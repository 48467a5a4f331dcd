"""`inkling learn hand` and `learn copyist`: the hand alone, without the rest of BPL."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from generation import pytorch
from generation.bpl.hand.model import copyist_path, read_network, weights_path
from generation.ink import datasets, groups, public_data
from generation.ink.archive import check_destination
from generation.ink.drawing import Drawing
from generation.ink.omniglot import is_laid_out, read_strokes
from generation.ink.progress import Progress, silent
from generation.ink.weights import Provenance, read_weights, version_of


class HandLearner:
    """What the registry calls `hand`."""

    @property
    def version(self) -> str:
        return version_of(__file__, [weights_path("background")])

    def learn(
        self,
        data: Sequence[Path],
        out: Path | None,
        seed: int,
        progress: Progress = silent,
        steps: int | None = None,
    ) -> Path:
        """Train on pen data laid out like Omniglot's, and on any other doodles beside it."""
        pytorch.require("Training")
        from generation.bpl.hand.train import train_hand  # brings torch

        check_destination(out := out or weights_path("background"))
        provenance = Provenance.of("hand", data, public_data.STROKES, seed, steps)
        grouped = [path for path in data if is_laid_out(path)]
        records = read_strokes(*grouped) if grouped else datasets.background_strokes()
        inks = (each.ink for path in data if path not in grouped for each in groups.labelled(path))
        doodles = [ink for ink in inks if isinstance(ink, Drawing)]
        hand = train_hand(records, doodles, np.random.default_rng(seed), progress, steps)
        hand.save(out, provenance)
        return out


class CopyistLearner:
    """What the registry calls `copyist`."""

    @property
    def version(self) -> str:
        return version_of(__file__, [copyist_path(weights_path("background"))])

    def learn(
        self,
        data: Sequence[Path],
        out: Path | None,
        seed: int,
        progress: Progress = silent,
        steps: int | None = None,
    ) -> Path:
        """Train on strokes or pictures, with several drawings of each thing."""
        pytorch.require("Training")
        from generation.bpl.hand.train_copyist import train_copyist  # brings torch

        check_destination(out := out or copyist_path(weights_path("background")))
        provenance = Provenance.of("copyist", data, public_data.STROKES, seed, steps)
        things: groups.Groups = {}
        for path in data or public_data.locate(public_data.STROKES):
            # A thing that two sources have counts once.
            things = groups.by_group(groups.labelled(path)) | things
        planner = read_network(read_weights(weights_path("background")), "planner")
        rng = np.random.default_rng(seed)
        train_copyist([*things.values()], planner, rng, progress, steps).save(out, provenance)
        return out


def load(name: str) -> HandLearner | CopyistLearner:
    return HandLearner() if name == "hand" else CopyistLearner()
