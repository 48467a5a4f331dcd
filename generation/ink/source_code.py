"""A hash of a module's source and of all that it imports from this project."""

import hashlib
import os
import re
from functools import cache
from itertools import accumulate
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
    waiting = [file] if file.is_file() else []
    while waiting:
        if (path := waiting.pop()) not in sources:
            sources[path] = path.read_text(encoding="utf-8")
            waiting.extend(_imported(sources[path], root))
    return hashlib.sha256("\0".join(sources.values()).encode()).hexdigest()[:16]


@cache
def _imported(source: str, root: Path) -> list[Path]:
    """The files that the imports may run, with the `__init__.py` of each package on the way."""
    modules: list[str] = []
    for module, names in OWN_IMPORT.findall(source):
        modules += accumulate(module.split("."), "{}/{}".format)
        modules += [f"{modules[-1]}/{name}" for name in re.findall(r"\w+", names)]
    return [file for module in modules for file in _files(module, root)]


@cache
def _files(module: str, root: Path) -> list[Path]:
    names = f"{root}/{module}/__init__.py", f"{root}/{module}.py"
    return [Path(name) for name in names if os.path.isfile(name)]  # noqa: PTH113  (Path is slow)
