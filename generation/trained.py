"""Tells which model a weight file is for."""

from pathlib import Path

from generation.ink.errors import InputError
from generation.ink.source_code import ROOT
from generation.ink.weights import PROVENANCE, read_names, read_provenance

PRIOR_ARRAY = "substroke_counts"  # only BPL's prior has it
SHIPPED = "generation/*/weights/*.npz"  # but for BPL's parts, each is named for its model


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
            raise _is_part(path)
    return "bpl" if is_prior else _shipped_like(path)


def _shipped_like(path: Path) -> str:
    """0.1.0 recorded no command, so its files are known by the names of their arrays."""
    names = {*read_names(path), PROVENANCE}
    for shipped in sorted(ROOT.glob(SHIPPED)):
        if names == {*read_names(shipped), PROVENANCE}:
            if shipped.parent.parent.name == "bpl":
                raise _is_part(path)
            return shipped.stem
    raise InputError(
        f"{path} does not say which model it is for: `inkling learn` did not write it."
    )


def _is_part(path: Path) -> InputError:
    prior = path.with_stem(path.stem.rpartition("-")[0] or "NAME")
    return InputError(f"{path} is one part of a BPL model. Give its prior, such as {prior}.")
