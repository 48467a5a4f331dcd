"""The settings of how the hand draws. Its networks and measures keep their own numbers.

Lengths are in units, of which a character spans 56. A spread is a standard deviation at looseness
1. They were set by eye and by the machine judge, on the tuning data that docs/models/hand.md names.
"""

from typing import NamedTuple


class Manner(NamedTuple):
    """How closely some writers follow a target."""

    faithfulness: tuple[float, float]  # the range of each copy's, which is then cut to 1
    loosest: float  # that any copy is
    reach: float  # points along the line that are turned and stretched together
    most_bent: float  # a copy with a stroke further out of shape is held back
    part_spread: float  # of the log of a part's length


# Reading
TOLERANCE = 0.8  # units by which a reader's ideal parts may miss the line
READERS = 0.45  # the spread of the log tolerance, from one reader to the next
PART_COST = 10.0  # squared tolerances, for each further part
ARC_COST = 0.8  # parts, for a bent one over a straight one
SHARPENING = 2.5  # units by which a blunt corner may be restored
SMALL_PART = 30.0  # a smaller stroke is read, and drawn, in proportion to its size
DOT = 4.0  # a smaller stroke keeps its shape

# Copying
TEMPERATURE = 0.95  # of the copyist's noise
# Writers are taken to be careful unless they were measured. An author knows which marks were slips.
CAREFUL = Manner((0.5, 1.2), loosest=0.9, reach=6.0, most_bent=0.15, part_spread=0.35)
AUTHOR = Manner((0.1, 0.8), loosest=1.2, reach=2.0, most_bent=0.17, part_spread=0.45)
STRANGER = Manner((0.2, 1.2), loosest=1.9, reach=2.0, most_bent=0.5, part_spread=0.45)
LEAST_FREEDOM = 0.45  # the share of its moves that a copy keeps, however bent
HABIT = 0.6, 0.1  # the share of variation that one writer always has, and that strangers share

# Keeping
LEAST_STRETCH = 0.7  # that the copyist may give a part; the most is its inverse squared
MOST_LENGTHENING = 0.7  # the log of a part's, either way: from half to double
PART = 4.0  # points along a line whose lengths vary together
END, END_SPREAD = 2.0, 2.0  # points at a stroke's end, which vary by so many more parts' spreads
NEAR, GAP_WEIGHT = 6.0, 0.04  # units within which a gap is kept, and its weight against a step's
SQUARE = 0.14  # radians by which a line may miss an axis, and be meant to follow it
SQUARING = 1.2, 0.0  # the share of that miss which a mouse corrects, across LOOSENESS_RANGE
SLACK = 8.0  # points along the line over which a correction fades

# Posing
POSE_SPREADS = 0.14, 0.16, 0.07, 6.0, 6.0  # log size, log aspect, slant, and x and y in px
ONE_WRITER = 0.72  # of those, for one person's repeats
POSE_HABIT = 1.1, 0.35  # spreads from the target's pose to one writer's mean, and to strangers'
UPRIGHT = 0.6  # of a slant of one spread, and less of a smaller one, since the copyist adds its own
LEANING = 0.6  # the share of slant that leans uprights, and spares the baseline

# Writers
LOOSENESS = 0.78, 0.85  # of people with fingers or pens, and with mice
HASTE = 0.65  # of that, for a character that is being invented
DETAIL = 0.9  # looseness falls with this power of the characters that a figure amounts to
USUAL_INK, USUAL_STROKES = 3.0, 2.4  # spans of line, and strokes, in one character
CARE = 0.4  # the spread of log looseness from copy to copy
LARGEST_DOT = 0.7  # of DOT, for the tick or scribble that stands for one
MOUSE_ON_AXIS = 0.08, 0.18  # the share of line exactly on an axis, for a pen and for a mouse

# Style, from other drawings
LOOSENESS_RANGE = 0.2, 1.9
PRIOR_WEIGHT = 3  # drawings that the usual values count for
TRUST = 3  # drawings that each texture counts for, so that a writer is not taken for the average

# Movement
NOISE = 1.0, 1.7  # the motor model's, for a finger or a pen and for a mouse
DISTANCE = 0.04  # how far it may turn from its guide, for each unit of noise
AUTHORS_TIME_NOISE = 0.35  # on the log of each wait, where the writer drew the target too
CRISPNESS = 0.25  # of each second difference, put back after even spacing
CONTACT = 1.2  # a stroke's end this near to other ink is meant to touch it
OVERSIGHT = 0.45  # the share of such junctions that are left as they fell
LOST, SECOND_TRY = 0.2, 0.25  # a copy that lost this share of pieces or loops gets this freedom
