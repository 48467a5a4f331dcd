"""A model's methods as functions, with the same default models as the commands."""

from os import PathLike
from typing import TYPE_CHECKING

from generation.ink.seeds import Seed
from generation.notebook.drawings import Drawings, Source
from generation.notebook.model import Model, load

if TYPE_CHECKING:
    from generation.notebook.results import Classification, Parses

Chosen = str | PathLike | Model


def parse(ink: Source, seed: Seed = None, *, model: Chosen = "bpl") -> "Parses":
    """The five best ways in which one character may have been drawn."""
    return load(model).parse(ink, seed)


def draw(
    ink: Source,
    n: int = 9,
    seed: Seed = None,
    *,
    like: Source = None,
    writers: int | None = None,
    model: Chosen = "bpl",
) -> Drawings:
    """`n` new examples of each drawing in `ink`, in the hand of the people who drew `like`."""
    plain = like is None and writers is None
    return (load(model) if plain else load(model).like(like, writers)).draw(ink, n, seed)


def invent(
    like: Source = None, n: int = 4, seed: Seed = None, *, model: Chosen = "bpl"
) -> Drawings:
    """`n` new characters for the alphabet `like`, or from nothing."""
    return load(model).invent(like, n, seed)


def classify(test: Source, classes: Source, *, model: Chosen = "best") -> "Classification":
    """Which class `test` belongs to, given one or more examples of each."""
    return load(model).classify(test, classes)
