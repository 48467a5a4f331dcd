"""Ink in NumPy's .npy and .npz files. Nothing is ever unpickled."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from posixpath import dirname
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
LABELS = (*TARGET_KEYS, *DRAWER_KEYS)
UNNAMED = re.compile(r"arr_\d+|train|valid|test")
NPY_FAULTS = (ValueError, EOFError, MemoryError, OverflowError, SyntaxError, TokenError, TypeError)


def read_npy(content: bytes) -> Iterator[Entry]:
    return numeric.entries(_array(content))


def read_npz(content: bytes) -> list[Entry]:
    """Each array's drawings. Arrays called `target`, `word` or `drawer` label them, in order."""
    files = members(content, as_stored=True)
    arrays = {str(member.path).removesuffix(".npy"): _array(member.read()) for member in files}
    if PROVENANCE in arrays:
        raise InputError("It holds a model's weights, not drawings.")
    columns = {key.lower(): arrays.pop(key) for key in [*arrays] if key.lower() in LABELS}
    found = []
    for name, array in arrays.items():
        group = dirname(name) or name  # "cat/1" is a cat, as in a folder
        fields = {} if UNNAMED.fullmatch(group) or len(arrays) == 1 else {"array": group}
        with naming(name):
            found += [replace(entry, fields=fields) for entry in numeric.entries(array)]
    if not found:
        raise InputError("It holds no arrays of drawings.")
    for key, column in columns.items():
        if column.size not in (1, len(found)):
            raise InputError(f"`{key}` has {column.size:,} values for {len(found):,} drawings.")
        values = np.broadcast_to(_labels(key, column).ravel(), len(found)).tolist()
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


def _labels(key: str, column: NDArray) -> NDArray:
    """Numbers stay numbers, so that an entry reads 7.0 as 7, and NaN as no label."""
    if column.dtype.kind == "V":
        raise InputError(f"`{key}` should hold texts or numbers, not records.")
    try:
        return np.strings.decode(column, "utf-8") if column.dtype.kind == "S" else column
    except UnicodeDecodeError as error:
        raise InputError(f"`{key}` is not UTF-8 text. Save it as str, not bytes.") from error
