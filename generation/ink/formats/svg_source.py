"""Rewrites an SVG into one that svgelements reads as a browser would."""

from copy import deepcopy
from xml.etree.ElementTree import Element, SubElement, tostring

import svgelements as se

from generation.ink.entry import Canvas
from generation.ink.errors import InputError
from generation.ink.formats import xml_tree

MAX_PATH_BYTES = 2**20  # of path data, with each <use> counted again
UNDRAWN = ("symbol", "marker", "metadata", "filter", "foreignObject")
UNSTATED = "#000001"  # stands for the default fill, so that a stated black can be told from it
# svgelements lets these inherit x and y, though SVG does not.
PLACED = ("rect", "use", "svg")
KEPT = "kept-d"  # where path data waits, so that svgelements does not parse it
STENCIL = "stencil"  # marks the group that was a <clipPath> or a <mask>, and says which
DEFAULT_VIEWPORT = (1000.0, 1000.0)  # svgelements' own


def prepared(root: Element, canvas: Canvas | None) -> bytes:
    """Without what svgelements would misread, and with the viewBox's own units kept."""
    links = {f"#{each.get('id')}": each for each in root.iter() if each.get("id")}
    xml_tree.check_size(root, links)
    if _path_bytes(root, links) > MAX_PATH_BYTES:
        raise InputError(f"Its paths pass the limit of {MAX_PATH_BYTES // 2**20} MB.")
    _gather_stencils(root)
    for use in root.iter("use"):  # which goes on into the copies that it adds
        if "href" in use.attrib:
            _open_symbol(use, links.get(use.attrib["href"]))
    for element in root.iter():
        if element.tag in UNDRAWN:
            element.tag = "defs"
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
    _state_viewports(root, *viewport(canvas))
    return tostring(root)


def viewport(canvas: Canvas | None) -> tuple[float, float]:
    """The width and height of which percentages are taken."""
    return (canvas.width, canvas.height) if canvas else DEFAULT_VIEWPORT


def resolved(text: str, whole: float) -> float:
    """A length in px, where 100% is `whole`."""
    return float(se.Length(text).value(ppi=se.DEFAULT_PPI, relative_length=whole))


def _gather_stencils(root: Element) -> None:
    """Clip paths and masks become hidden groups at the end, free of their parents' transforms."""
    hidden = SubElement(root, "defs")
    for parent in list(root.iter()):
        stencils = [child for child in parent if child.tag in ("clipPath", "mask")]
        parent[:] = [child for child in parent if child.tag not in ("clipPath", "mask")]
        for stencil in stencils:
            stencil.attrib = {"fill": "black", "stroke": "none", **stencil.attrib}
            stencil.attrib[STENCIL], stencil.tag = stencil.tag, "g"
            hidden.append(stencil)


def _state_viewports(parent: Element, width: float, height: float) -> None:
    """Give each inner <svg> its size and its viewBox, without which svgelements misplaces it."""
    for index, child in reversed(list(enumerate(parent))):
        if child.tag != "svg":
            _state_viewports(child, width, height)
            continue
        wholes = {"x": width, "y": height, "width": width, "height": height}
        box = {name: resolved(child.get(name, "100%"), whole) for name, whole in wholes.items()}
        child.attrib |= {name: str(value) for name, value in box.items()}
        own = child.attrib.setdefault("viewBox", f"0 0 {box['width']} {box['height']}")
        if min(box["width"], box["height"]) <= 0:
            child.tag = "defs"
        _state_viewports(child, *map(float, own.replace(",", " ").split()[2:]))
        # It takes percentages of the last viewBox seen, so an empty <svg> follows each.
        restored = Element("svg", viewBox=f"0 0 {width} {height}", width="1", height="1")
        parent.insert(index + 1, restored)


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
