"""The targets of a researcher's own words and drawings: their names, and the prompts they need."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable

from django.utils.text import slugify

from generation.ink.labels import spelling
from judging.design import PromptKind

LONGEST_NAME = 60  # characters
MOST_IMAGES = 20  # in one prompt; four rows of an alphabet
PROMPT_FOLDER = "prompts"


def names(labels: Iterable[str]) -> dict[str, str]:
    """For each label, a name that is safe in a path, even where `a` and `A` are the same file."""
    plain = {label: _plain(label) for label in labels}
    counts = Counter(map(spelling, plain.values()))
    return {
        label: name
        if name and counts[spelling(name)] == 1
        else f"{name}-x{zlib.crc32(label.encode()):08x}".lstrip("-")
        for label, name in plain.items()
    }


def prompt_fault(kind: PromptKind, images: int, has_text: bool) -> str:
    """Why a target with this many images cannot have that kind of prompt; empty if it can."""
    if kind == "text" and not has_text:
        return 'A text prompt needs a "word", or a folder named for it.'
    if kind == "image" and images != 1:
        return f"It needs one prompt image, as {PROMPT_FOLDER}/TARGET.png, and has {images}."
    if kind == "photo" and images != 1:
        return f"It needs one photo, as {PROMPT_FOLDER}/TARGET.jpg, and has {images}."
    if kind == "images" and not 1 <= images <= MOST_IMAGES:
        place = f"{PROMPT_FOLDER}/TARGET/"
        return f"It needs 1 to {MOST_IMAGES} prompt images in {place}, and has {images}."
    return ""


def _plain(label: str) -> str:
    is_safe = re.fullmatch(r"\w[\w-]*", label)
    return (label if is_safe else slugify(label, allow_unicode=True))[:LONGEST_NAME]
