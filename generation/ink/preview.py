"""Ink as a notebook shows it: an SVG of a set size, on its own paper, whatever the theme."""

from collections.abc import Sequence

from generation.ink import svg
from generation.ink.drawing import FRAME, Drawing
from generation.ink.look import Look
from generation.ink.picture import Ink

COLUMNS, MOST_SHOWN = 9, 45
WIDE_COLUMNS, WIDE_ZOOM = 3, 3  # for words


def sheet(inks: Sequence[Ink | None], coloured: bool = False) -> str:
    """Rows of nine. Strokes from another canvas are fitted to their cells."""
    cells = [ink.in_frame() if isinstance(ink, Drawing) else ink for ink in inks]
    look = Look.of_sheet(cells)
    most, zoom = (WIDE_COLUMNS, WIDE_ZOOM) if look.is_wide else (COLUMNS, 1)
    rows, columns = look.grid(len(cells), min(len(cells), most))
    size = f'width="{columns * FRAME * zoom}" height="{rows * look.height * zoom}"'
    text = svg.sheet(cells, columns, look=look, coloured=coloured, paper="white")
    return text.replace("<svg ", f'<svg {size} color="black" ', 1)
