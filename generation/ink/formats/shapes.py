"""Flattens an SVG's visible shapes into lines of points, with svgelements."""

import io
import math
from copy import deepcopy
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, tostring

import numpy as np
import svgelements as se

from generation.ink.arrays import Floats
from generation.ink.entry import Canvas
from generation.ink.errors import InputError
from generation.ink.formats import path_data, xml_tree

Colour = tuple[int, int, int]

CURVE_STEP = 1 / 150  # of the drawing's span, between the points of a curve
MAX_PATH_BYTES = 2**20  # of path data, with each <use> counted again
UNDRAWN = ("symbol", "marker", "mask", "metadata", "filter", "foreignObject")
UNSTATED = "#000001"  # stands for the default fill, so that a stated black can be told from it
# svgelements lets these inherit x and y, though SVG does not.
PLACED = ("rect", "use", "svg")
KEPT = "kept-d"  # where path data waits, so that svgelements does not parse it
LIBRARY_FAULTS = (
    ValueError,
    TypeError,
    IndexError,
    AttributeError,
    KeyError,
    ArithmeticError,
    AssertionError,
)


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
        with np.errstate(all="ignore"):  # what overflows here is refused further on
            return _shapes(shown)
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
        elif element.tag == "path":
            element.attrib |= {KEPT: element.get("d", ""), "d": "M0 0h1"}
        elif element.tag == "polyline" and element.get("points", "").strip():
            element.attrib |= {KEPT: f"M{element.get('points')}", "points": "0 0 1 1"}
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


def _shapes(elements: list[Any]) -> list[Shape]:
    outlines = [_outline(element) for element in elements]
    points = [curves.reshape(-1, 2) for outline in outlines for curves in outline]
    step = CURVE_STEP * (float(np.ptp(np.concatenate(points), axis=0).max()) if points else 0) or 1
    return [
        Shape(
            [path_data.flattened(curves, step) for curves in outline],
            _colour(element.stroke) if element.stroke_width else None,
            _colour(element.fill),
            isinstance(element, se.Rect),
            element.values,
        )
        for element, outline in zip(elements, outlines, strict=True)
    ]


def _outline(element: Any) -> list[Floats]:
    """Each subpath's curves, transformed."""
    data = element.values[KEPT] if KEPT in element.values else element.d(transformed=False)
    m = element.transform
    return [curves @ [[m.a, m.b], [m.c, m.d]] + [m.e, m.f] for curves in path_data.cubics(data)]


def _colour(colour: Any) -> Colour | None:
    if colour is None or colour.value is None or not colour.alpha:
        return None
    return colour.red, colour.green, colour.blue
