"""A study as a file: TOML that a researcher writes, or the design.json of a download."""

import json
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import StringConstraints, ValidationError

from generation.ink.archive import read_file
from generation.ink.errors import InputError, naming
from judging import kinds, presets, starts
from judging.design import Design, Frozen

PARSERS: dict[str, Callable[[str], object]] = {".toml": tomllib.loads, ".json": json.loads}
FAULTS = {"extra_forbidden": "There is no such setting", "missing": "This is required"}


class StudyFile(Frozen):
    """`design` has the settings that differ from the start's. A download's has them all."""

    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    test: str
    start: str = starts.DEFAULT
    # A download has these in place of `start`.
    kind: Literal["study", "collection"] | None = None
    frozen_at: str | None = None
    versions: dict[str, str] = {}

    design: dict[str, Any] = {}

    @classmethod
    def read(cls, path: Path) -> Self:
        """Raises InputError, which names each faulty field."""
        if not (parse := PARSERS.get(path.suffix.lower())):
            raise InputError(f"{path}: A study's file is .toml or .json.")
        content = read_file(path)
        with naming(path):
            try:
                found = cls.model_validate(parse(content.decode("utf-8-sig")))
            except ValidationError as error:
                raise InputError(_explained(error)) from None
            except ValueError as error:
                raise InputError(f"This is not valid {path.suffix[1:].upper()}: {error}.") from None
            found.plan()
        return found

    @property
    def rules(self) -> kinds.Rules:
        return self._base()[1]

    def plan(self, earlier: Design | None = None) -> Design:
        """The whole design, with the seed and codes of an `earlier` one unless it has its own."""
        base = self._base()[0].model_dump()
        if earlier:
            base |= earlier.model_dump(include={"seed", "codes"})
        try:
            return Design.model_validate(_merged(base, self.design))
        except ValidationError as error:
            raise InputError(_explained(error, "design")) from None

    def _base(self) -> tuple[Design, kinds.Rules]:
        with naming("test"):
            test = presets.find(self.test)
        with naming("start"):
            has_start = "start" in self.model_fields_set
            if has_start and self.kind:
                raise InputError("A file with a `kind` has a whole design, and no start.")
            if has_start and presets.accuracy_test(self.test):
                raise InputError(f"“{test.title}” has one way to begin, so leave this out.")
            if self.kind:
                return Design(), kinds.KINDS[self.kind]
            return starts.begin(test, self.start)


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A table changes only the entries that it names."""
    tables = {
        name: base[name] | value
        for name, value in changes.items()
        if isinstance(value, dict) and isinstance(base.get(name), dict)
    }
    return {**base, **changes, **tables}


def _explained(error: ValidationError, *above: str) -> str:
    lines = []
    for fault in error.errors():
        field = ".".join(map(str, (*above, *fault["loc"]))) or "The file"
        message = FAULTS.get(fault["type"], fault["msg"]).removeprefix("Value error, ")
        lines.append(f"{field}: {message.rstrip('.')}.")
    return " ".join(lines)
