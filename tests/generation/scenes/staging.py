"""A scene written out, in tidy drawings."""

from tests.support.typed_questions import scene_of

SCENE = scene_of(
    "large red circle 24 24",
    "small red cross 64 44",
    "large blue wedge 104 64",
    "small yellow fork 44 104",
)
