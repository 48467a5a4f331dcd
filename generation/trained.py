"""Tells which model a weight file is for."""

from pathlib import Path

from generation.ink.errors import InputError
from generation.ink.weights import PROVENANCE, read_names, read_provenance

PRIOR_ARRAY = "substroke_counts"  # only BPL's prior has it


def is_weights(path: Path) -> bool:
    """Whether this is a weight file, and not an .npz of drawings."""
    is_npz = path.suffix == ".npz" and path.is_file()
    return is_npz and bool({PROVENANCE, PRIOR_ARRAY} & set(read_names(path)))


def model_of(path: Path) -> str:
    """The name that `inkling learn` was given, when it wrote this file."""
    is_prior = PRIOR_ARRAY in read_names(path)
    match read_provenance(path).command.split():
        case ["inkling", "learn", name, *_] if is_prior or not name.startswith("bpl"):
            return name
        case ["inkling", "learn", *_]:
            prior = path.with_stem(path.stem.rpartition("-")[0] or "NAME")
            raise InputError(f"{path} is one part of a BPL model. Give its prior, {prior}.")
    if is_prior:  # from 0.1.0, which recorded no command
        return "bpl"
    raise InputError(
        f"{path} does not say which model it is for: `inkling learn` did not write it."
    )
