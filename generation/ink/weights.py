"""Weight files: plain arrays in an npz, with a record of how they were trained."""

import hashlib
import io
import json
import shlex
import subprocess
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from generation.ink import public_data
from generation.ink.archive import write_file
from generation.ink.errors import InputError
from generation.ink.source_code import ROOT, source_hash

PROVENANCE = "provenance"  # the name of the array that holds it, as JSON
UNKNOWN = "unknown"


@dataclass(frozen=True)
class Provenance:
    """How weights were trained. Files are named without their folders, which are private."""

    command: str = UNKNOWN
    seed: int | None = None
    data: str = UNKNOWN
    commit: str = UNKNOWN

    @classmethod
    def of(
        cls,
        model: str,
        data: Sequence[Path],
        default: public_data.Source | str,
        seed: int,
        steps: int | None = None,
    ) -> Self:
        """For a run of `learn` that starts now, on `data` or else on the model's `default`."""
        options = ["--seed", str(seed), *(["--steps", str(steps)] if steps else [])]
        command = shlex.join(["inkling", "learn", model, *_names(data), *options])
        if isinstance(default, str):
            return cls(command, seed, default, _commit())
        return cls(command, seed, ", ".join(_names(data or public_data.locate(default))), _commit())


def write_weights(path: Path, arrays: Mapping[str, ArrayLike], provenance: Provenance) -> None:
    """Write a compressed npz, under exactly this name."""
    named: Any = {**arrays, PROVENANCE: json.dumps(asdict(provenance))}
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, **named)
    write_file(path, content.getvalue())


def read_weights(path: Path) -> dict[str, NDArray]:
    """The arrays by name. Raises InputError for a file that is missing or is not an npz."""
    with _opened(path) as arrays:
        return {name: arrays[name] for name in arrays if name != PROVENANCE}


def read_names(path: Path) -> list[str]:
    """The names of the arrays, none of which is read."""
    with _opened(path) as arrays:
        return list(arrays)


def read_provenance(path: Path | str) -> Provenance:
    """How the file was trained. All is unknown of a file from release 0.1.0."""
    with _opened(Path(path)) as arrays:
        return Provenance(**json.loads(str(arrays.get(PROVENANCE, "{}"))))


def weights_hash(*paths: Path) -> str:
    """A hash of the arrays, whatever their compression, order and provenance."""
    digest = hashlib.sha256()
    for path in paths:
        for name, array in sorted(read_weights(path).items()):
            digest.update(f"{name} {array.dtype.str} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()


def version_of(module_file: str, weights: Sequence[Path] = (), settings: object = None) -> str:
    """A model's version: it changes with its module and all that it imports, and with the rest."""
    parts = source_hash(Path(module_file)), weights_hash(*weights), repr(settings)
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:12]


def refuse_steps(model: str, steps: int | None) -> None:
    """Raises InputError if steps were given to a model that has no schedule of them."""
    if steps is not None:
        raise InputError(f"{model} has no schedule of steps to set. Leave out --steps.")


@contextmanager
def _opened(path: Path) -> Iterator[Mapping[str, NDArray]]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            yield arrays
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is not a weight file: an npz of plain arrays.") from error


def _names(paths: Sequence[Path]) -> list[str]:
    return [Path(path).absolute().name for path in paths]


def _commit() -> str:
    """The checkout's commit, with "-dirty" if it has been edited. An installed wheel has none."""
    git = ["git", "--git-dir=.git", "describe", "--always", "--dirty", "--exclude=*"]
    try:
        return subprocess.check_output(git, cwd=ROOT, stderr=subprocess.DEVNULL, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return UNKNOWN
