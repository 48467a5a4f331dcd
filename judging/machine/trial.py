"""One comparison of people's drawings with a machine's, before it is blinded."""

from collections.abc import Sequence
from typing import NamedTuple

from generation.ink.picture import Ink


class Trial(NamedTuple):
    """The prompt is a character, an alphabet or empty; people may have had a `text` instead."""

    prompt: Sequence[Ink]
    people: Sequence[Ink]
    machine: Sequence[Ink]
    name: str = ""
    cluster: str = ""  # shared by trials that may have the same drawers
    text: str = ""
