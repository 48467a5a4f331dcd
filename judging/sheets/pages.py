"""Lays numbered trials out on pages, in the proportions of A4."""

import io
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from PIL import Image, ImageDraw, ImageFont

from generation.ink import sheets
from generation.ink.look import Look
from generation.ink.picture import Ink
from judging.blinding.blinding import look_of

DPI = 150
WIDTH, HEIGHT, MARGIN, GAP = 1240, 1754, 40, 36  # px
HEADER, LABEL = 50, 44  # px of height for a line of text
SIDE = 456  # px, the widest grid
CELL, PROMPT = 190, 180  # px, the largest drawing on a side, and a lone prompt
WORD_CELL = 300  # px
ALPHABET_COLUMNS = 10
TEXT_COLUMNS, TEXT_LINES = 14, 6
BLACK, GREY, WHITE = 0, 150, 255
SIDES = ("A", "B")
QUESTION = "In each trial, people drew one side and a machine the other. Which is the machine's?"


def panel(
    number: int, prompt: Sequence[Ink], sides: Sequence[Sequence[Ink]], text: str = ""
) -> Image.Image:
    """One trial: its number, then sides A and B, with a character or text beside, or an alphabet
    above."""
    width = WIDTH - 2 * MARGIN
    look = look_of(*sides)
    cell = min(SIDE // look.grid(len(sides[0]))[1], WORD_CELL if look.is_wide else CELL)
    grids = [_grid(side, cell, look=look) for side in sides]
    above = _grid(prompt, width // ALPHABET_COLUMNS, ALPHABET_COLUMNS) if prompt[1:] else None
    top = LABEL + (above.height + LABEL if above else 0)
    image = Image.new("L", (width, top + max(grids[0].height, PROMPT + LABEL) + GAP // 2), WHITE)
    ImageDraw.Draw(image).line([(0, 0), (width, 0)], BLACK, 3)
    _write(image, (0, 6), f"Trial {number}")
    if above:
        image.paste(above, (0, LABEL))
    elif prompt:
        image.paste(_grid(prompt, PROMPT), (0, top))
        _write(image, (0, top + PROMPT + 4), "Prompt", 24)
    elif text:
        lines = textwrap.wrap(text, TEXT_COLUMNS, max_lines=TEXT_LINES, placeholder="...")
        _write(image, (0, top), "\n".join(["Prompt:", *lines]), 24)
    for index, (name, grid) in enumerate(zip(SIDES, grids, strict=True)):
        left = PROMPT + GAP + index * (grid.width + GAP - 4)
        _write(image, (left + grid.width // 2 - 10, top - LABEL + 6), name)
        image.paste(grid, (left, top))
    return image


def pages(panels: Iterable[Image.Image]) -> Iterator[Image.Image]:
    """As many trials to a page as fit, under the question."""
    page, top = None, HEIGHT
    for each in panels:
        if page is None or top + each.height > HEIGHT - MARGIN:
            if page:
                yield page
            page, top = Image.new("L", (WIDTH, HEIGHT), WHITE), MARGIN + HEADER
            _write(page, (MARGIN, MARGIN), QUESTION, 26)
        page.paste(each, (MARGIN, top))
        top += each.height
    if page:
        yield page


def _grid(
    inks: Sequence[Ink], cell: int, columns: int | None = None, look: Look | None = None
) -> Image.Image:
    png = sheets.png(
        inks, columns and min(columns, len(inks)), look=look or look_of(inks), cell=cell
    )
    image = Image.open(io.BytesIO(png)).convert("L")
    ImageDraw.Draw(image).rectangle((0, 0, image.width - 1, image.height - 1), None, GREY, 2)
    return image


def _write(image: Image.Image, place: tuple[int, int], text: str, size: int = 32) -> None:
    ImageDraw.Draw(image).text(place, text, BLACK, ImageFont.load_default(size))
