"""How long work reports to whoever waits for it: a bar, a job's row, or nobody."""

from collections.abc import Callable, Sequence

Progress = Callable[[int, int], None]  # steps done, and steps in all


def silent(done: int, total: int) -> None:
    """Report to nobody."""


def stage(progress: Progress, marks: Sequence[int], number: int) -> Progress:
    """For the part of some work that runs from `marks[number]` to the next mark."""
    first, last = marks[number : number + 2]
    return lambda done, total: progress(first + (last - first) * done // total, marks[-1])
