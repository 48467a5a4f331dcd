"""Inkling from Python: load, read, parse, draw, invent, classify and judge.

Each name is imported on first use, so `import inkling` is quick and needs no Django.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # for editors and type checkers
    from generation.ink.drawing import Drawing as Drawing
    from generation.ink.errors import InputError as InputError
    from generation.ink.picture import Picture as Picture
    from generation.ink.weights import read_provenance as read_provenance
    from generation.laws.discovery import discover as discover
    from generation.laws.discovery import experiment as experiment
    from generation.notebook.drawings import Drawings as Drawings
    from generation.notebook.drawings import read as read
    from generation.notebook.model import Model as Model
    from generation.notebook.model import load as load
    from generation.notebook.scenes import ask as ask
    from generation.notebook.shortcuts import classify as classify
    from generation.notebook.shortcuts import draw as draw
    from generation.notebook.shortcuts import invent as invent
    from generation.notebook.shortcuts import parse as parse
    from generation.oneshot.description import describe as describe
    from judging.machine.comparison import compare as compare
    from judging.machine.comparison import judge as judge
    from judging.stats.level import id_level as id_level
    from judging.stats.power import Controls as Controls
    from judging.stats.power import Plan as Plan
    from judging.stats.power import Spread as Spread
    from judging.stats.power import chance_to_pass as chance_to_pass
    from judging.stats.power import plans_for as plans_for

_NAMES = {
    "generation.ink.drawing": ["Drawing"],
    "generation.ink.errors": ["InputError"],
    "generation.ink.picture": ["Picture"],
    "generation.ink.weights": ["read_provenance"],
    "generation.laws.discovery": ["discover", "experiment"],
    "generation.notebook.drawings": ["Drawings", "read"],
    "generation.notebook.model": ["Model", "load"],
    "generation.notebook.scenes": ["ask"],
    "generation.notebook.shortcuts": ["classify", "draw", "invent", "parse"],
    "generation.oneshot.description": ["describe"],
    "judging.machine.comparison": ["compare", "judge"],
    "judging.stats.level": ["id_level"],
    "judging.stats.power": ["Controls", "Plan", "Spread", "chance_to_pass", "plans_for"],
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'inkling' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
