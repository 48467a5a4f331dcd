"""Scenes as people see them."""

from functools import cache

from generation.ink import svg
from generation.ink.drawing import FRAME, Drawing
from generation.ink.look import LINE_WIDTH, ORDINARY
from generation.scenes.scene import PALETTE, PEN_WIDTH, Character, Scene, span_of
from generation.scenes.shapes import LETTERS, prototypes
from generation.scenes.world import SHAPES, SIDE

# px; the square in which a figure's line comes out a little finer than the networks' pen
BOX = FRAME * 0.85 * PEN_WIDTH / LINE_WIDTH
KEY_HEIGHT = 38  # px


def picture(scene: Scene) -> str:
    """SVG on white paper, whatever the page's colours, with a `<g class="character">` for each."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="scene" viewBox="0 0 {SIDE} {SIDE}" '
        f'role="img" aria-label="{describe(scene)}"><rect width="{SIDE}" height="{SIDE}" '
        f'fill="white"/>{"".join(map(_character, scene.characters))}</svg>'
    )


@cache
def key() -> str:
    """SVG of the five shapes and the two sizes. At a `picture`'s width, it is at the same scale."""
    samples = [(shape, shape, "small", 10 + 18.5 * n) for n, shape in enumerate(SHAPES)]
    samples.append(("large", SHAPES[0], "large", SIDE - 16))
    marks = "".join(
        _figure(prototypes(shape)[0], size, "currentColor", x, KEY_HEIGHT - 8 - span_of(size) / 2)
        + f'<text x="{x}" y="{KEY_HEIGHT - 1.5}">{label}</text>'
        for label, shape, size, x in samples
    )
    names = ", ".join(f"{shape} ({letter})" for shape, letter in LETTERS.items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="key" viewBox="0 0 {SIDE} {KEY_HEIGHT}" '
        f'role="img" aria-label="The shapes are {names}. A large one is almost twice as wide as '
        f'a small one."><text x="47" y="9">These five are small</text>{marks}</svg>'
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


def _character(each: Character) -> str:
    return _figure(
        each.drawing, each.size, f"rgb{PALETTE[each.color]}", each.x, each.y, "character"
    )


def _figure(
    drawing: Drawing, size: str, color: str, x: float, y: float, role: str = "sample"
) -> str:
    figure = svg.figure(drawing.fitted(span_of(size) * FRAME / BOX), ORDINARY)
    return (
        f'<g class="{role}" color="{color}" transform="translate({x} {y})">'
        f'<g transform="translate({-BOX / 2:.2f} {-BOX / 2:.2f}) scale({BOX / SIDE:.4f})">'
        f"{figure}</g></g>"
    )
