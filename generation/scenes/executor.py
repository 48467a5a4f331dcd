"""The symbolic executor, which gives the truth. It runs a program on many scenes at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Mask
from generation.ink.errors import InputError
from generation.scenes.programs import ANSWERS, SIGNATURES, Program, Step, to_clevr
from generation.scenes.world import ATTRIBUTES, Bytes, Layouts

LEVEL = 3  # px; a character whose centre is this close to another's is neither left nor right
TOO_LEVEL = "The question is ambiguous: it turns on two characters that are level."

_FIRST_ANSWER = {"truth": "no", "integer": "0"} | {k: names[0] for k, names in ATTRIBUTES.items()}
_AXES = {"left": ("x", -1), "right": ("x", 1), "above": ("y", -1), "below": ("y", 1)}


@dataclass(frozen=True)
class Outcome:
    """What a program did in each scene."""

    values: Bytes  # the last step's result
    valid: Mask  # whether every `unique` found exactly one character
    sets: list[Mask]  # for each step, (MOST, scenes): the characters it is about


def execute(program: Program, layouts: Layouts, slack: int = 0) -> Outcome:
    """Run a well-formed program. A relation holds where the centres differ by over `slack` px."""
    valid = np.ones(len(layouts), dtype=bool)
    stack: list[Any] = []
    sets: list[Mask] = []
    for step in program:
        inputs = [stack.pop() for _ in SIGNATURES[step.function][0]][::-1]
        if step.function == "unique":
            valid &= _count(inputs[0]) == 1
        stack.append(_apply(step, inputs, layouts, slack))
        sets.append(stack[-1] if stack[-1].ndim == 2 else sets[-1])
    return Outcome(stack[-1], valid, sets)


def answer_indices(program: Program, values: NDArray) -> Bytes:
    """Where in ANSWERS the program's results are."""
    first = _FIRST_ANSWER[SIGNATURES[program[-1].function][1]]
    return values.astype(np.int8) + np.int8(ANSWERS.index(first))


def truth(program: Program, layout: Layouts) -> str:
    """The answer in one scene. Raises InputError, with the cause, if there is no one answer."""
    to_clevr(program)
    strict, loose = execute(program, layout, LEVEL), execute(program, layout, -LEVEL - 1)
    if not strict.valid[0] and not loose.valid[0]:
        raise InputError(_no_referent(program, execute(program, layout)))
    if strict.valid[0] != loose.valid[0] or strict.values[0] != loose.values[0]:
        raise InputError(TOO_LEVEL)
    return ANSWERS[answer_indices(program, strict.values)[0]]


def _no_referent(program: Program, outcome: Outcome) -> str:
    for step, chosen in zip(program, outcome.sets, strict=True):
        if step.function == "unique" and (found := int(chosen.sum())) != 1:
            fitting = f"{found} characters fit" if found else "no character fits"
            return f"The question is ambiguous: where it means one character, {fitting}."
    return TOO_LEVEL


def _apply(step: Step, inputs: list[Any], layouts: Layouts, slack: int) -> NDArray:
    verb, _, name = step.function.partition("_")
    match verb, inputs:
        case "scene", []:
            return layouts.present
        case "filter", [chosen]:
            return chosen & (getattr(layouts, name) == ATTRIBUTES[name].index(step.value))
        case "unique", [chosen]:
            return chosen
        case "relate", [one]:
            axis, sign = _AXES[step.value]
            places = getattr(layouts, axis)
            return layouts.present & ~one & (sign * (places - _of(one, places)) > slack)
        case "same", [one]:
            values = getattr(layouts, name)
            return layouts.present & ~one & (values == _of(one, values))
        case "query", [one]:
            return _of(one, getattr(layouts, name))
        case "count", [chosen]:
            return _count(chosen)
        case "exist", [chosen]:
            return chosen.any(axis=0)
        case _:
            comparisons = {"equal": np.equal, "less": np.less, "greater": np.greater}
            return comparisons[verb](*inputs)


def _count(chosen: Mask) -> Bytes:
    return chosen.view(np.int8).sum(axis=0, dtype=np.int8)


def _of(one: Mask, values: Bytes) -> Bytes:
    return (one.view(np.int8) * values).max(axis=0)
