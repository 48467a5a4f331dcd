"""`inkling learn hand`: the hand alone, without the rest of BPL."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from generation.bpl.hand.model import weights_path
from generation.ink import datasets, files, public_data
from generation.ink.archive import check_destination, members
from generation.ink.drawing import Drawing
from generation.ink.omniglot import read_strokes
from generation.ink.progress import Progress, silent
from generation.ink.weights import Provenance, version_of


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
        """Train on pen data laid out like Omniglot's, and on any NDJSON of doodles beside it."""
        from generation.bpl.hand.train import train_hand  # brings torch

        check_destination(out := out or weights_path("background"))
        provenance = Provenance.of("hand", data, public_data.STROKES, seed, steps)
        loose = [path for path in data if _is_ndjson(path)]
        grouped = [path for path in data if path not in loose]
        records = read_strokes(*grouped) if grouped else datasets.background_strokes()
        inks = (named.ink for path in loose for named in files.read(path))
        doodles = [ink for ink in inks if isinstance(ink, Drawing)]
        hand = train_hand(records, doodles, np.random.default_rng(seed), progress, steps)
        hand.save(out, provenance)
        return out


def load(name: str) -> HandLearner:
    return HandLearner()


def _is_ndjson(source: Path) -> bool:
    is_file = source.suffix.lower() in files.NDJSON_SUFFIXES
    return is_file or any(m.path.suffix.lower() in files.NDJSON_SUFFIXES for m in members(source))
