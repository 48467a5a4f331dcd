"""Form fields for the parts of a design that are lists or shares."""

import re
from collections.abc import Sequence
from typing import Any

from django import forms

from judging.design import QuizQuestion


class Points(forms.FloatField):
    """A fraction, typed as a percentage."""

    def clean(self, value: Any) -> float | None:
        points = super().clean(value)
        return None if points is None else round(points / 100, 10)

    def prepare_value(self, value: Any) -> Any:
        return f"{100 * value:g}" if isinstance(value, float) else value


class Text(forms.CharField):
    """Paragraphs. Browsers send line ends as CR LF, which must not count as a change."""

    def __init__(self, rows: int = 6, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Lines(Text):
    """One entry a line."""

    def clean(self, value: Any) -> list[Any]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value


class Quiz(Lines):
    """A question's line, then its options: `- ` before a wrong one, and `* ` before the right."""

    def clean(self, value: Any) -> list[dict[str, Any]]:
        questions: list[tuple[str, list[str]]] = []
        for line in super().clean(value):
            if questions and re.match(r"[-*]\s", line):
                questions[-1][1].append(line)
            else:
                questions.append((line, []))
        return [_question(text, options) for text, options in questions]

    def prepare_value(self, value: Any) -> Any:
        return "\n\n".join(map(_written, value)) if isinstance(value, tuple) else value


def _question(text: str, options: Sequence[str]) -> dict[str, Any]:
    marks = [option[0] for option in options]
    if len(marks) < 2 or marks.count("*") != 1:
        raise forms.ValidationError(
            f"“{text[:80]}” needs two or more options below it, exactly one of them marked with *."
        )
    return {"text": text, "options": [option[1:] for option in options], "answer": marks.index("*")}


def _written(question: QuizQuestion) -> str:
    options = (
        f"{'*' if number == question.answer else '-'} {option}"
        for number, option in enumerate(question.options)
    )
    return "\n".join([question.text, *options])
