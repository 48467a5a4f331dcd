"""A model from the registry that takes ink in any form, and a seed or a generator."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from generation import registry
from generation.abilities import Ability
from generation.ink import imitated
from generation.ink.entry import Entry
from generation.ink.errors import InputError, naming
from generation.ink.framing import as_image, framed
from generation.ink.picture import Ink
from generation.ink.seeds import Seed, generator
from generation.notebook.drawings import Drawings, Source, read, single

if TYPE_CHECKING:
    from generation.bpl.generative.program import Token
    from generation.notebook.results import Classification, Parses


class Model:
    """Anything else that the model has, such as `version` or `sample_type`, is passed through."""

    def __init__(self, key: registry.Name, writer: Any = None) -> None:
        self.key, self.name = key, str(key)
        self.model = writer or registry.load(key)
        self.is_imitating = writer is not None

    def parse(self, ink: Source, seed: Seed = None) -> "Parses":
        """The five best ways in which one character may have been drawn."""
        from generation.notebook.results import Parses  # brings numba

        return Parses(self._able("parse").parse(_target(single(ink)), generator(seed)))

    def draw(self, ink: Source, n: int = 9, seed: Seed = None) -> Drawings:
        """`n` new examples of each drawing in `ink`, under its target or its file's name."""
        model, rng = self._able("exemplars"), generator(seed)
        made: list[Entry] = []
        for entry in read(ink).entries:
            inks = model.exemplars(_target(entry), _count(n), rng)
            made += Drawings.of(inks, entry.group or entry.name).entries
        return Drawings(made)

    exemplars = draw  # its name on the command line, and in a generator from another package

    def invent(self, like: Source = None, n: int = 4, seed: Seed = None) -> Drawings:
        """`n` new characters for the alphabet `like`, or from nothing."""
        examples = [_target(entry) for entry in read(like).entries]
        model = self._able("invent")
        if not self.is_imitating:  # as the command does, it takes the examples' hand too
            model = registry.imitating(self.key, [[example] for example in examples])
        made = model.invent(examples, _count(n), generator(seed))
        return Drawings.of(made, imitated.INVENTED)

    def classify(self, test: Source, classes: Source) -> "Classification":
        """`classes` is a dict or a list with each class's examples, or a folder of them."""
        from generation.notebook.results import Classification

        model, image, named = self._able("classify"), single(test).alone, _classes(classes)
        scores = model.classify(image, list(named.values()))
        return Classification(list(named), scores, image, [inks[0] for inks in named.values()])

    def like(self, people: Source = None, writers: int | None = None) -> Self:
        """The same model, writing as `people` do, and as that many `writers` in turn.

        Drawings with one target, or in one inner list, are taken to show the same thing.
        """
        if isinstance(people, list) and people and all(map(_is_group, people)):
            people = dict(enumerate(people))
        groups = imitated.groups((entry, None) for entry in read(people).entries)
        return type(self)(self.key, self._able("imitate").like(groups, writers))

    def score_image(self, token: "Token", image: Source) -> float:
        """log P(image | token)."""
        from generation.bpl.generative.image import is_binary

        ink = image if is_binary(image) else single(image).ink  # reading would remove its noise
        return self.__getattr__("score_image")(token, ink)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(vars(self).get("model"), name):
            raise AttributeError(f"The model {vars(self).get('name')} has no {name}.")
        return getattr(self.model, name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *(n for n in dir(self.model) if n[0] != "_")})

    def __repr__(self) -> str:
        entry = registry.find(self.key)
        return f"<Model {entry.name}: {entry.title}>"

    def _able(self, ability: Ability) -> Any:
        registry.find(self.key, ability)
        return self.model


def load(name_or_weights: str | PathLike | Model = "bpl") -> Model:
    """A model by its name, or from the weight file that `inkling learn` wrote."""
    if isinstance(name_or_weights, Model):
        return name_or_weights
    return Model(registry.name_or_path(name_or_weights))


def _target(entry: Entry) -> Ink:
    with naming(entry.place):
        as_image(ink := entry.alone)  # refuses what is blank or solid
    return framed(ink)


def _count(n: int) -> int:
    if not isinstance(n, Integral) or n < 1:
        raise InputError(f"n should be a whole number from 1, not {n!r}.")
    return n


def _is_group(part: Source) -> bool:
    return isinstance(part, list | Drawings) and all(isinstance(each, Ink) for each in part)


def _classes(classes: Source) -> dict[Any, list[Ink]]:
    if isinstance(classes, Sequence | np.ndarray) and not isinstance(classes, str | Drawings):
        classes = dict(enumerate(classes))
    if isinstance(classes, Mapping):
        return {name: [e.alone for e in read(part).entries] for name, part in classes.items()}
    entries = read(classes).entries
    is_grouped = len({entry.target for entry in entries}) > 1
    named: dict[Any, list[Ink]] = {}
    for index, entry in enumerate(entries):
        name = entry.target if is_grouped else entry.name if entry.path.name else index
        named.setdefault(name, []).append(entry.alone)
    return named
