"""Parses a user's XML, within limits."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from generation.ink.errors import InputError

MAX_BYTES = 8 * 2**20
MAX_ELEMENTS = 20_000
MAX_DEPTH = 64


def parse(content: bytes, root_tag: str) -> Element:
    """The root, with namespaces taken off the names of tags and attributes."""
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES // 2**20} MB for XML.")
    try:
        root = ElementTree.fromstring(content.lstrip())
    except DefusedXmlException as error:
        raise InputError("It declares XML entities, which are refused; save it without.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"This is not well-formed XML ({error}).") from error
    check_size(root)
    for element in root.iter():
        element.tag = _local(element.tag)
        element.attrib = {_local(key): value for key, value in element.attrib.items()}
    if root.tag != root_tag:
        raise InputError(f"Its outermost element should be <{root_tag}>, not <{root.tag[:40]}>.")
    return root


def check_size(root: Element, links: dict[str, Element] | None = None) -> None:
    """Refuse too many elements, or too deep. One with an `href` in `links` counts as a copy."""
    level, count = [root], 0
    for _ in range(MAX_DEPTH):
        below: list[Element] = []
        for element in level:
            linked = links.get(element.get("href", "")) if links else None
            below += [*element] if linked is None else [*element, linked]
            if count + len(below) > MAX_ELEMENTS:
                raise InputError(f"It has more than the limit of {MAX_ELEMENTS:,} elements.")
        if not below:
            return
        level, count = below, count + len(below)
    raise InputError(f"Its elements are nested more than {MAX_DEPTH} deep, or refer to themselves.")


def _local(name: str) -> str:
    return name.rpartition("}")[2]
