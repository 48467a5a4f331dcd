"""Sorts the drawings of people whom a model is to imitate."""

from collections import defaultdict
from collections.abc import Iterable

from generation.ink.entry import Entry
from generation.ink.errors import InputError
from generation.ink.framing import centred
from generation.ink.picture import Ink, Picture

INVENTED = "invented"  # the target of new characters, each of which is another thing


def groups(drawn: Iterable[tuple[Entry, object]]) -> list[list[Ink]]:
    """Drawings of one thing together: by target, or else by the key beside each, or else alone."""
    found: dict[object, list[Ink]] = defaultdict(list)
    for entry, key in drawn:
        if isinstance(ink := entry.alone, Picture):
            if not ink.mask.any():
                raise InputError(f"{entry.place}: The image is blank or one solid colour.")
            ink = centred(ink)
        label = None if entry.target == INVENTED else entry.group or key
        found[label or object()].append(ink)
    return list(found.values())
