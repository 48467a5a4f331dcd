"""Makes BPL ready as a worker starts, with what a first drawing needs ahead of all else."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from generation import registry
from generation.ink.drawing import Drawing
from generation.ink.framing import centred
from generation.jobs.child import Child

log = logging.getLogger(__name__)
compiling = threading.Event()  # set on a first start, until the parser's kernels are on disk


def start(child: Child) -> None:
    """Returns once a drawing from the pad can be copied. `child` compiles any missing kernels.

    Here, the compiler would hold the GIL and numba's one lock for 15 s, and keep 100 MB.
    """
    with _logging_failure():
        if _mark().exists():
            warm()
            return
        compiling.set()
        threading.Thread(target=_compile, args=[child], name="compiler", daemon=True).start()
        corner = centred(Drawing.from_paths([[(20, 20), (20, 85), (85, 85)]]))
        registry.imitating("bpl", [[corner]], 1).exemplars(corner, 1, np.random.default_rng(0))


def warm() -> None:
    """Load BPL's weights and kernels, compiling those that are not on disk."""
    registry.load("bpl", "parse").warm()
    _mark().parent.mkdir(parents=True, exist_ok=True)
    _mark().touch()


def _compile(child: Child) -> None:
    with _logging_failure():
        try:
            child.call(warm)
            warm()
        finally:
            compiling.clear()


def _mark() -> Path:
    from generation.ink.compiled import compiled_mark  # brings numba

    return compiled_mark(Path(__file__).parents[1] / "bpl" / "model.py")


@contextmanager
def _logging_failure() -> Iterator[None]:
    try:
        yield
    except Exception:  # other jobs can still run, and those that need BPL will say so
        log.exception("BPL could not be made ready")
