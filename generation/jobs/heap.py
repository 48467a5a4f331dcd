"""Has glibc give freed memory back. Other C libraries do so themselves, and are left alone."""

import ctypes
import platform
from functools import cache

M_ARENA_MAX = -8  # from malloc.h


def share_among_threads() -> None:
    """Or else each thread keeps a heap as large as the largest photo or job that it has seen."""
    if glibc := _glibc():
        glibc.mallopt(M_ARENA_MAX, 1)


def trim() -> None:
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
