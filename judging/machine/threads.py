"""Shares work that releases the GIL among the processor's cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import joblib

Part = TypeVar("Part")
Result = TypeVar("Result")

MOST_THREADS = 4  # for work on images, of which about a quarter holds the GIL


def in_threads(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """For numpy's, scipy's and Pillow's work. Like them, it keeps to OMP_NUM_THREADS."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    count = min(int(limit) if limit.isdecimal() else joblib.cpu_count(), MOST_THREADS)
    if count < 2:
        return list(map(work, parts))
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, parts))


def in_parallel(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """For torch's work: whole parts, among as many threads as it would have used.

    Its own threads spin while they wait, and on a busy machine that is many times slower.
    """
    import torch

    count = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            return list(pool.map(work, parts))
    finally:
        torch.set_num_threads(count)  # the default for threads made later
