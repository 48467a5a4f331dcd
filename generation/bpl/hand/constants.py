"""Every number that sets how the hand draws, apart from its trained weights.

Lengths are in units, of which a character spans 56. A spread is a standard deviation at looseness
1. They were set by eye and by the machine judge, on the tuning data that docs/models/hand.md names.
"""

# Reading
TOLERANCE = 0.8  # units by which a reader's ideal parts may miss the line
PART_COST = 10.0  # squared tolerances, for each further part
ARC_COST = 0.8  # parts, for a bent one over a straight one
SHARPENING = 2.5  # units by which a blunt corner may be restored
SMALL_PART = 30.0  # a smaller stroke is read, and drawn, in proportion to its size

# Relations
TIE_STRENGTH, TIE_FALL = 3.0, 2.8  # a tie holds with strength / (1 + its gap) ** fall
STIFFNESS, STEADINESS = 30.0, 5.0  # of a straight line against bending and turning; stretching is 1
STRAIGHT = 0.07  # radians a step, at which a line is half straight
SYMMETRY = 4.5  # units between a figure and its mirror image, at which it is hardly symmetric
TOUCHING, CONTACT = 2.5, 1.2  # a narrower gap is kept as it is; and is closed, at a stroke's end
LEAST_GAP = 0.75  # the share of a gap below which it counts as crushed

# Variation
PART_TURN, PART_LENGTH, BAND = 1.1, 18.0, 0.22  # radians, units and characters that vary as one
LENGTH, ANGLE, PROPORTION = 0.28, 0.12, 0.27  # spreads: log length, radians, log width of a band
ARC_SHARE = 0.7  # of that spread in length, for an arc
MISS, SPACE = 1.0, 0.1  # the spread of a gap: units, and a share of the gap
SLIP, OVERSHOOT = 1.5, 0.4  # the spread of a stroke's ends, and how far they run on
OPENING, CRAMPED = 0.2, 6.0  # the share by which a mouse's user widens a detail of this size
LEVEL = 0.25  # radians from an axis, within which they make a line level or upright
ATTEMPTS = 3
POSE_SPREADS = 0.14, 0.14, 0.05, 5.0, 5.0  # log size, log aspect, slant, and x and y in px
POSE_SHARE = 0.9  # of people's spreads in pose; the parts' variation gives the rest
GROWTH = 0.035  # people copy a little larger than they see
LEANING = 2.0, 1.2  # a Beta over the share of slant that leans uprights, and spares the baseline

# Writers
LOOSENESS = 0.7, 1.05  # of many people with fingers or pens, and with mice
ONE_WRITER = 0.65  # of that, for one person's repeats
HASTE = 0.75  # of it, for a character that is being invented
CARE = 0.3  # the spread of log looseness from copy to copy
HABIT, SHARED_HABIT = 0.7, 0.35  # looseness of what one writer always does, and what all do
MOUSE_ON_AXIS = 0.08, 0.18  # the share of line exactly on an axis, for a pen and for a mouse

# Style, from other drawings
LOOSENESS_PER_RATIO, LOOSENESS_POWER = 0.72, 1.7  # of their copies' dissimilarity over ours at 1
LOOSENESS_RANGE = 0.2, 2.0
PRIOR_WEIGHT = 3  # drawings that the usual values count for
TRUST = 3  # drawings that each texture counts for, so that a writer is not taken for the average

# Movement
NOISE, DISTANCE = 2.5, 0.135  # the motor model's noise, and how far it may turn from its guide
AUTHORS_TIME_NOISE = 0.35  # on the log of each wait, where the writer drew the target too
CRISPNESS = 0.25  # of each second difference, put back after even spacing
OVERSIGHT = 0.4  # the share of junctions that are left as they fell
LOST, SECOND_TRY = 0.2, 0.5  # a copy that lost this share of pieces or loops gets this looseness
