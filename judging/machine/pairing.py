"""Sets people's drawings beside a generator's."""

from collections.abc import Sequence

import numpy as np

from generation import registry
from generation.ink.picture import Ink


def answer(
    model: str, prompt: Sequence[Ink], count: int, rng: np.random.Generator
) -> Sequence[Ink]:
    """The named generator's side: exemplars of a lone character, and otherwise new characters."""
    if len(prompt) == 1:
        return registry.load(model, "exemplars").exemplars(prompt[0], count, rng)
    return registry.load(model, "invent").invent(prompt, count, rng)
