"""Flattens an SVG's visible shapes into lines of points, with svgelements."""

import io
import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, tostring

import numpy as np
import svgelements as se

from generation.ink.arrays import Floats
from generation.ink.drawing import MAX_POINTS
from generation.ink.entry import Canvas
from generation.ink.errors import InputError
from generation.ink.formats import xml_tree

Colour = tuple[int, int, int]

CURVE_STEP = 1 / 150  # of the drawing's span, between the points of a curve
MAX_PATH_BYTES = 2**20  # of path data, with each <use> counted again
UNDRAWN = ("symbol", "marker", "mask", "metadata", "filter", "foreignObject")
UNSTATED = "#000001"  # stands for the default fill, so that a stated black can be told from it
# svgelements lets these inherit x and y, though SVG does not.
PLACED = ("rect", "use", "svg")
LIBRARY_FAULTS = (ValueError, TypeError, IndexError, AttributeError, KeyError, ArithmeticError)


@dataclass(frozen=True)
class Shape:
    """One element: each subpath's (n, 2) points, in the outermost viewBox's units."""

    lines: list[Floats]
    stroke: Colour | None
    fill: Colour | None
    is_rectangle: bool
    attributes: dict[str, Any]


def flatten(root: Element, canvas: Canvas | None) -> list[Shape]:
    """The shapes in the order drawn."""
    try:
        document = se.SVG.parse(io.BytesIO(_prepared(root, canvas)), reify=False, on_error="raise")
        shown = [each for each in document.elements() if _is_shown(each)]
        outlines = [(each, each.segments(transformed=False)) for each in shown]
        span = _span(outlines)
        return [_shape(element, segments, span) for element, segments in outlines if segments]
    except InputError:
        raise
    except LIBRARY_FAULTS as error:
        raise InputError("It has a path, length or transform that is not valid SVG.") from error


def length(text: str | None) -> float | None:
    """In px, unless it is missing or relative."""
    value = se.Length(text).value(ppi=se.DEFAULT_PPI) if text else None
    return float(value) if isinstance(value, int | float) and 0 < value < math.inf else None


def _prepared(root: Element, canvas: Canvas | None) -> bytes:
    """Without what svgelements would misread, and with the viewBox's own units kept."""
    links = {f"#{each.get('id')}": each for each in root.iter() if each.get("id")}
    xml_tree.check_size(root, links)
    if _path_bytes(root, links) > MAX_PATH_BYTES:
        raise InputError(f"Its paths pass the limit of {MAX_PATH_BYTES // 2**20} MB.")
    for use in root.iter("use"):  # which goes on into the copies that it adds
        if "href" in use.attrib:
            _open_symbol(use, links.get(use.attrib["href"]))
    for element in root.iter():
        if element.tag in UNDRAWN:
            element.tag = "defs"
        elif element.tag == "svg" and element is not root and "viewBox" not in element.attrib:
            element.tag = "use"  # which has nothing but an offset, as this has
        if element.tag in PLACED:
            element.attrib = {"x": "0", "y": "0", **element.attrib}
    root[:0] = list(root.iter("style"))  # a style applies to what comes before it, too
    for name in ("viewBox", "width", "height"):
        root.attrib.pop(name, None)
    root.attrib.setdefault("fill", UNSTATED)
    if canvas:
        width, height = str(canvas.width), str(canvas.height)
        root.attrib |= {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        _restore_viewports(root, root.attrib["viewBox"])
    return tostring(root)


def _restore_viewports(parent: Element, box: str) -> None:
    """svgelements takes percentages of the last viewBox seen, so an empty <svg> follows each."""
    for index, child in reversed(list(enumerate(parent))):
        _restore_viewports(child, child.get("viewBox", box) if child.tag == "svg" else box)
        if child.tag == "svg":
            parent.insert(index + 1, Element("svg", viewBox=box, width="1", height="1"))


def _path_bytes(element: Element, links: dict[str, Element]) -> int:
    linked = links.get(element.get("href", ""))
    below = [*element] if linked is None else [*element, linked]
    own = len(element.get("d", "")) + len(element.get("points", ""))
    return own + sum(_path_bytes(each, links) for each in below)


def _open_symbol(use: Element, linked: Element | None) -> None:
    """A used <symbol> is an <svg> of the size that the <use> gives."""
    if linked is None:
        raise InputError(f"<use> refers to {use.get('href', '')[:40]!r}, which is not in the file.")
    if linked.tag == "symbol":
        size = {name: use.get(name, linked.get(name, "100%")) for name in ("width", "height")}
        copy = deepcopy(linked)
        copy.tag, copy.attrib = "svg", {**linked.attrib, **size, "id": ""}
        use.append(copy)
        del use.attrib["href"]


def _is_shown(element: Any) -> bool:
    values = element.values or {}
    if values.get("visibility") in ("hidden", "collapse") or values.get("opacity") in ("0", "0.0"):
        return False
    if isinstance(element, se.Image):
        raise InputError("It has an <image>. Give that image, or export the whole as a PNG.")
    return isinstance(element, se.Shape)


def _span(outlines: list[tuple[Any, Any]]) -> float:
    ends = [
        _transformed(np.array([(each.end.x, each.end.y) for each in segments]), element.transform)
        for element, segments in outlines
        if segments
    ]
    return float(np.ptp(np.concatenate(ends), axis=0).max()) if ends else 0.0


def _shape(element: Any, segments: Any, span: float) -> Shape:
    zoom = math.sqrt(abs(element.transform.determinant))
    lines = [_transformed(line, element.transform) for line in _subpaths(segments, span, zoom)]
    stroke = _colour(element.stroke) if element.stroke_width else None
    return Shape(lines, stroke, _colour(element.fill), isinstance(element, se.Rect), element.values)


def _subpaths(segments: Any, span: float, zoom: float) -> Iterator[Floats]:
    """A move that leads nowhere draws nothing."""
    points: list[Any] = []
    for segment in segments:
        if isinstance(segment, se.Move):
            if len(points) > 1:
                yield np.array(points, float)
            points = [(segment.end.x, segment.end.y)]
        elif isinstance(segment, se.Linear):
            points.append((segment.end.x, segment.end.y))
        else:
            points += _curve(segment, span, zoom)
        if len(points) > MAX_POINTS:
            raise InputError(f"A path has more than the limit of {MAX_POINTS:,} points.")
    if len(points) > 1:
        yield np.array(points, float)


def _curve(segment: Any, span: float, zoom: float) -> list[list[float]]:
    rough = np.asarray(segment.npoint(np.linspace(0, 1, 5)), float)
    size = float(np.hypot(*np.diff(rough, axis=0).T).sum()) * zoom
    count = max(2, math.ceil(size / (CURVE_STEP * max(span, size / 2)))) if size else 1
    return np.asarray(segment.npoint(np.linspace(0, 1, count + 1)), float)[1:].tolist()


def _transformed(points: Floats, matrix: Any) -> Floats:
    with np.errstate(all="ignore"):  # Drawing refuses what overflows here
        return points @ [[matrix.a, matrix.b], [matrix.c, matrix.d]] + [matrix.e, matrix.f]


def _colour(colour: Any) -> Colour | None:
    if colour is None or colour.value is None or not colour.alpha:
        return None
    return colour.red, colour.green, colour.blue
