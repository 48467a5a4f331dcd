"""Makes BPL ready as a worker starts, with what a first drawing needs ahead of all else."""

import logging
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from generation import registry
from generation.ink.drawing import Drawing
from generation.ink.framing import centred
from generation.jobs.child import Child

MODEL = Path(__file__).parents[1] / "bpl" / "model.py"

log = logging.getLogger(__name__)
compiling = threading.Event()  # set on a first start, until the parser's kernels are on disk


def start(bulk: Child, compiler: Child) -> None:
    """Returns once a drawing from the pad can be copied. Children compile all other kernels.

    Here, the compiler would hold the GIL for seconds, and keep 100 MB. On a first start `bulk`
    takes those that most jobs need, and `compiler` takes any other when it is first called.
    """
    from generation.ink import compiled  # brings numba

    with _logging_failure():
        if _mark().exists():
            warm()
        else:
            compiling.set()
            threading.Thread(target=_compile, args=[bulk], name="compiler", daemon=True).start()
            _copy_a_drawing()
    compiled.compile_elsewhere(_logging_failure()(compiler.call))


def warm() -> None:
    """Load BPL's weights and kernels, compiling those that are not on disk."""
    registry.load("bpl", "parse").warm()
    _mark().parent.mkdir(parents=True, exist_ok=True)
    _mark().touch()


def _copy_a_drawing() -> None:
    corner = centred(Drawing.from_paths([[(20, 20), (20, 85), (85, 85)]]))
    registry.imitating("bpl", [[corner]], 1).exemplars(corner, 1, np.random.default_rng(0))


def _compile(child: Child) -> None:
    with _logging_failure():
        try:
            child.call(warm)
            warm()
        finally:
            compiling.clear()


def _mark() -> Path:
    """numba keeps the kernels of each installed copy apart, so each copy has its own mark."""
    from generation.ink.compiled import compiled_mark  # brings numba

    mark = compiled_mark(MODEL)
    return mark.with_name(f"{mark.name}-{zlib.crc32(bytes(MODEL)):08x}")


@contextmanager
def _logging_failure() -> Iterator[None]:
    try:
        yield
    except Exception:  # other jobs can still run, and those that need BPL will say so
        log.exception("BPL could not be made ready")
