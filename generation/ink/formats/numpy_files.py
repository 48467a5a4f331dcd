"""Ink in NumPy's .npy and .npz files. Nothing is ever unpickled."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from tokenize import TokenError

import numpy as np
from numpy.typing import NDArray

from generation.ink.archive import members
from generation.ink.entry import Entry
from generation.ink.errors import InputError, naming
from generation.ink.formats import numeric
from generation.ink.labels import DRAWER_KEYS, TARGET_KEYS
from generation.ink.weights import PROVENANCE

PICKLED = (
    "Inkling never opens a pickle, which can run code. If you trust the file, load it yourself, "
    "as with sketches = np.load(FILE, allow_pickle=True, encoding='latin1')['test'], and save "
    "plain arrays with np.savez('plain.npz', *sketches)."
)
UNNAMED = re.compile(r"arr_\d+|train|valid|test")
NPY_FAULTS = (ValueError, EOFError, MemoryError, OverflowError, SyntaxError, TokenError, TypeError)


def read_npy(content: bytes) -> Iterator[Entry]:
    return numeric.entries(_array(content))


def read_npz(content: bytes) -> list[Entry]:
    """Each array's drawings. Arrays called `target`, `word` or `drawer` label them, in order."""
    files = sorted(members(content), key=lambda member: _natural(member.path.stem))
    arrays = {member.path.stem: _array(member.read()) for member in files}
    if PROVENANCE in arrays:
        raise InputError("It holds a model's weights, not drawings.")
    columns = {key: arrays.pop(key) for key in (*TARGET_KEYS, *DRAWER_KEYS) if key in arrays}
    found = []
    for name, array in arrays.items():
        fields = {} if UNNAMED.fullmatch(name) or len(arrays) == 1 else {"array": name}
        with naming(name):
            found += [replace(entry, fields=fields) for entry in numeric.entries(array)]
    if not found:
        raise InputError("It holds no arrays of drawings.")
    for key, column in columns.items():
        if column.size not in (1, len(found)):
            raise InputError(f"`{key}` has {column.size:,} values for {len(found):,} drawings.")
        values = np.broadcast_to(column.ravel().astype(str), len(found)).tolist()
        pairs = zip(found, values, strict=True)
        found = [replace(entry, fields={**entry.fields, key: value}) for entry, value in pairs]
    return found


def _array(content: bytes) -> NDArray:
    try:
        return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except NPY_FAULTS as error:
        if "allow_pickle" in str(error):
            raise InputError(f"It holds a pickled array. {PICKLED}") from error
        raise InputError("This is not a NumPy array, or it is cut short.") from error


def _natural(name: str) -> tuple[int, str]:
    """arr_2 before arr_10."""
    return len(name), name
