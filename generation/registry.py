"""Every model by name. Listing them imports nothing heavy; a model loads when first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.metadata import entry_points
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, overload

from generation import abilities, trained
from generation.abilities import Ability, Generator, Model
from generation.ink.errors import InputError
from generation.ink.picture import Ink

ENTRY_POINT_GROUP = "inkling.generators"

# A model's name, or a weight file. Text alone never opens a file, since visitors send names.
Name = str | Path


@dataclass(frozen=True)
class Entry:
    """What is known of a model before it is loaded."""

    name: str
    summary: str
    abilities: tuple[Ability, ...]
    loader: str  # "module:function"; the function takes the model's name, and any weights


def _family(loader: str, *rows: tuple[str, str, tuple[Ability, ...]]) -> list[Entry]:
    return [Entry(*row, loader) for row in rows]


_REDRAWS: tuple[Ability, ...] = ("exemplars", "parse")
_CLASSIFIES: tuple[Ability, ...] = ("classify", "refit")
_WHOLE: tuple[Ability, ...] = (*_REDRAWS, "invent", *_CLASSIFIES)
_ANSWERS: tuple[Ability, ...] = ("answer", "learn")

BUILT_IN = (
    *_family(
        "generation.bpl.model:load",
        ("bpl", "BPL, with a hand learned from people", (*_WHOLE, "imitate", "learn")),
        ("bpl-2015", "BPL with the paper's token model", _WHOLE),
        ("bpl-no-type-learning", "No learning to learn: parts", _WHOLE),
        ("bpl-no-token-learning", "No learning to learn: variation", _WHOLE),
        ("bpl-one-spline", "One stroke, one spline", _WHOLE),
        ("bpl-2015-five-a", "The paper's BPL, from the first five alphabets", _WHOLE),
        ("bpl-2015-five-b", "The paper's BPL, from the second five alphabets", _WHOLE),
        ("bpl-affine", "Affine changes only", (*_REDRAWS, *_CLASSIFIES)),
        ("bpl-random-order", "Random stroke order and direction", (*_REDRAWS, "imitate")),
        ("bpl-reversed", "Reversed stroke order and direction", (*_REDRAWS, "imitate")),
        ("bpl-five-a", "Learned from the first five alphabets", (*_WHOLE, "imitate", "learn")),
        ("bpl-five-b", "Learned from the second five alphabets", (*_WHOLE, "imitate", "learn")),
        ("bpl-no-reuse", "New characters without reuse of parts", ("invent", "imitate")),
        ("bpl-novelty-control", "Warped copies of the examples", ("invent",)),
        ("bpl-style-control", "Characters made for another alphabet", ("invent", "imitate")),
    ),
    *_family(
        "generation.bpl.hand.learner:load",
        ("hand", "The hand that `bpl` draws with", ("learn",)),
        ("copyist", "The part of that hand that varies a figure", ("learn",)),
    ),
    *_family(
        "generation.oneshot.model:load",
        ("best", "BPL and the Relation Network together", (*_CLASSIFIES, "recognise", "learn")),
        ("relation", "Relation Network", ("classify", "zero-shot", "learn")),
        ("hausdorff", "Modified Hausdorff distance", ("classify",)),
    ),
    *_family(
        "generation.scenes.model:load",
        ("program-engine", "Program generator and execution engine", _ANSWERS),
        ("module-network", "End-to-end module network", _ANSWERS),
        ("pair-network", "Relation network over pairs of cells", _ANSWERS),
        ("conditional-norm", "Residual blocks conditioned on the question", _ANSWERS),
        ("baseline-cnn-lstm", "Baseline: CNN with LSTM", _ANSWERS),
        ("baseline-question", "Baseline: the question alone", _ANSWERS),
    ),
)


def entries(ability: Ability | None = None) -> list[Entry]:
    """The built-in models, then those of installed packages, that offer `ability`."""
    found = (*BUILT_IN, *_installed())
    return [entry for entry in found if ability is None or ability in entry.abilities]


def find(name: Name, ability: Ability | None = None) -> Entry:
    """The entry called `name`. Raises InputError, with the choices, if it lacks `ability`."""
    if isinstance(name, Path):
        return _trained(name, ability)
    for entry in entries(ability):
        if entry.name == name:
            return entry
    offer = f" offers {ability}" if ability else " exists"
    choices = ", ".join(entry.name for entry in entries(ability))
    raise InputError(f"No model called {name!r}{offer}. Choose from: {choices}.")


@overload
def load(name: Name, ability: Literal["exemplars"]) -> abilities.ExemplarMaker: ...
@overload
def load(name: Name, ability: Literal["invent"]) -> abilities.Inventor: ...
@overload
def load(name: Name, ability: Literal["imitate"]) -> abilities.Imitator: ...
@overload
def load(name: Name, ability: Literal["parse"]) -> abilities.Parser: ...
@overload
def load(name: Name, ability: Literal["classify"]) -> abilities.Classifier: ...
@overload
def load(name: Name, ability: Literal["refit"]) -> abilities.Refitter: ...
@overload
def load(name: Name, ability: Literal["recognise"]) -> abilities.Recogniser: ...
@overload
def load(name: Name, ability: Literal["answer"]) -> abilities.Answerer: ...
@overload
def load(name: Name, ability: Literal["learn"]) -> abilities.Learner: ...
@overload
def load(name: Name, ability: Literal["zero-shot"]) -> abilities.ZeroShotClassifier: ...
@overload
def load(name: Name, ability: None = None) -> Model: ...
def load(name: Name, ability: Ability | None = None) -> Any:
    """The model called `name`, loaded once in each process, and typed by its `ability`."""
    entry = find(name, ability)
    return _load(entry) if isinstance(name, str) else _load_trained(entry, name, _written(name))


def imitating(name: Name, like: Sequence[Sequence[Ink]], writers: int | None = None) -> Generator:
    """The generator called `name`, writing like these people if it can, and else as it is."""
    model: Any = load(name)
    return model.like(like, writers) if can_imitate(name) else model


def can_imitate(name: Name) -> bool:
    return "imitate" in find(name).abilities


def name_or_path(text: str | PathLike) -> Name:
    """What a user meant at a prompt or in a script: a weight file, if it looks like one."""
    is_name = isinstance(text, str) and text in [entry.name for entry in entries()]
    path = Path(text)
    return str(text) if is_name or not (path.suffix or path.is_file()) else path.absolute()


def _trained(path: Path, ability: Ability | None) -> Entry:
    """The entry of the model that was trained. A hand or a copyist stands for `bpl` with it."""
    name = trained.model_of(path)
    if name not in [entry.name for entry in entries("learn")]:
        raise InputError(f"{path} holds weights for {name}, which is not loaded as a model.")
    entry = replace(find("bpl" if name in ("hand", "copyist") else name), name=name)
    if ability and ability not in entry.abilities:
        raise InputError(f"{path} holds weights for {name}, which does not offer {ability}.")
    return replace(entry, summary=f"Trained into {path.name}")


def _written(path: Path) -> int:
    return path.stat().st_mtime_ns


@lru_cache(maxsize=4)
def _load_trained(entry: Entry, path: Path, written: int) -> Any:
    """`written` is part of the cache's key, so that a file trained again is loaded again."""
    return resolve_name(entry.loader)(entry.name, path)


@cache
def _load(entry: Entry) -> Any:
    return resolve_name(entry.loader)(entry.name)


@cache
def _installed() -> tuple[Entry, ...]:
    """Generators that other packages register: each entry point names a class."""
    drawing: tuple[Ability, ...] = ("exemplars", "invent")
    found = []
    for point in entry_points(group=ENTRY_POINT_GROUP):
        generator = point.load()
        offered = tuple(ability for ability in drawing if hasattr(generator, ability))
        summary = (generator.__doc__ or point.name).strip().splitlines()[0]
        found.append(Entry(point.name, summary, offered, f"{__name__}:_instantiate"))
    return tuple(found)


def _instantiate(name: str) -> Generator:
    return entry_points(group=ENTRY_POINT_GROUP)[name].load()()
