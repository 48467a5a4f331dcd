"""A law as the command prints it, for people and as JSON."""

from typing import Any

from generation.laws.columns import INDEX
from generation.laws.law import Candidate, Law
from generation.laws.writing import for_sympy

NO_ERROR = 1e-11  # smaller errors are rounding in the arithmetic


def describe(law: Law) -> str:
    steps = [f"{number}. {step}" for number, step in enumerate(law.steps, 1)]
    return "\n\n".join("\n".join(lines) for lines in (_headline(law), _front(law), steps))


def as_json(law: Law) -> dict[str, Any]:
    rest = ("target", "error", "unseen", "samples", "objection", "skipped", "times", "steps")
    return {
        "formula": None if law.formula is None else for_sympy(law.formula),
        "fit": for_sympy(law.closest),
        **{key: getattr(law, key) for key in rest},
        "front": [_candidate(candidate) for candidate in law.front],
    }


def _candidate(candidate: Candidate) -> dict[str, Any]:
    rest = {key: getattr(candidate, key) for key in ("length", "seen_error", "error")}
    return {"formula": for_sympy(candidate.formula), **rest}


def _headline(law: Law) -> list[str]:
    lines = [str(law)]
    if law.objection:
        lines.append(f"Best fit, which is not a law: {law.target} ≈ {law.best.text}")
    lines += [f"Column {name!r} is in {unit}." for name, unit in law.times.items()]
    lines.append(f"Error on {law.unseen:,} unseen rows: {_percent(law.error)} of their spread.")
    if law.objection:
        lines.append(f"Why it is no law: {law.objection}.")
    if law.skipped:
        reasons = ", ".join(f"{name} ({reason})" for name, reason in law.skipped.items())
        hint = " To use an index, name the variables with --using."
        lines.append(f"Skipped {reasons}.{hint * (INDEX in law.skipped.values())}")
    return lines


def _front(law: Law) -> list[str]:
    rows = (
        f"{'>' if c is law.best else ' '} {c.length:6.1f} {_percent(c.seen_error):>10} "
        f"{_percent(c.error):>10}  {c.text}"
        for c in law.front
    )
    heading = "Length against error, on the rows fitted and the unseen ones (> marks the best):"
    return [heading, f"  {'length':>6} {'fitted':>10} {'unseen':>10}  formula", *rows]


def _percent(error: float) -> str:
    share = 100 * error * (error > NO_ERROR)
    return f"{share:,.0f}%" if 100 <= share < 1e5 else f"{share:.3g}%"
