"""Characters with known strokes, for the tests of BPL."""

import numpy as np

from generation.ink.drawing import Drawing
from generation.ink.framing import as_character

ANGLES = np.linspace(0, 2 * np.pi, 60)
RING = np.column_stack([52 - 25 * np.sin(ANGLES), 52 - 25 * np.cos(ANGLES)])
LETTERS = {
    "T": [[(20, 25), (85, 25)], [(52, 25), (52, 88)]],
    "+": [[(20, 52), (85, 52)], [(52, 20), (52, 85)]],
    "L": [[(30, 20), (30, 82), (78, 82)]],
    "O": [RING],
    "=": [[(25, 38), (80, 38)], [(25, 66), (80, 66)]],
    "i": [[(52, 40), (52, 88)], [(52, 22)]],
    "H": [[(28, 20), (28, 85)], [(28, 52), (76, 52)], [(76, 20), (76, 85)]],
    "Z": [[(25, 25), (80, 25), (25, 82), (82, 82)]],
}
BAR = [(20, 25), (85, 25)]
HANGING = (
    [BAR, [(52, 25), (52, 88), (75, 88)]],
    [BAR, [(35, 25), (35, 55), (70, 85)]],
    [BAR, [(70, 25), (70, 60), (30, 60), (30, 85)], [(30, 25), (30, 45)]],
)


def hangs_from_a_bar(strokes, slack=3):
    ink = np.concatenate(strokes)
    top = ink[ink.imag < ink.imag.min() + slack]
    return np.ptp(top.real) > 0.6 * np.ptp(ink.real) and np.ptp(ink.imag) > 10


def drawn(letter):
    return Drawing.from_paths(LETTERS[letter])


def pictured(letter):
    return as_character(drawn(letter))


def overlap(one, other):
    a, b = as_character(one).mask, as_character(other).mask
    return (a & b).sum() / (a | b).sum()
