"""What parsing and classifying give in a notebook."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from generation.bpl.generative.program import Parse
from generation.ink import preview
from generation.ink.arrays import Floats
from generation.ink.picture import Ink


class Parses(list[Parse]):
    """Best first. They show with each stroke in its own colour."""

    def _repr_svg_(self) -> str:
        return preview.sheet([parse.drawing for parse in self], coloured=True)


@dataclass(frozen=True, eq=False)
class Classification:
    """A score for each class, in the order given; higher is likelier. NumPy sees the scores."""

    names: list[Any]
    scores: Floats
    test: Ink = field(repr=False)
    examples: list[Ink] = field(repr=False)  # the first of each class

    @property
    def best(self) -> Any:
        """The likeliest class's name, or its index if the classes were a list."""
        return self.names[int(self.scores.argmax())]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.scores, dtype, copy=copy)

    def _repr_svg_(self) -> str:
        """The test, a gap, and then the classes from the likeliest down."""
        ranked = np.argsort(-self.scores, kind="stable")[: preview.COLUMNS - 2]
        return preview.sheet([self.test, None, *(self.examples[index] for index in ranked)])
