"""Flattens an SVG's visible shapes into lines of points, each with its clips, with svgelements."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
import svgelements as se

from generation.ink.arrays import Floats
from generation.ink.entry import Canvas
from generation.ink.errors import InputError
from generation.ink.formats import path_data, svg_source
from generation.ink.formats.clipping import TOO_INTRICATE, Clip, Region

Colour = tuple[int, int, int]
Clips = tuple[Clip, ...]

CURVE_STEP = 1 / 150  # of the drawing's span, between the points of a curve
PAPER_LIKE = 24  # levels of 255; a colour this near the paper's does not show
MAX_STENCILS = 8  # clip paths and masks that are themselves clipped, one by the next
MAX_CLIP_POINTS = 1_000_000
POINTS_A_SHAPE = 50  # what a shape costs before its first point
REFERENCE = re.compile(r"""url\(\s*["']?#([^"')\s]+)["']?\s*\)""")
MASK_AREA = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}  # SVG's defaults
BY_BOX = "objectBoundingBox"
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
    """One element: each subpath's (n, 2) points, uncut, in the outermost viewBox's units."""

    lines: list[Floats]
    stroke: Colour | None
    fill: Colour | None
    is_rectangle: bool
    is_opaque: bool  # whether its fill is one colour that hides what lies beneath
    attributes: dict[str, Any]
    clips: Clips

    def region(self, reveals: bool = True, rule: str = "fill-rule") -> Region:
        """What it fills."""
        return Region(self.lines, self.attributes.get(rule) == "evenodd", reveals, self.clips)


def flatten(root: Element, canvas: Canvas | None) -> list[Shape]:
    """The shapes in the order drawn."""
    try:
        source = io.BytesIO(svg_source.prepared(root, canvas))
        document = se.SVG.parse(source, reify=False, on_error="raise")
        with np.errstate(all="ignore"):  # what overflows here is refused further on
            return list(_Flattener(document, canvas).shapes(document, se.Matrix()))
    except InputError:
        raise
    except LIBRARY_FAULTS as error:
        raise InputError("It has a path, length or transform that is not valid SVG.") from error


def length(text: str | None) -> float | None:
    """In px, unless it is missing or relative."""
    value = se.Length(text).value(ppi=se.DEFAULT_PPI) if text else None
    return float(value) if isinstance(value, int | float) and 0 < value < math.inf else None


class _Flattener:
    """A `frame` is a further transform, which takes a clip path or a mask to where it is used."""

    def __init__(self, document: Any, canvas: Canvas | None) -> None:
        self.document, self.viewport = document, svg_source.viewport(canvas)
        self.outlines: dict[int, list[Floats]] = {}
        self.stencils: dict[tuple[str, str], Clips] = {}
        self.depth = self.clip_points = 0
        self.step = CURVE_STEP * float(np.ptp(self._points(document), axis=0).max()) or 1

    def shapes(self, element: Any, frame: Any, clips: Clips = ()) -> Iterator[Shape]:
        if self.depth and isinstance(element, se.Text):
            raise InputError("It is clipped or masked by text. Turn the text into paths.")
        if isinstance(element, se.Group | se.Use):
            clips += self._clips(element, frame) if len(element) else ()
            for child in element:
                yield from self.shapes(child, frame, clips)
        elif _is_shown(element) and (outline := self._outline(element)):
            lines = [path_data.flattened(_moved(frame, curves), self.step) for curves in outline]
            self.clip_points += POINTS_A_SHAPE + sum(map(len, lines)) if self.depth else 0
            yield _shape(element, lines, clips + self._clips(element, frame))

    def _clips(self, element: Any, frame: Any) -> Clips:
        """The element's own, without its parents'."""
        own, clips = _own(element), []
        is_inner = isinstance(element, se.SVG) and element is not self.document
        if is_inner and own.get("overflow") not in ("visible", "auto"):
            box = element.x, element.y, element.width, element.height
            clips.append(Clip.rectangle(box, partial(_moved, element.transform * frame)))
        for name, tag in (("clip-path", "clipPath"), ("mask", "mask")):
            if (value := own.get(name, "none").strip()) == "none":
                continue
            if not (reference := REFERENCE.fullmatch(value)):
                raise InputError(f"Its {name} {value[:40]!r} cannot be read. Export it as a PNG.")
            stencil = self.document.objects.get(reference[1])
            if stencil is not None and _own(stencil).get(svg_source.STENCIL) == tag:
                clips += self._applied(stencil, element, frame)
        return tuple(clips)

    def _applied(self, stencil: Any, element: Any, frame: Any) -> Clips:
        """A clip path or a mask, where `element` uses it."""
        own, user = _own(stencil), element.transform * frame
        is_by_box = BY_BOX in (own.get("clipPathUnits"), own.get("maskContentUnits"))
        content = ~self.document.transform * (self._box(element) * user if is_by_box else user)
        if (key := (stencil.id, repr(content))) not in self.stencils:
            self.stencils[key] = self._painted(stencil, content)
        if own[svg_source.STENCIL] != "mask" or not own.keys() & MASK_AREA:
            return self.stencils[key]
        is_by_box = own.get("maskUnits", BY_BOX) == BY_BOX
        sides = zip(MASK_AREA.items(), 2 * ((1, 1) if is_by_box else self.viewport), strict=True)
        area = [svg_source.resolved(own.get(*side), whole) for side, whole in sides]
        place = partial(_moved, self._box(element) * user if is_by_box else user)
        return (*self.stencils[key], Clip.rectangle(area, place))

    def _painted(self, stencil: Any, frame: Any) -> Clips:
        if self.depth >= MAX_STENCILS or self.clip_points > MAX_CLIP_POINTS:
            raise InputError(TOO_INTRICATE)
        self.depth += 1
        found = list(self.shapes(stencil, frame))
        self.depth -= 1
        if _own(stencil)[svg_source.STENCIL] == "clipPath":
            return (Clip([shape.region(rule="clip-rule") for shape in found]),)
        return (Clip([_masking(shape) for shape in found if shape.fill or shape.stroke]),)

    def _box(self, element: Any) -> Any:
        """The transform from a unit square to the element's bounding box, in its own units."""
        points = _moved(~element.transform, self._points(element, self.step))
        (left, top), (width, height) = points.min(axis=0), np.ptp(points, axis=0)
        return se.Matrix(width, 0, 0, height, left, top)

    def _points(self, element: Any, step: float | None = None) -> Floats:
        """Of all its shapes: the control points, or with a `step` points on the curves."""
        parts = element.select() if isinstance(element, se.Group | se.Use) else [element]
        outlines = [curves for part in filter(_is_shown, parts) for curves in self._outline(part)]
        points = [path_data.flattened(c, step) if step else c.reshape(-1, 2) for c in outlines]
        return np.concatenate(points or [np.zeros((1, 2))])

    def _outline(self, element: Any) -> list[Floats]:
        """Each subpath's curves, transformed."""
        if id(element) not in self.outlines:
            data = element.values.get(svg_source.KEPT)
            subpaths = path_data.cubics(element.d(transformed=False) if data is None else data)
            self.outlines[id(element)] = [_moved(element.transform, each) for each in subpaths]
        return self.outlines[id(element)]


