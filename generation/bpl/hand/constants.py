"""The settings of how the hand draws. Its networks and measures keep their own numbers.

Lengths are in units, of which a character spans 56. A spread is a standard deviation at looseness
1. They were set by eye and by the machine judge, on the tuning data that docs/models/hand.md names.
"""

from typing import NamedTuple


class Manner(NamedTuple):
    """How closely some writers follow a target."""

    faithfulness: tuple[float, float]  # the range of each copy's, which is then cut to 1
    loosest: float  # that any copy is
    most_bent: float  # a copy with a stroke further out of shape is held back
    overshoot: float  # the spread of a junction's gap or overshoot
    heed: float  # a gap's weight against a step's; with none, strokes land freely and unwatched
    boldness: float = 1.2  # of the copyist's moves, since keeping takes some of them back
    patience: float = 0.0  # the power of a figure's intricacy that counts as detail


# Reading
TOLERANCE = 0.8  # units by which a reader's ideal parts may miss the line
READERS = 0.45  # the spread of the log tolerance, from one reader to the next
PART_COST = 10.0  # squared tolerances, for each further part
ARC_COST = 0.8  # parts, for a bent one over a straight one
SHARPENING = 2.5  # units by which a blunt corner may be restored
SMALL_PART = 30.0  # a smaller stroke is read, and drawn, in proportion to its size
DOT = 4.0  # a smaller stroke keeps its shape

# Copying
# An author knows which marks were slips. A sketch has varied before the copyist sees it.
CAREFUL = Manner((0.5, 1.2), loosest=0.9, most_bent=0.15, overshoot=0.0, heed=0.04, patience=1.0)
AUTHOR = Manner((0.1, 0.8), loosest=1.2, most_bent=0.27, overshoot=3.2, heed=0.0)
STRANGER = Manner((0.2, 1.2), loosest=1.9, most_bent=0.5, overshoot=1.8, heed=0.02)
SKETCHER = STRANGER._replace(faithfulness=(0.45, 1.1), boldness=0.72, patience=0.35)
LEAST_FREEDOM = 0.45  # the share of its moves that a copy keeps, however bent
HABIT = 0.7, 0.1  # the share of variation that one writer always has, and that strangers share

# Construction
LENGTHENING = 0.45  # the spread of the log width of a figure's columns and rows
MOST_LENGTHENING = 0.7  # either way: from half to double
PART = 5.0  # points across which those widths vary together
WANDER = 0.08  # of a scribble's box, the spread of each sweep's place

# Sketching
MOST_SKETCHED = 4.0  # characters that a figure amounts to; more is not taken in at a glance
GLANCE = 1.3  # as TOLERANCE
GLANCE_SQUARE = 0.45  # as SQUARE, for the person who squares most
PART_SPREADS = 0.32, 0.1  # of a part's log length, and of its tilt
EVENING = 0.22  # the share of the way to SMALL_PART that a part's log length goes
ROOM = 0.3  # the same for a narrow gap, and NEAR
CORNER = 0.95  # radians; a smaller turn is rounded off
ROUNDING = 2.3  # points across which it is spread
ANCHOR, SLIDE = 9.0, 3.0  # spreads of a part's place, and of a junction's along a line
PROPORTION = 0.6  # the share of the target's proportions that a sketch takes back
CLOSERS = 0.25  # the share of people who take a small gap for a junction
FLOW = 0.6  # the share of forks that are drawn in one movement
FORK = 1.7  # radians between the arms of the widest Y that is no T

# Keeping
PART_TURN = 0.8  # radians each way, within which a line is one part
NEAR = 8.0  # units within which a gap is kept or closed, and a loop is tiny
SQUARE = 0.14  # radians by which a line may miss an axis, and be meant to follow it
SQUARING = 1.2, 0.0  # the share of that miss which a mouse corrects, across LOOSENESS_RANGE
SLACK = 16.0  # points along the line over which a correction fades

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
UNEVENNESS = 1.15  # of the log waits, which the motor model's few steps leave too even
CRISPNESS = 0.25  # of each second difference, put back after even spacing
CONTACT = 1.2  # a stroke's end this near to other ink is meant to touch it
LOST, SECOND_TRY = 0.2, 0.25  # a copy that lost this share of pieces or loops gets this freedom
