"""Drawings for the home page and the idle sheet. `python -m benchmarks.showcase` makes them."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from django.utils.safestring import SafeString, mark_safe

from generation.ink import sources, svg
from generation.ink.look import ORDINARY
from generation.web.cards import Card

SHOWCASE = Path(__file__).with_name("showcase.ndjson")
EXAMPLES = ("ampersand", "fish", "letter", "star")


@cache
def figures(coloured: bool = False) -> dict[str, list[SafeString]]:
    """Each group's SVG, by its name. The file's strokes have been smoothed already."""
    groups = defaultdict(list)
    for entry in sources.read(SHOWCASE):
        figure = svg.figure(entry.ink, ORDINARY, coloured=coloured, smooth=False)
        groups[entry.target].append(mark_safe(figure))
    return dict(groups)


def examples_with_copies() -> list[list[SafeString]]:
    """For each example, itself and then the machine's nine."""
    return [figures()[name] + figures()[f"{name}_copies"] for name in EXAMPLES]


@cache
def card() -> Card:
    """The first example beside its nine, for the preview of a page with no picture of its own."""
    entries, groups = sources.read(SHOWCASE), (EXAMPLES[0], f"{EXAMPLES[0]}_copies")
    example, nine = ([entry.ink for entry in entries if entry.target == g] for g in groups)
    return Card("", example, nine)
