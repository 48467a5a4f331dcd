"""Scenes as JSON: what the page sends, and what `ask --scene` reads and `ask --out` writes."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from generation import pytorch
from generation.ink import ndjson
from generation.ink.archive import read_file, write_file
from generation.ink.errors import InputError, naming
from generation.scenes import display, shapes
from generation.scenes.scene import Character, Scene, check_attribute, drawn
from generation.scenes.world import ATTRIBUTES, MOST, random_layouts

Word = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=40)]


class CharacterSpec(BaseModel):
    """A character. BPL draws it if there is no drawing, and it gets a free place if it has none."""

    model_config = ConfigDict(extra="forbid")

    shape: Word
    color: Word = Field(validation_alias=AliasChoices("color", "colour"))
    size: Word
    x: int | None = None
    y: int | None = None
    drawing: list[Any] | None = None  # [[xs, ys, ts], ...], as in Quick, Draw!


class Arrangement(BaseModel):
    characters: list[CharacterSpec] = Field(max_length=MOST)


def random_scene(rng: np.random.Generator) -> Scene:
    """A scene like those in training, newly drawn by BPL."""
    return drawn(random_layouts(1, rng), 0, shapes.by_bpl(MOST, rng, plain=True), rng)


def arrange(wanted: Sequence[CharacterSpec], rng: np.random.Generator) -> Scene:
    """The scene, with the characters that have a place first."""
    scene = Scene(())
    for each in sorted(wanted, key=lambda each: each.x is None):
        scene = Scene((*scene.characters, _character(each, scene, rng)))
    return scene


def read_scene(path: Path, rng: np.random.Generator) -> Scene:
    """The scene in a JSON file."""
    content = read_file(path).removeprefix(b"\xef\xbb\xbf")
    with naming(path.name), _naming_fields():
        return arrange(Arrangement.model_validate_json(content).characters, rng)


def from_characters(characters: object, rng: np.random.Generator) -> Scene:
    """The scene, from what such a file has under "characters"."""
    with _naming_fields():
        return arrange(Arrangement.model_validate({"characters": characters}).characters, rng)


@contextmanager
def _naming_fields() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = ".".join(map(str, first["loc"]))
        raise InputError(f"{where or 'This is not a scene'}: {first['msg']}.") from None


def write_scene(path: Path, scene: Scene) -> None:
    """As JSON, as the SVG that people see, or as the PNG that the networks see."""
    match path.suffix.lower():
        case ".json":
            content = json.dumps(to_json(scene)).encode()
        case ".svg":
            content = display.picture(scene).encode()
        case ".png":
            pytorch.require("A scene as .png")
            from generation.scenes.painting import png  # needs torch

            content = png(scene)
        case suffix:
            raise InputError(f"Cannot write {suffix or 'no suffix'}: use .png, .svg or .json.")
    write_file(path, content)


def to_json(scene: Scene) -> dict[str, Any]:
    """What `read_scene` reads."""
    return {
        "characters": [
            {**vars(character), "drawing": ndjson.to_lists(character.drawing)}
            for character in scene.characters
        ]
    }


def _character(wanted: CharacterSpec, scene: Scene, rng: np.random.Generator) -> Character:
    for name in ATTRIBUTES:
        check_attribute(name, getattr(wanted, name))
    if wanted.x is not None and wanted.y is not None:
        place = wanted.x, wanted.y
    elif wanted.x is None and wanted.y is None:
        place = scene.free_place(wanted.size, rng)
    else:
        raise InputError(f"Give the {wanted.color} {wanted.shape} both x and y, or neither.")
    if wanted.drawing is None:
        (drawing,) = shapes.exemplars(wanted.shape, 1, rng, plain=True)
    else:
        drawing = ndjson.from_lists(wanted.drawing)
    return Character(drawing, wanted.shape, wanted.color, wanted.size, *place)
