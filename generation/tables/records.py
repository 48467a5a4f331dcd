"""JSON as jsPsych writes it, a list of trials, and as JATOS joins it, one result after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from generation.ink.errors import InputError

START = re.compile(rb'\s*(\[\s*[{\]]|\{\s*")')
_NEXT = re.compile(r"\S")


def read_frames(text: str, source: str) -> Iterator[pd.DataFrame]:
    """Each result's trials, numbered through the file. A nested key is named as in `a.b`."""
    values, row = list(_values(text, source)), 1
    results = [trials for value in values if (trials := _trials(value))]
    if not results:  # a trial on each line
        results = [[value for value in values if isinstance(value, dict)]]
    for trials in results:
        frame = pd.json_normalize(list(map(_as_text, trials)))
        yield frame.set_axis(frame.index + row)
        row += len(frame)


def _values(text: str, source: str) -> Iterator[Any]:
    """Numbers stay as they are written, so that a long id keeps its digits."""
    decoder, end = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str), 0
    while found := _NEXT.search(text, end):
        try:
            value, end = decoder.raw_decode(text, found.start())
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{source} is not valid JSON: {error}.") from error
        yield value


def _trials(value: Any) -> list[dict]:
    """A list of trials, or an object's `trials` or `data`, each with the object's other keys."""
    if isinstance(value, list):
        return [trial for trial in value if isinstance(trial, dict)]
    for name in ("trials", "data"):
        if isinstance(value, dict) and isinstance(value.get(name), list):
            shared = {key: other for key, other in value.items() if key != name}
            return [shared | trial for trial in _trials(value[name])]
    return []


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_text(inner) for key, inner in value.items()}
    return "" if value is None else str(value)
