"""What the built-in games' drawings share."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

INK, PAPER, WHITE = "#222", "#f6f4ee", "#fff"


def canvas(font_size: int) -> Element:
    """An empty picture with its background. The caller sets `viewBox` once it knows the height."""
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg")
    svg.attrib |= {"font-family": "sans-serif", "font-size": str(font_size), "fill": INK}
    add(svg, "rect", width="100%", height="100%", fill=PAPER)
    return svg


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """Append an element. An underscore in an attribute's name stands for a hyphen."""
    element = SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    element.text = text
    return element


def add_path(parent: Element, outlines: Iterable[str], **attributes: object) -> None:
    """Append one <path> for all the outlines, unless there are none."""
    if outline := "".join(outlines):
        add(parent, "path", d=outline, **attributes)


def box(x: int, y: int, width: int, height: int) -> str:
    """The outline of a rectangle centred on (x, y)."""
    return f"M{x - width // 2} {y - height // 2}h{width}v{height}h-{width}z"


def diamond(x: int, y: int, radius: int) -> str:
    """The outline of a diamond centred on (x, y)."""
    return f"M{x} {y - radius}l{radius} {radius}-{radius} {radius}-{radius}-{radius}z"
