"""Ink in SVG. Lines become strokes, and a file of filled shapes alone becomes a picture."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from generation.ink.arrays import Floats, Mask
from generation.ink.drawing import FRAME, MAX_MAGNITUDE, Drawing
from generation.ink.entry import Canvas, Entry
from generation.ink.errors import InputError
from generation.ink.formats import clipping, shapes, xml_tree
from generation.ink.formats.clipping import Clip, Cutter, Region
from generation.ink.formats.shapes import PAPER_LIKE, Clips, Colour, Shape
from generation.ink.formats.svg_source import UNSTATED
from generation.ink.picture import FULL_INK, Ink, Picture

WHITE = (255, 255, 255)
COVERS = 0.97  # of the canvas; a rectangle so large is the paper, or its border
SPREAD = (np.argwhere(np.ones((10, 10))) + 0.5) / 10  # points over a unit square
ON_EDGE = shapes.CURVE_STEP / 4  # of the span; two flattenings of one curve lie closer than this
SIDE, SUPERSAMPLING = 4 * FRAME, 2  # px of a picture's longer side
MAX_FILLS = 2_000
PIXELS_A_COMPARISON = 50  # in the time that each takes
EMPTY = "The drawing is empty: it has no lines or shapes. Turn any text into paths."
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
    if not found:
        raise InputError(EMPTY)
    points = np.concatenate([line for shape in found for line in shape.lines])
    if not (np.abs(points) < MAX_MAGNITUDE).all():
        raise InputError("The drawing has a value that is NaN, infinite or far too large.")
    span = min(np.ptp(points, axis=0).max(), max(canvas[2:]) if canvas else math.inf)
    cutter = Cutter(ON_EDGE * span)
    pages = [shape for shape in found[:-1] if _is_page(shape, canvas, cutter)]
    paper = next((page.fill for page in reversed(pages) if page.fill), WHITE)
    marks = [shape for shape in found if not any(shape is page for page in pages)]
    inked = [_shows(each.stroke, paper) or _shows(each.fill, paper) for each in marks]
    if not any(inked := inked if any(inked) else [bool(m.stroke) and not pages for m in marks]):
        raise InputError(EMPTY)
    window = (Clip.rectangle(canvas),) if canvas and not is_ours else ()
    shown = list(compress(zip(marks, _clips(marks, paper, window), strict=True), inked))
    lines = [cutter.lines(_timed(each), clips) if _is_line(each) else [] for each, clips in shown]
    if not any(lines):
        return _filled(marks, canvas, paper, FRAME if is_ours else SIDE, cutter)
    for pieces, (shape, clips) in zip(lines, shown, strict=True):
        pieces += [] if _is_line(shape) else cutter.rim(shape.region(), clips)
    drawing = Drawing.from_arrays(line for pieces in lines for line in pieces)
    return drawing.moved(shift=(-0.5, -0.5)) if is_ours else drawing  # to pixels' centres


def _is_page(shape: Shape, canvas: Canvas | None, cutter: Cutter) -> bool:
    """A rectangle over the whole canvas, or with no canvas a white one that has no outline."""
    points = np.concatenate(shape.lines)
    if not (shape.is_rectangle or (len(points) <= 6 and shape.fill and not shape.stroke)):
        return False
    if not canvas:
        return shape.fill == WHITE and not shape.stroke
    if (np.ptp(points, axis=0) < COVERS * np.array(canvas[2:])).any():
        return False
    return cutter.shows(SPREAD * canvas[2:] + canvas[:2], shape.clips).mean() >= COVERS


def _clips(marks: Sequence[Shape], paper: Colour, window: Clips) -> Iterator[Clips]:
    """What hides each mark: its own clips, the window, and paper-coloured fills on top of it."""
    points = [np.concatenate(shape.lines) for shape in marks]
    low, high = (np.array([end(each, axis=0) for each in points]) for end in (np.min, np.max))
    covers = np.flatnonzero([_is_cover(shape, paper) for shape in marks])
    regions = {number: marks[number].region(reveals=False) for number in covers.tolist()}
    for number, shape in enumerate(marks):
        later = covers[covers > number]
        over = later[((low[later] < high[number]) & (high[later] > low[number])).all(axis=1)]
        yield (*shape.clips, *window, *([Clip([regions[n] for n in over], True)] * bool(over.size)))


def _is_cover(shape: Shape, paper: Colour) -> bool:
    is_stated = shape.attributes["fill"] != UNSTATED
    return shape.is_opaque and is_stated and not _shows(shape.fill, paper)


def _shows(colour: Colour | None, paper: Colour) -> bool:
    return colour is not None and int(np.abs(np.subtract(colour, paper)).max()) > PAPER_LIKE


def _is_line(shape: Shape) -> bool:
    """An open path with no paint stated was meant as a line too, though a browser fills it."""
    if shape.stroke or shape.attributes["fill"] != UNSTATED:
        return bool(shape.stroke)
    return any(not np.allclose(line[0], line[-1]) for line in shape.lines)


def _timed(shape: Shape) -> list[Floats]:
    if (times := shape.attributes.get("data-times")) is None:
        return shape.lines
    try:
        return [np.column_stack([*shape.lines, np.array(times.split(), float)])]
    except ValueError as error:
        raise InputError("A path's data-times should have one number for each point.") from error


def _filled(
    marks: Sequence[Shape], canvas: Canvas | None, paper: Colour, side: int, cutter: Cutter
) -> Picture:
    """Shapes painted in turn, where one in the paper's colour rubs out."""
    if len(marks) > MAX_FILLS:
        raise InputError(f"It has more than the limit of {MAX_FILLS:,} filled shapes.")
    points = np.concatenate([line for shape in marks for line in shape.lines])
    margin = np.ptp(points, axis=0).max() / 8 or 1.0
    box = canvas or (*points.min(axis=0) - margin, *np.ptp(points, axis=0) + 2 * margin)
    scale = side / max(box[2:])
    width, height = (max(1, round(length * scale)) * SUPERSAMPLING for length in box[2:])

    @lru_cache(16)  # many shapes may share a clip
    def pixels(region: Region) -> Mask:
        lines = [(line - box[:2]) * scale * SUPERSAMPLING - 0.5 for line in region.outlines]
        return _inside(lines, (width, height), region.is_even_odd)

    def clip_pixels(region: Region) -> Mask:
        cutter.spend(width * height // PIXELS_A_COMPARISON)
        return pixels(region)

    page = np.zeros((height, width), np.uint8)
    for shape in (shape for shape in marks if shape.fill):
        inside = pixels(shape.region()) & clipping.shown(shape.clips, clip_pixels)
        page[inside] = FULL_INK * _shows(shape.fill, paper)
    if not page.any():
        raise InputError("The drawing is empty: all of it is clipped, covered or off its page.")
    return Picture(np.asarray(Image.fromarray(page).reduce(SUPERSAMPLING)))


def _inside(lines: Sequence[Floats], size: tuple[int, int], is_even_odd: bool) -> Mask:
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
    return (winding % 2 if is_even_odd else winding) != 0
