"""Randomness as users give it."""

import numpy as np

from generation.ink.errors import InputError

Seed = int | np.random.Generator | None


def generator(seed: Seed) -> np.random.Generator:
    """A generator is used as it is, and with None each call differs."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError) as error:
        raise InputError("The seed should be a whole number from 0, or a Generator.") from error
