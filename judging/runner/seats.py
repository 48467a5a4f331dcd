"""Which items, or which prompts, go with each seat."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def share(pool: Sequence[T], seat: int, size: int, seed: int) -> Iterator[T]:
    """A permutation of the pool that begins with this seat's `size` entries.

    Seats take consecutive slices of repeated shuffles of the pool, so everything is dealt about
    equally often, and whoever refills a seat gets what its last holder would have seen.
    """
    if not pool:
        return
    first, skipped = divmod(seat * size, len(pool))
    sequence = (i for turn in (first, first + 1) for i in _shuffled(len(pool), f"{seed}:{turn}"))
    yield from (pool[i] for i in dict.fromkeys(islice(sequence, skipped, None)))


def _shuffled(size: int, seed: str) -> list[int]:
    return random.Random(seed).sample(range(size), size)
