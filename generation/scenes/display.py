"""Scenes as people see them."""

from generation.ink import svg
from generation.ink.drawing import FRAME
from generation.ink.look import LINE_WIDTH, ORDINARY
from generation.scenes.scene import PALETTE, PEN_WIDTH, Character, Scene, span_of
from generation.scenes.world import SIDE

# px; the square in which a figure's line comes out a little finer than the networks' pen
BOX = FRAME * 0.85 * PEN_WIDTH / LINE_WIDTH


def picture(scene: Scene) -> str:
    """SVG on white paper, whatever the page's colours, with a `<g class="character">` for each."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="scene" viewBox="0 0 {SIDE} {SIDE}" '
        f'role="img" aria-label="{describe(scene)}"><rect width="{SIDE}" height="{SIDE}" '
        f'fill="white"/>{"".join(map(_character, scene.characters))}</svg>'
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


def _character(character: Character) -> str:
    figure = svg.figure(character.drawing.fitted(span_of(character.size) * FRAME / BOX), ORDINARY)
    return (
        f'<g class="character" color="rgb{PALETTE[character.color]}" '
        f'transform="translate({character.x} {character.y})">'
        f'<g transform="translate({-BOX / 2:.2f} {-BOX / 2:.2f}) scale({BOX / SIDE:.4f})">'
        f"{figure}</g></g>"
    )
