"""Any grouped pen data, as the records that BPL is trained on."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import partial
from pathlib import Path

import numpy as np

from generation.bpl.hand.model import Hand, weights_path
from generation.ink import omniglot, sources
from generation.ink.drawing import Drawing
from generation.ink.entry import Entry
from generation.ink.errors import InputError
from generation.ink.labels import TARGET_KEYS
from generation.ink.omniglot import Record
from generation.ink.placing import placed


def records(data: Sequence[Path]) -> list[Record[Drawing]]:
    """Omniglot's files as they are, and then all others, which are framed as one source."""
    ours = [path for path in data if omniglot.is_laid_out(path)]
    others = [entry for path in data if path not in ours for entry in _pen_data(path)]
    return [*omniglot.read_strokes(*ours), *(_records(others) if others else ())]


def _pen_data(path: Path) -> list[Entry]:
    if not (found := [entry for entry in sources.read(path) if isinstance(entry.ink, Drawing)]):
        raise InputError(f"{path} holds only images, and BPL learns from pen strokes.")
    return found


def _records(entries: Sequence[Entry]) -> list[Record[Drawing]]:
    """A drawing with no drawer is taken to be by someone who made no other."""
    drawers: dict[object, int] = defaultdict(lambda: len(drawers) + 1)
    found = []
    drawings = [ink for ink in placed([e.ink for e in entries]) if isinstance(ink, Drawing)]
    for entry, drawing in zip(entries, _timed(drawings), strict=True):
        alphabet, character = _names(entry)
        drawer = drawers[entry.drawer or entry]
        found.append(Record(alphabet, character, drawer, entry.place, partial(copy, drawing)))
    return sorted(found, key=lambda record: (record.alphabet, record.character, record.drawer))


def _names(entry: Entry) -> tuple[str, str]:
    """Its alphabet and character. Of several files given apart, each may be one character."""
    if not (target := entry.target or (entry.path.stem if entry.number else "")):
        raise InputError(
            f"{entry.place}: BPL learns from several drawings of each character. "
            "Give each a `target` or `word`, or put each character's in a folder."
        )
    is_folder = not entry.text(*TARGET_KEYS)
    return entry.text("alphabet") or (target.rpartition("/")[0] if is_folder else ""), target


def _timed(drawings: Sequence[Drawing]) -> list[Drawing]:
    """Sub-strokes end where the pen pauses, so strokes with no times get the shipped hand's."""
    hand, rng = Hand.load(weights_path("background")), np.random.default_rng(0)
    return [each if each.is_timed else hand.timed(each.paths, rng) for each in drawings]