def _own(element: Any) -> dict[str, str]:
    """Its attributes and styles, without those inherited."""
    return element.values.get("attributes", {})


def _is_shown(element: Any) -> bool:
    values = element.values or {}
    if values.get("visibility") in ("hidden", "collapse") or values.get("opacity") in ("0", "0.0"):
        return False
    if isinstance(element, se.Image):
        raise InputError("It has an <image>. Give that image, or export the whole as a PNG.")
    return isinstance(element, se.Shape)


def _shape(element: Any, lines: list[Floats], clips: Clips) -> Shape:
    values, fill = element.values, _colour(element.fill)
    is_plain = fill is not None and element.fill.alpha == 255 and "url(" not in values["fill"]
    return Shape(
        lines,
        _colour(element.stroke) if element.stroke_width else None,
        fill,
        isinstance(element, se.Rect),
        is_plain and bool(re.fullmatch(r"1(\.0*)?|100%", values.get("opacity", "1"))),
        values,
        clips,
    )


def _masking(shape: Shape) -> Region:
    """A shape in a mask hides what is under it if it is black."""
    if shape.stroke or not (shape.fill and shape.is_opaque) or "filter" in shape.attributes:
        raise InputError("Its mask has lines, blur or partial opacity. Export it as a PNG.")
    is_by_alpha = shape.attributes.get("mask-type") == "alpha"
    return shape.region(reveals=is_by_alpha or max(shape.fill) > PAPER_LIKE)


def _moved(m: Any, points: Floats) -> Floats:
    return points @ [[m.a, m.b], [m.c, m.d]] + [m.e, m.f]


def _colour(colour: Any) -> Colour | None:
    if colour is None or colour.value is None or not colour.alpha:
        return None
    return colour.red, colour.green, colour.blue
