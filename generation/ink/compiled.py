"""The decorator for every numba kernel: it releases the GIL, and its cache never goes stale."""

import os
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.misc.appdirs import AppDirs

from generation.ink.source_code import source_hash

Function = TypeVar("Function", bound=Callable[..., Any])

# Every fast-math freedom but those that assume away infinities and NaN: log densities need them.
FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}

# The releases whose private parts `_QuickCache` was tested with. Others load their usual way.
QUICK_RELEASES = ("0.62.", "0.68.")

_redirecting = threading.Lock()  # numba has one cache folder for all threads
_elsewhere: list[Callable[..., None]] = []


def kernel(function: Function) -> Function:
    """Compile on first call, and keep the machine code on disk.

    numba notices a change only in the kernel's own file, so the cache's folder is named after
    that file and all that it imports from this project.
    """
    folder = _cache_root() / source_hash(Path(function.__code__.co_filename))
    compile_lazily: Any = numba.njit(nogil=True, fastmath=FAST_MATH, error_model="numpy")
    compiled = compile_lazily(function)
    if compiled is function:  # NUMBA_DISABLE_JIT
        return function
    config: Any = numba.config  # its settings are made at run time, so have no types
    with _redirecting:
        others, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            if numba.__version__.startswith(QUICK_RELEASES):
                compiled._cache = _QuickCache(function)
            else:
                compiled.enable_caching()
        finally:
            config.CACHE_DIR = others
    return compiled


class _QuickCache(FunctionCache):
    """Loads machine code without first setting up the whole compiler, which takes 0.3 s."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # These two define the only symbols that machine code can lack.
        rtsys.initialize(target_context)
        import_module("numba.cpython.hashing")
        with self._guard_against_spurious_io_errors():
            found = self._load_overload(sig, target_context)
            if found is None and _elsewhere:
                name = f"{self._py_func.__module__}:{self._py_func.__qualname__}"
                _elsewhere[0](_compile, name, sig)
                found = self._load_overload(sig, target_context)
            return found


def compile_elsewhere(call: Callable[..., None]) -> None:
    """From now on, kernels that are not on disk are put there by `call(function, *arguments)`.

    That is to run in another process. What it fails to compile is compiled here after all.
    """
    _elsewhere[:] = [call]


def _compile(name: str, signature: Any) -> None:
    found = resolve_name(name)
    kernel(getattr(found, "py_func", found)).compile(signature)


def compiled_mark(module: Path) -> Path:
    """The file to create once the kernels that `module` imports are on disk for this Python."""
    name = f"compiled-{sys.implementation.cache_tag}-numba-{numba.__version__}"
    return _cache_root() / source_hash(module) / name


@cache
def _cache_root() -> Path:
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or AppDirs("inkling").user_cache_dir)
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:  # a read-only home folder: compile afresh for this process and its children
        root = Path(tempfile.mkdtemp(prefix="inkling-"))
        os.environ["NUMBA_CACHE_DIR"] = str(root)
    return root / "kernels"
