import numpy as np
import pytest

from generation.bpl.invent.appearance import PIECES
from generation.bpl.invent.costs import copying
from generation.bpl.invent.gestures import doodles, simplified
from generation.bpl.invent.marks import has_dot, has_ring, ringed
from generation.bpl.invent.motifs import Motifs, are_scattered
from generation.bpl.invent.sketch import Sketch, scaled
from generation.ink.drawing import Drawing
from judging.machine import structure
from tests.generation.bpl.shapes import LETTERS, RING

BAR = [(20, 25), (85, 25)]
HANGING = (
    [BAR, [(52, 25), (52, 88), (75, 88)]],
    [BAR, [(35, 25), (35, 55), (70, 85)]],
    [BAR, [(70, 25), (70, 60), (30, 60), (30, 85)], [(30, 25), (30, 45)]],
)
LOLLIPOP = [np.vstack([(13, 60), RING / 4])]


def sketched(paths):
    return Sketch.of([np.array(path, float) for path in paths])


def pieces(strokes):
    return round(Sketch.even(strokes, 22).appearance[PIECES] ** 2)


def hangs_from_a_bar(strokes):
    ink = np.concatenate(strokes)
    top = ink[ink.imag < ink.imag.min() + 3]
    return np.ptp(top.real) > 0.6 * np.ptp(ink.real) and np.ptp(ink.imag) > 10


def test_grafts_hang_from_the_bar_that_every_example_has_and_stay_in_one_piece(rng):
    motifs = Motifs([*map(sketched, HANGING)])
    made = [motifs.character(2.1, rng) for _ in range(60)]
    assert np.mean([*map(hangs_from_a_bar, made)]) > 0.6
    assert np.mean([pieces(strokes) == 1 for strokes in made]) > 0.95
    assert np.mean([pieces(simplified(strokes, 1.0, rng)) == 1 for strokes in made]) > 0.9


def test_a_character_grows_to_the_length_of_line_that_is_wanted(rng):
    motifs = Motifs([*map(sketched, HANGING)])
    short, long = (
        np.mean([len(np.concatenate(motifs.character(density, rng))) for _ in range(30)])
        for density in (1.6, 2.4)
    )
    assert long > 1.4 * short


def test_any_examples_give_finite_strokes(rng):
    for _ in range(12):
        sizes = rng.integers(1, 7, rng.integers(1, 6))
        example = sketched([rng.integers(2, 6, (size, 2)) * 15 for size in sizes])
        motifs = Motifs([example])
        for strokes in (
            *(motifs.character(2.3, rng) for _ in range(5)),
            *doodles([example], 2, rng),
        ):
            even = Sketch.even(strokes, 22)
            made = ringed(Sketch.even(simplified(even.strokes, rng.random(), rng), 22), rng)
            assert np.isfinite(made.points).all()


def test_a_stretched_example_is_a_copy_and_another_letter_is_not():
    tee, zed = sketched(LETTERS["T"]), sketched(LETTERS["Z"])
    wide = Sketch.even([scaled(stroke, 1.5 + 0.7j) for stroke in tee.strokes], 22)
    stretched, other = copying([wide, zed], [tee])
    assert stretched > 2 and other == 0


@pytest.mark.parametrize(
    ("paths", "dot", "ring"),
    [
        (LETTERS["i"], True, False),
        (LOLLIPOP, False, True),
        (LETTERS["O"], False, False),
        ([BAR, [(52, 25), (52, 29)]], False, False),
        ([[(20, 80), (20, 20), (80, 20), (60, 21)]], False, False),
    ],
)
def test_dots_and_rings_are_told_from_stubs_and_retraced_lines(paths, dot, ring):
    assert (has_dot(sketched(paths)), has_ring(sketched(paths))) == (dot, ring)


def test_a_ring_makes_a_loop_on_a_loose_end_and_nowhere_else(rng):
    def loops(letter):
        made = (ringed(sketched(LETTERS[letter]), rng) for _ in range(8))
        return [structure.measure(Drawing.from_paths(sketch.paths)).loops for sketch in made]

    assert 0.7 < np.mean(loops("L")) <= 2 and set(loops("O")) == {1}


def test_only_arrangements_of_small_marks_are_scattered():
    assert are_scattered([sketched([[(40, 30)], [(65, 30)], [(40, 74)]])])
    assert not any(are_scattered([sketched(paths)]) for paths in (*LETTERS.values(), [[(5, 5)]]))
    assert not are_scattered([])
