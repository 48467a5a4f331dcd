"""Ink in SVG. Lines become strokes, and a file of filled shapes alone becomes a picture."""

import math
import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME, MAX_MAGNITUDE, Drawing
from generation.ink.entry import Canvas, Entry
from generation.ink.errors import InputError
from generation.ink.formats import shapes, xml_tree
from generation.ink.formats.shapes import Colour, Shape
from generation.ink.picture import FULL_INK, Ink, Picture

WHITE = (255, 255, 255)
PAPER_LIKE = 24  # levels of 255; a colour this near the paper's does not show
COVERS = 0.97  # of the canvas; a rectangle so large is the paper, or its border
SIDE, SUPERSAMPLING = 4 * FRAME, 2  # px of a picture's longer side
MAX_FILLS = 2_000
FENCED = re.compile(rb"<svg[\s>].*</svg\s*>", re.DOTALL)


def read(content: bytes) -> Iterator[Entry]:
    """One drawing, or each cell of one of Inkling's own sheets."""
    if not content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):  # a language model's reply
        content = found[0] if (found := FENCED.match(content, content.find(b"<svg"))) else content
    root = xml_tree.parse(content, "svg")
    is_ours = "ink" in root.get("class", "").split()
    cells = root.findall("svg/g[@class='cell']/..") if is_ours else []
    fields = {key[5:]: value for key, value in root.attrib.items() if key.startswith("data-")}
    for cell in cells or [root]:
        if cell is not root:
            cell.attrib = {"fill": "none", "viewBox": cell.get("viewBox", "")}
        canvas = _canvas(cell)
        stretch = _stretch(cell, canvas)
        if is_ours and canvas:  # a word's cell shows only the middle of the frame
            canvas = Canvas(0, 0, FRAME, FRAME)
        ink = _ink(shapes.flatten(cell, canvas), canvas, is_ours)
        if isinstance(ink, Drawing) and canvas and stretch != 1:
            ink = Drawing(tuple(stroke * (1, stretch, 1) for stroke in ink.strokes))
            canvas = canvas._replace(top=canvas.top * stretch, height=canvas.height * stretch)
        yield Entry(ink, canvas if isinstance(ink, Drawing) else None, fields)


def _canvas(root: Element) -> Canvas | None:
    if not (box := root.get("viewBox", "").replace(",", " ").split()):
        width, height = shapes.length(root.get("width")), shapes.length(root.get("height"))
        return Canvas(0, 0, width, height) if width and height else None
    try:
        canvas = Canvas(*map(float, box))
    except (TypeError, ValueError) as error:
        raise InputError("Its viewBox should be four numbers.") from error
    if not (min(canvas[2:]) > 0 and np.abs(canvas).max() < MAX_MAGNITUDE):
        raise InputError("Its viewBox should have a width and a height above zero.")
    return canvas


def _stretch(root: Element, canvas: Canvas | None) -> float:
    """How much taller than its viewBox the drawing is shown."""
    width, height = shapes.length(root.get("width")), shapes.length(root.get("height"))
    if canvas and width and height and root.get("preserveAspectRatio") == "none":
        return height / canvas.height * canvas.width / width
    return 1.0


def _ink(found: list[Shape], canvas: Canvas | None, is_ours: bool) -> Ink:
    found = [shape for shape in found if shape.lines]
    pages = [shape for shape in found[:-1] if _is_page(shape, canvas)]
    paper = next((page.fill for page in reversed(pages) if page.fill), WHITE)
    marks = [shape for shape in found if not any(shape is page for page in pages)]
    shown = [each for each in marks if _shows(each.stroke, paper) or _shows(each.fill, paper)]
    if not (shown := shown or [shape for shape in marks if shape.stroke and not pages]):
        raise InputError(
            "The drawing is empty: it has no lines or shapes. Turn any text into paths."
        )
    if not any(shape.stroke or _is_bare_line(shape) for shape in shown):
        return _filled(marks, canvas, paper, FRAME if is_ours else SIDE)
    shift = 0.5 if is_ours else 0.0  # the frame's pixels are centred on whole numbers
    return Drawing.from_arrays([line for shape in shown for line in _timed(shape, shift)])


