"""JSON as jsPsych writes it, a list of trials, and as JATOS joins it, one result after another."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from generation.ink.errors import InputError

START = re.compile(rb'\s*(\[\s*[{\[\]]|\{\s*"|"\[\{\\")')
_NEXT = re.compile(r"\S")
HOLDERS = ("trials", "data")  # an object's keys for its trials


def read_frames(text: str, source: str) -> Iterator[pd.DataFrame]:
    """Each result's trials, numbered through the file. A nested key is named as in `a.b`."""
    row = 1
    try:
        for trials in filter(None, _joined(_values(text))):
            frame = pd.json_normalize(list(map(_as_text, trials)))
            yield frame.set_axis(frame.index + row)
            row += len(frame)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{source} is not valid JSON: {error}.") from error


def _values(text: str) -> Iterator[tuple[Any, bool]]:
    """Each value, and whether it starts a line. Numbers stay as they are written, so that a long id
    keeps its digits."""
    decoder, end = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str), 0
    while found := _NEXT.search(text, end):
        starts_line = not end or "\n" in text[end : found.start()]
        value, end = decoder.raw_decode(text, found.start())
        if isinstance(value, str) and START.match(value.encode(errors="replace")):
            value = decoder.decode(value)  # it was turned into JSON twice
        yield value, starts_line


def _joined(values: Iterable[tuple[Any, bool]]) -> list[list[dict]]:
    """JATOS starts each result on a new line, and what a study appends stays on that line. Trials
    that stand alone, one to a line, are one result."""
    results: list[list[dict]] = []
    was_alone = False
    for value, starts_line in values:
        found = _results(value)
        is_alone = isinstance(value, dict) and not found
        first, *rest = [[value]] if is_alone else found or [[]]
        if starts_line and not (is_alone and was_alone):
            results.append([])
        results[-1] += first
        results += rest
        was_alone = is_alone
    return results


def _results(value: Any) -> list[list[dict]]:
    """The lists of trials in a value. Those that an object holds take on its other keys."""
    if isinstance(value, list):
        nested = [_results(inner) for inner in value]
        alone = [v for v, found in zip(value, nested, strict=True) if not found]
        trials = [trial for trial in alone if isinstance(trial, dict)]
        return [trials] * bool(trials) + [result for found in nested for result in found]
    if not isinstance(value, dict) or "trial_type" in value:  # a trial may hold lists of its own
        return []
    for name in HOLDERS:
        if found := _results(value.get(name)):
            shared = {key: other for key, other in value.items() if key != name}
            return [[shared | trial for trial in result] for result in found]
    by_key = [_results(inner) for inner in value.values()]  # as Firebase exports them
    return [result for found in by_key for result in found] if all(by_key) else []


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_text(inner) for key, inner in value.items()}
    return "" if value is None else str(value)
