"""Tells glibc what to do with freed memory. Other C libraries are left alone."""

import ctypes
import platform
from functools import cache

M_TRIM_THRESHOLD, M_MMAP_MAX, M_ARENA_MAX = -1, -4, -8  # from malloc.h


def share_among_threads() -> None:
    """Or else each thread keeps a heap as large as the largest photo or job that it has seen."""
    if glibc := _glibc():
        glibc.mallopt(M_ARENA_MAX, 1)


def keep_freed_memory() -> None:
    """For training. Or else each large tensor is handed back, and page faults slow each step."""
    if glibc := _glibc():
        glibc.mallopt(M_MMAP_MAX, 0)
        glibc.mallopt(M_TRIM_THRESHOLD, 2**31 - 1)


def trim() -> None:
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
