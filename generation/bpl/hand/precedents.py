"""What real people did with a character as a whole: its place, size and manner.

These go together, and with the drawer and the character, in ways that are easier to look up than
to model. So each new token borrows them from a real drawing of a character of about its size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generation.bpl.hand.placing import imbalance, placement
from generation.ink.arrays import Floats, Ints

LIKENESS = 0.3  # two characters are alike if their log width, height and length are about this near


@dataclass(frozen=True, eq=False)
class Precedents:
    """A row for each real drawing. Placements are as in `placing.placement`."""

    drawers: Ints
    commons: Floats  # the mean placement of its character
    offsets: Floats  # its own placement, less that
    imbalances: Floats  # a top-heavy character has a high centre, wherever it is put
    lengths: Floats  # the log of the number of points in its type
    manners: Floats  # as in `pen.manner_of`

    def like(self, paths: Sequence[Floats], count: int, rng: np.random.Generator) -> Ints:
        """Rows for characters like these evenly spaced paths, each by another drawer if it can."""
        build = np.append(placement(paths)[2:], np.log(sum(map(len, paths))))
        unlikeness = (((self._builds - build) / LIKENESS) ** 2).sum(axis=1) / 2
        best = np.argsort(unlikeness - rng.gumbel(size=len(unlikeness)))
        _, firsts = np.unique(self.drawers[best], return_index=True)
        return np.resize(best[np.sort(firsts)], count)

    def type_placement(self, token: Sequence[Floats], row: int) -> Floats:
        """Where a token's type lies: a regression's guess, with the error it makes for `row`."""
        clues = np.concatenate([placement(token), imbalance(token)])
        return self.commons[row] + (clues - self._clues[row]) @ self._slopes

    @cached_property
    def _builds(self) -> Floats:
        return np.column_stack([self.commons[:, 2:], self.lengths])

    @cached_property
    def _clues(self) -> Floats:
        return np.hstack([self.commons + self.offsets, self.imbalances])

    @cached_property
    def _slopes(self) -> Floats:
        return np.linalg.lstsq(self._clues - self._clues.mean(axis=0), self.commons)[0]