def _is_page(shape: Shape, canvas: Canvas | None) -> bool:
    """A rectangle over the whole canvas, or with no canvas a white one that has no outline."""
    points = np.concatenate(shape.lines)
    if not (shape.is_rectangle or (len(points) <= 6 and shape.fill and not shape.stroke)):
        return False
    if not canvas:
        return shape.fill == WHITE and not shape.stroke
    return bool((np.ptp(points, axis=0) >= COVERS * np.array(canvas[2:])).all())


def _shows(colour: Colour | None, paper: Colour) -> bool:
    return colour is not None and int(np.abs(np.subtract(colour, paper)).max()) > PAPER_LIKE


def _is_bare_line(shape: Shape) -> bool:
    """An open path with no paint stated was meant as a line, though a browser fills it."""
    is_open = any(not np.allclose(line[0], line[-1]) for line in shape.lines)
    return is_open and shape.attributes["fill"] == shapes.UNSTATED


def _timed(shape: Shape, shift: float) -> list[Floats]:
    lines = [line - shift for line in shape.lines]
    if "data-times" not in shape.attributes:
        return lines
    try:
        return [np.column_stack([*lines, np.array(shape.attributes["data-times"].split(), float)])]
    except ValueError as error:
        raise InputError("A path's data-times should have one number for each point.") from error


def _filled(marks: Sequence[Shape], canvas: Canvas | None, paper: Colour, side: int) -> Picture:
    """Shapes painted in turn, where one in the paper's colour rubs out."""
    points = np.concatenate([line for shape in marks for line in shape.lines])
    if len(marks) > MAX_FILLS:
        raise InputError(f"It has more than the limit of {MAX_FILLS:,} filled shapes.")
    if not (np.abs(points) < MAX_MAGNITUDE).all():
        raise InputError("The drawing has a value that is NaN, infinite or far too large.")
    margin = np.ptp(points, axis=0).max() / 8 or 1.0
    box = canvas or (*points.min(axis=0) - margin, *np.ptp(points, axis=0) + 2 * margin)
    scale = side / max(box[2:])
    size = [max(1, round(length * scale)) * SUPERSAMPLING for length in box[2:]]
    page = Image.new("L", (size[0], size[1]))
    for shape in marks:
        if shape.fill:
            lines = [(line - box[:2]) * scale * SUPERSAMPLING - 0.5 for line in shape.lines]
            is_even_odd = shape.attributes.get("fill-rule") == "evenodd"
            inside = _inside(lines, page.size, is_even_odd)
            page.paste(FULL_INK * _shows(shape.fill, paper), mask=inside)
    return Picture(np.asarray(page.reduce(SUPERSAMPLING)))


def _inside(lines: Sequence[Floats], size: tuple[int, int], is_even_odd: bool) -> Image.Image:
    """The pixels that a shape fills, from how often its outlines wind round each."""
    width, height = size
    crossings = np.zeros((height, width + 1), np.int32)
    for line in lines:
        for (x0, y0), (x1, y1) in zip(line.tolist(), np.roll(line, -1, 0).tolist(), strict=True):
            rows = np.arange(max(0, math.ceil(min(y0, y1))), min(height, math.ceil(max(y0, y1))))
            if len(rows):
                columns = np.ceil(x0 + (rows - y0) * (x1 - x0) / (y1 - y0)).clip(0, width)
                crossings[rows, columns.astype(int)] += 1 if y1 > y0 else -1
    winding = crossings.cumsum(axis=1)[:, :width]
    return Image.fromarray((winding % 2 if is_even_odd else winding) != 0)
