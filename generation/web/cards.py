"""What stands for a thing in a list, and in the preview of a link to it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpResponse
from PIL import Image, ImageDraw, ImageOps

from generation.ink import sheets, svg
from generation.ink.look import Look
from generation.ink.picture import Ink
from generation.scenes import display
from generation.scenes.scene import Scene

SIZE = 1200, 630  # px, the shape in which most apps show a preview
PANEL, GAP, RADIUS = 530, 44, 24  # px
PAPER, CARD, LINE, INK, MACHINE = "#f6f1e6", "#fffdf8", "#ddd3c0", "#211d29", "#27509b"  # site.css
MOST_IN_PICTURE, MOST_IN_THUMBNAIL = 9, 4  # inks on a side


@dataclass(frozen=True)
class Card:
    """A title, and a person's ink beside the machine's or more of their own; or else a scene."""

    title: str = ""
    person: Sequence[Ink] = ()
    machine: Sequence[Ink] = ()
    scene: Scene | None = None
    more: Sequence[Ink] = ()

    @property
    def sides(self) -> dict[str, Sequence[Ink]]:
        sides = {"person": self.person, "more": self.more, "machine": self.machine}
        return {side: inks for side, inks in sides.items() if inks}

    def thumbnails(self) -> dict[str, str]:
        """SVG for each side that has any."""
        if self.scene:
            return {"person": display.picture(self.scene)}
        return {side: svg.sheet(inks[:MOST_IN_THUMBNAIL]) for side, inks in self.sides.items()}

    def png(self) -> HttpResponse:
        panels = [
            _panel(inks[:MOST_IN_PICTURE], MACHINE if side == "machine" else INK)
            for side, inks in self.sides.items()
        ]
        if self.scene:
            panels.append(display.image(self.scene, PANEL))
        buffer = io.BytesIO()
        _side_by_side(panels).save(buffer, "PNG")
        return HttpResponse(buffer.getvalue(), "image/png")


def _panel(inks: Sequence[Ink], colour: str) -> Image.Image:
    look = Look.of_sheet(inks)
    rows, columns = look.grid(len(inks))
    cell = PANEL // (columns if look.is_wide else max(rows, columns))
    grey = Image.open(io.BytesIO(sheets.png(inks, look=look, cell=cell))).convert("L")
    return ImageOps.pad(ImageOps.colorize(grey, colour, CARD), (PANEL, PANEL), color=CARD)


def _side_by_side(panels: Sequence[Image.Image]) -> Image.Image:
    picture, box = Image.new("RGB", SIZE, PAPER), (0, 0, PANEL - 1, PANEL - 1)
    ImageDraw.Draw(rounded := Image.new("L", (PANEL, PANEL))).rounded_rectangle(box, RADIUS, 255)
    left, top = (SIZE[0] + GAP - len(panels) * (PANEL + GAP)) // 2, (SIZE[1] - PANEL) // 2
    for number, panel in enumerate(panels):
        ImageDraw.Draw(panel).rounded_rectangle(box, RADIUS, outline=LINE, width=3)
        picture.paste(panel, (left + number * (PANEL + GAP), top), rounded)
    return picture
