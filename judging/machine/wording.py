"""Says in plain words what each of the machine judge's measures has found."""

import re
from typing import Literal, NamedTuple

Aspect = Literal["level", "spread", "straying", "extremity", "structure", "change", "drift"]


class Measure(NamedTuple):
    """A statistic, and what is taken of it over a side's drawings."""

    aspect: Aspect
    statistic: str


# For each statistic: what drawings with more|less of it do, and what it is a measure of.
WORDS = {
    "shift to the right": ("carry their ink further {right|left}", "where their ink lies"),
    "shift downwards": ("carry their ink {lower|higher}", "how high their ink lies"),
    "distance from the middle": ("are {less|more} evenly balanced", "how balanced they are"),
    "size": ("are {larger|smaller}", "size"),
    "width": ("are {wider|narrower}", "width"),
    "height": ("are {taller|shorter}", "height"),
    "width for its height": ("are {wider|narrower} for their height", "their proportions"),
    "slant": ("lean further to the {right|left}", "slant"),
    "weight to one side": ("are heavier on the {left|right}", "which side is heavier"),
    "weight to the top or bottom": ("are heavier at the {top|bottom}", "how top-heavy they are"),
    "ink at the frame's edge": ("reach the frame's edge {more|less} often", "how far they reach"),
    "lopsidedness from left to right": (
        "are {less|more} symmetric from left to right",
        "left-right symmetry",
    ),
    "lopsidedness from top to bottom": (
        "are {less|more} symmetric from top to bottom",
        "top-bottom symmetry",
    ),
    "length of line": ("use {more|less} ink", "how much ink they use"),
    "density of line": ("use {more|less} ink for their size", "how densely they are inked"),
    "wobble": ("have {shakier|smoother} lines", "how shaky their lines are"),
    "sharp corners": ("have {more|fewer} sharp corners", "how many sharp corners they have"),
    "bending": ("have {more|less} curved lines", "how curved their lines are"),
    "straight line": ("have {more|fewer} straight lines", "how straight their lines are"),
    "straight lines": ("have {straighter|more curved} lines", "how straight their lines are"),
    "dead straight line": (
        "have {more|fewer} ruler-straight lines",
        "how many ruler-straight lines they have",
    ),
    "crowded line": ("have {more|less} crowded lines", "how crowded their lines are"),
    "wavering": ("have {more|less} wavy lines", "how wavy their lines are"),
    "line along the axes": (
        "have {more|fewer} level and upright lines",
        "how many lines are level or upright",
    ),
    "line exactly along the axes": (
        "have {more|fewer} exactly level or upright lines",
        "how many lines are exactly level or upright",
    ),
    "straight line along the axes": (
        "keep their straight lines level or upright {more|less} often",
        "the angles of their straight lines",
    ),
    "horizontal line": (
        "have more {horizontal|vertical} lines",
        "their mix of horizontal and vertical lines",
    ),
    "rising diagonal line": (
        "have more lines that slope {up|down} to the right",
        "which way their diagonals slope",
    ),
    "tilt": ("are turned further {clockwise|anticlockwise}", "how far they are turned"),
    "parallel or square line": (
        "have {more|fewer} parallel lines and right angles",
        "how parallel their lines are",
    ),
    "loose ends": ("have {more|fewer} loose ends", "how many loose ends they have"),
    "junctions": ("have {more|fewer} places where lines meet", "how often their lines meet"),
    "separate pieces": ("have {more|fewer} separate pieces", "how many separate pieces they have"),
    "dots": ("have {more|fewer} dots", "how many dots they have"),
    "loops": ("have {more|fewer} closed loops", "how many closed loops they have"),
    "tight loops": ("have {more|fewer} tiny loops", "how many tiny loops they have"),
    "overshoots": ("overshoot a join {more|less} often", "how often they overshoot a join"),
    "ends that nearly join": ("leave {more|fewer} small gaps", "how many small gaps they leave"),
    "doubled line": ("go over a line twice {more|less} often", "how often they retrace a line"),
    "distance from the prompt's place": (
        "lie {further from|closer to} the prompt's place",
        "how near they lie to the prompt's place",
    ),
    "difference from the prompt's shape": (
        "follow the prompt's shape {less|more} closely",
        "how closely they follow the prompt",
    ),
    "difference from the prompt (stretching aside)": (
        "look {less|more} like a stretched copy of the prompt",
        "how much they look like a stretched copy of the prompt",
    ),
    "difference from the prompt (bending aside)": (
        "look {less|more} like a warped copy of the prompt",
        "how much they look like a warped copy of the prompt",
    ),
    "worst difference from the prompt": (
        "add to the prompt or leave part of it out {more|less} often",
        "how much they add to the prompt or leave out",
    ),
    "stretching of the prompt": ("stretch the prompt {more|less}", "how they stretch the prompt"),
    "difference from its neighbours": (
        "look {less|more} like one another",
        "how much each resembles the rest",
    ),
    "difference from its most similar neighbour": (
        "include near twins {less|more} often",
        "how close each comes to having a twin",
    ),
    "difference from the examples": (
        "look {less|more} like the examples",
        "how much they resemble the examples",
    ),
    "difference from the most similar example": (
        "come close to copying an example {less|more} often",
        "how close they come to copying an example",
    ),
    "closeness to the prompt, against its neighbours": (
        "resemble the prompt, rather than one another, {more|less}",
        "whether they resemble the prompt or one another",
    ),
    "strokes": ("have {more|fewer} strokes", "how many strokes they have"),
    "lifting of the pen": ("lift the pen {more|less} often", "whether they lift the pen"),
    "length of the first stroke": ("have a {longer|shorter} first stroke", "their first stroke"),
    "length of the last stroke": ("have a {longer|shorter} last stroke", "their last stroke"),
    "length of the shortest stroke": (
        "have a very short stroke {less|more} often",
        "their shortest stroke",
    ),
    "starting on the right": ("start further {right|left}", "which side they start on"),
    "starting low down": ("start {lower down|higher up}", "how high they start"),
    "finishing on the right": ("finish further {right|left}", "which side they finish on"),
    "finishing low down": ("finish {lower down|higher up}", "how high they finish"),
    "drawing to the right": (
        "run from left to right {more|less} often",
        "whether strokes run left or right",
    ),
    "drawing downwards": ("run downwards {more|less} often", "whether strokes run up or down"),
    "drawing up or to the left": (
        "have a stroke that runs up or to the left {more|less} often",
        "whether a stroke runs backwards",
    ),
    "moving right between strokes": (
        "are built from left to right {more|less} often",
        "the left-to-right order of their strokes",
    ),
    "moving down between strokes": (
        "are built from the top down {more|less} often",
        "the top-down order of their strokes",
    ),
    "travel between strokes": (
        "move the pen {further|less far} between strokes",
        "how far the pen moves between strokes",
    ),
    "strokes that start on earlier ink": (
        "start a stroke on earlier ink {more|less} often",
        "how often a stroke starts on earlier ink",
    ),
    "strokes that go on where the last ended": (
        "start a stroke where the last one ended {more|less} often",
        "how often a stroke starts where the last one ended",
    ),
    "turning clockwise": ("turn {clockwise|anticlockwise} more often", "which way they turn"),
    "doubling back": ("double back {more|less} often", "how often they double back"),
    "time taken": ("take {more|less} time", "the time that they take"),
    "speed": ("are drawn {faster|more slowly}", "speed"),
    "time with the pen up": (
        "spend {more|less} time with the pen up",
        "the time spent with the pen up",
    ),
    "unevenness of speed": ("are drawn at a {less|more} even speed", "how even their speed is"),
    "bursts of speed": ("have {sharper|gentler} bursts of speed", "their bursts of speed"),
    "pausing": ("pause {more|less}", "how much they pause"),
    "jerkiness": ("are drawn {more|less} jerkily", "how jerky they are"),
    "trembling of speed": ("flicker {more|less} in speed", "how much their speed flickers"),
    "slowing at bends": ("slow down {more|less} at bends", "how much they slow down at bends"),
    "difference in speed between strokes": (
        "change speed {more|less} from stroke to stroke",
        "how their speed changes from stroke to stroke",
    ),
    "lingering at a stroke's start": (
        "start each stroke {more slowly|faster}",
        "how fast their strokes start",
    ),
    "lingering in a stroke's first half": (
        "{speed up|slow down} more along a stroke",
        "how their speed changes along a stroke",
    ),
    "lingering at a stroke's end": (
        "end each stroke {more slowly|faster}",
        "how fast their strokes end",
    ),
}
ASPECTS = {
    "spread": "are {less|more} alike in <topic>",
    "straying": "{stray further from|stay closer to} the prompt in <topic>",
    "extremity": "are unusual {more|less} often in <topic>",
    "change": "{stray further from|stay closer to} the prompt in <topic>",
    "drift": "all distort the prompt in the same way {more|less} often",
}


def clause(measure: Measure, more: bool) -> str:
    """What a side's drawings do, such as "have fewer closed loops"."""
    level, topic = WORDS.get(measure.statistic, ("", ""))
    words = ASPECTS.get(measure.aspect, level).replace("<topic>", topic)
    return re.sub(r"\{(.*)\|(.*)\}", r"\1" if more else r"\2", words)
