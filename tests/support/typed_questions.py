"""Files of typed questions: a `scene:` line, and then `question | answer` lines about it."""

import re
from collections import Counter
from pathlib import Path

from generation.scenes.language.truth import RefusalError, truth
from generation.scenes.scene import Character, Scene
from generation.scenes.shapes import prototypes

FOLDER = Path(__file__).parent / "questions"
REFUSED = "refused"
FILLERS = {"the", "a", "and", "to", "of", "tie"}


def scene_of(*descriptions):
    """Each description is like "small red circle 20 60"."""
    rows = map(str.split, descriptions)
    return Scene(
        tuple(
            Character(prototypes(shape)[0], shape, color, size, int(x), int(y))
            for size, color, shape, x, y in rows
        )
    )


def read(path):
    """Each question, with its scene and its answer."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("scene:"):
            scene = scene_of(*line.removeprefix("scene:").split(","))
        elif line.strip() and not line.startswith("#"):
            yield scene, *map(str.strip, line.rsplit("|", 1))


def outcome(scene, question):
    """The answer or REFUSED, and how the question was read or why it was refused."""
    try:
        found = truth(question, scene)
    except RefusalError as refusal:
        return REFUSED, str(refusal)
    return found.answer, found.reading


def agrees(answer, label):
    """A label may name characters briefly: "circle" for "the large red circle"."""
    said, wanted = (Counter(re.findall(r"\w+", text.casefold())) for text in (answer, label))
    missing, extra = set(wanted - said) - FILLERS, set(said - wanted) - FILLERS
    adjectives = {"small", "large", "red", "green", "blue", "yellow", "black"}
    return not missing and extra <= (adjectives if answer.startswith("the ") else set())
