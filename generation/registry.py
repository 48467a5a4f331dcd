"""Every model by name. Listing them imports nothing heavy; a model loads when first asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.metadata import entry_points
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, overload

from generation import abilities, pytorch, trained
from generation.abilities import Ability, Generator, Model
from generation.ink.errors import InputError
from generation.ink.picture import Ink

ENTRY_POINT_GROUP = "inkling.generators"

# A model's name, or a weight file. Text alone never opens a file, since visitors send names.
Name = str | Path


@dataclass(frozen=True)
class Entry:
    """What is known of a model before it is loaded."""

    name: str  # for commands, files and stored data
    title: str  # what every page calls it
    summary: str  # one line, for someone who has not read the paper
    abilities: tuple[Ability, ...]
    loader: str  # "module:function"; the function takes the model's name, and any weights

    @property
    def lacking(self) -> str:
        """One line on what to install before it can be loaded, or ""."""
        needs_torch = self.loader == _SCENES or self.name in ("best", "relation")
        return pytorch.lacking(f"The model {self.name}") if needs_torch else ""


_BPL = "generation.bpl.model:load"
_HAND = "generation.bpl.hand.learner:load"
_ONE_SHOT = "generation.oneshot.model:load"
_SCENES = "generation.scenes.model:load"

_REDRAWS: tuple[Ability, ...] = ("exemplars", "parse")
_CLASSIFIES: tuple[Ability, ...] = ("classify", "refit")
_WHOLE: tuple[Ability, ...] = (*_REDRAWS, "invent", *_CLASSIFIES)
_ANSWERS: tuple[Ability, ...] = ("answer", "learn")

BUILT_IN = (
    Entry(
        "bpl",
        "BPL",
        "Bayesian Program Learning reads a character as a plan of pen strokes, and draws it with "
        "a hand learned from people.",
        (*_WHOLE, "imitate", "learn"),
        _BPL,
    ),
    Entry(
        "bpl-2015",
        "The paper’s BPL",
        "Our build of the 2015 model, which nudges each stroke at random and imitates nobody.",
        _WHOLE,
        _BPL,
    ),
    Entry(
        "bpl-no-type-learning",
        "No feel for strokes",
        "The paper’s BPL, without learning which strokes people tend to make.",
        _WHOLE,
        _BPL,
    ),
    Entry(
        "bpl-no-token-learning",
        "Shaky hand",
        "The paper’s BPL, without learning how little a character varies between copies.",
        _WHOLE,
        _BPL,
    ),
    Entry(
        "bpl-one-spline",
        "One unbroken line",
        "The paper’s BPL without parts, so the pen never leaves the page.",
        _WHOLE,
        _BPL,
    ),
    Entry(
        "bpl-2015-five-a",
        "The paper’s BPL, five alphabets (A)",
        "It learned from only Balinese, Early Aramaic, Greek, Korean and Latin.",
        _WHOLE,
        _BPL,
    ),
    Entry(
        "bpl-2015-five-b",
        "The paper’s BPL, five alphabets (B)",
        "It learned from only Greek, Katakana, Latin, Sanskrit and Tagalog.",
        _WHOLE,
        _BPL,
    ),
    Entry(
        "bpl-affine",
        "Stretch and shift only",
        "It resizes and moves the whole character, and changes no stroke by itself.",
        (*_REDRAWS, *_CLASSIFIES),
        _BPL,
    ),
    Entry(
        "bpl-random-order",
        "Shuffled strokes",
        "BPL’s drawings, with the strokes in a random order and direction.",
        (*_REDRAWS, "imitate"),
        _BPL,
    ),
    Entry(
        "bpl-reversed",
        "Backwards strokes",
        "BPL’s drawings, written from the last point to the first.",
        (*_REDRAWS, "imitate"),
        _BPL,
    ),
    Entry(
        "bpl-five-a",
        "BPL, five alphabets (A)",
        "It learned from only Balinese, Early Aramaic, Greek, Korean and Latin.",
        (*_WHOLE, "imitate", "learn"),
        _BPL,
    ),
    Entry(
        "bpl-five-b",
        "BPL, five alphabets (B)",
        "It learned from only Greek, Katakana, Latin, Sanskrit and Tagalog.",
        (*_WHOLE, "imitate", "learn"),
        _BPL,
    ),
    Entry(
        "bpl-no-reuse",
        "No borrowed parts",
        "BPL invents without borrowing parts from the examples or from letters it knows.",
        ("invent", "imitate"),
        _BPL,
    ),
    Entry(
        "bpl-novelty-control",
        "Copycat",
        "It invents nothing, and only warps the examples.",
        ("invent",),
        _BPL,
    ),
    Entry(
        "bpl-style-control",
        "Wrong alphabet",
        "BPL invents for another alphabet than the one it is shown.",
        ("invent", "imitate"),
        _BPL,
    ),
    Entry(
        "hand",
        "BPL’s hand",
        "What BPL draws with, learned from people’s pen strokes.",
        ("learn",),
        _HAND,
    ),
    Entry(
        "copyist",
        "BPL’s copyist",
        "The part of BPL’s hand that varies a figure.",
        ("learn",),
        _HAND,
    ),
    Entry(
        "best",
        "Network and BPL together",
        "The Relation Network chooses, and BPL joins in on close calls.",
        (*_CLASSIFIES, "recognise", "learn"),
        _ONE_SHOT,
    ),
    Entry(
        "relation",
        "Relation Network",
        "A neural network that learned to tell whether two images show the same character.",
        ("classify", "zero-shot", "learn"),
        _ONE_SHOT,
    ),
    Entry(
        "hausdorff",
        "Closest ink",
        "It lays one image over the other and measures the gaps, with no learning.",
        ("classify",),
        _ONE_SHOT,
    ),
    Entry(
        "program-engine",
        "Program writer",
        "It writes the question as a program, and runs a small network for each step.",
        _ANSWERS,
        _SCENES,
    ),
    Entry(
        "module-network",
        "Module network",
        "It chains steps such as find and filter, each of which shifts its attention.",
        _ANSWERS,
        _SCENES,
    ),
    Entry(
        "pair-network",
        "Pair comparer",
        "It weighs every pair of things in the scene against the question.",
        _ANSWERS,
        _SCENES,
    ),
    Entry(
        "conditional-norm",
        "Question-tuned network",
        "The question adjusts each layer of a network that looks at the scene.",
        _ANSWERS,
        _SCENES,
    ),
    Entry(
        "baseline-cnn-lstm",
        "Plain network",
        "A baseline that takes in the scene and the question, with no steps of reasoning.",
        _ANSWERS,
        _SCENES,
    ),
    Entry(
        "baseline-question",
        "Blind guesser",
        "A baseline that reads the question and never sees the scene.",
        _ANSWERS,
        _SCENES,
    ),
)


def entries(ability: Ability | None = None) -> list[Entry]:
    """The built-in models, then those of installed packages, that offer `ability`."""
    return [entry for entry in _all() if ability is None or ability in entry.abilities]


def _all() -> Iterator[Entry]:
    """Installed packages are searched only if the caller reads on past the built-in models."""
    yield from BUILT_IN
    yield from _installed()


def described(name: str) -> Entry:
    """The entry for a name from stored data. One that no model has now is its own title."""
    unknown = Entry(name, name, "", (), "")
    return next((entry for entry in entries() if entry.name == name), unknown)


def find(name: Name, ability: Ability | None = None) -> Entry:
    """The entry called `name`. Raises InputError, with the choices, if it lacks `ability`."""
    if isinstance(name, Path):
        return _trained(name, ability)
    for entry in _all():
        if entry.name == name and (ability is None or ability in entry.abilities):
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
    if entry.lacking:
        raise InputError(entry.lacking)
    return _load(entry) if isinstance(name, str) else _load_trained(entry, name, _written(name))


def imitating(name: Name, like: Sequence[Sequence[Ink]], writers: int | None = None) -> Generator:
    """The generator called `name`, writing like these people if it can, and else as it is."""
    model: Any = load(name)
    return model.like(like, writers) if can_imitate(name) else model


def can_imitate(name: Name) -> bool:
    return "imitate" in find(name).abilities


def name_or_path(text: str | PathLike) -> Name:
    """What a user meant at a prompt or in a script: a weight file, if it looks like one."""
    is_name = isinstance(text, str) and text in (entry.name for entry in _all())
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
    return replace(entry, title=f"Trained into {path.name}")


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
    """Generators that other packages register: each entry point names a class.

    Its docstring's first two lines of text are its title and its summary.
    """
    drawing: tuple[Ability, ...] = ("exemplars", "invent")
    found = []
    for point in entry_points(group=ENTRY_POINT_GROUP):
        generator = point.load()
        offered = tuple(ability for ability in drawing if hasattr(generator, ability))
        title, _, rest = (generator.__doc__ or point.name).strip().partition("\n")
        summary = rest.strip().partition("\n")[0]
        found.append(Entry(point.name, title, summary, offered, f"{__name__}:_instantiate"))
    return tuple(found)


def _instantiate(name: str) -> Generator:
    return entry_points(group=ENTRY_POINT_GROUP)[name].load()()
