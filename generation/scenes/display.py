"""Scenes as people see them."""

from functools import cache

from PIL import Image

from generation.ink import svg
from generation.ink.drawing import CENTRE, FRAME, Drawing
from generation.ink.look import LINE_WIDTH, ORDINARY
from generation.ink.raster import film
from generation.scenes.scene import PALETTE, PEN_WIDTH, Character, Scene, span_of
from generation.scenes.shapes import LETTERS, prototypes
from generation.scenes.world import SHAPES, SIDE

# px; the square in which a figure's line comes out a little finer than the networks' pen
BOX = FRAME * 0.85 * PEN_WIDTH / LINE_WIDTH
KEY_HEIGHT = 39  # px


def picture(scene: Scene) -> str:
    """SVG on white paper, whatever the page's colours, with a `<g class="character">` for each."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="scene" viewBox="0 0 {SIDE} {SIDE}" '
        f'role="img" aria-label="{describe(scene)}"><rect width="{SIDE}" height="{SIDE}" '
        f'fill="white"/>{"".join(map(_character, scene.characters))}</svg>'
    )


def image(scene: Scene, side: int) -> Image.Image:
    """The same picture in pixels, `side` across."""
    paper, scale = Image.new("RGB", (side, side), "white"), side / SIDE
    for each in scene.characters:
        drawing, pen = ORDINARY.inked(_in_frame(each))
        ink = Image.fromarray(film(drawing, round(BOX * scale), pen).pixels)
        left, top = (round((middle - BOX / 2) * scale) for middle in (each.x, each.y))
        paper.paste(PALETTE[each.color], (left, top), ink)
    return paper


@cache
def key() -> str:
    """SVG of the five shapes and the two sizes. At a `picture`'s width, it is at the same scale."""
    marks = "".join(_sample(shape, shape, "small", 9 + 19.5 * n) for n, shape in enumerate(SHAPES))
    marks += _sample("large", SHAPES[0], "large", SIDE - 15)
    names = ", ".join(f"{shape} ({letter})" for shape, letter in LETTERS.items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="key" viewBox="0 0 {SIDE} {KEY_HEIGHT}" '
        f'role="img" aria-label="The shapes are {names}. A large one is almost twice as wide as '
        f'a small one."><text x="48" y="10">these five are small</text>{marks}</svg>'
    )


def describe(scene: Scene) -> str:
    """All that a question can ask about, in words."""
    if not scene.characters:
        return "An empty scene."
    across = sorted(scene.characters, key=lambda character: character.x)
    down = sorted(scene.characters, key=lambda character: character.y)
    numbered = ", ".join(f"{number} {character}" for number, character in enumerate(across, 1))
    order = ", ".join(str(across.index(character) + 1) for character in down)
    return f"From left to right: {numbered}. From top to bottom: {order}."


def _sample(label: str, shape: str, size: str, x: float) -> str:
    """The shape's tidiest form, standing on its label."""
    span, lines = span_of(size), []
    for stroke in prototypes(shape)[0].fitted(span).strokes:
        points = stroke[:, :2] - CENTRE + (x, KEY_HEIGHT - 9 - span / 2)
        lines.append(f'<polyline points="{" ".join(f"{n:.1f}" for n in points.flat)}"/>')
    return f'{"".join(lines)}<text x="{x}" y="{KEY_HEIGHT - 2}">{label}</text>'


def _in_frame(character: Character) -> Drawing:
    return character.drawing.fitted(span_of(character.size) * FRAME / BOX)


def _character(character: Character) -> str:
    figure = svg.figure(_in_frame(character), ORDINARY)
    return (
        f'<g class="character" color="rgb{PALETTE[character.color]}" '
        f'transform="translate({character.x} {character.y})">'
        f'<g transform="translate({-BOX / 2:.2f} {-BOX / 2:.2f}) scale({BOX / SIDE:.4f})">'
        f"{figure}</g></g>"
    )
