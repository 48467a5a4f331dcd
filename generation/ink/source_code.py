"""A hash of a module's source and of all that it imports from this project."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Parsing would be exact, but too slow for every start. Ruff keeps imports in these two forms.
OWN_IMPORT = re.compile(
    r"^ *(?:from|import) ((?:generation|judging)\b[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE
)


@cache
def source_hash(file: Path, root: Path = ROOT) -> str:
    """The same wherever the project is installed, and whatever its line endings."""
    sources: dict[Path, str] = {}
    waiting = [file]
    while waiting:
        path = waiting.pop()
        if path not in sources and path.is_file():
            sources[path] = path.read_text(encoding="utf-8")
            waiting.extend(_imported(sources[path], root))
    return hashlib.sha256("\0".join(sources.values()).encode()).hexdigest()[:16]


def _imported(source: str, root: Path) -> Iterator[Path]:
    """The files that the imports may run, with the `__init__.py` of each package on the way."""
    for module, names in OWN_IMPORT.findall(source):
        parts = module.split(".")
        packages = [root.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
        for base in (*packages, *(packages[-1] / name for name in re.findall(r"\w+", names))):
            yield base / "__init__.py"
            yield base.with_suffix(".py")
