import numpy as np
import pytest

from generation.bpl.invent.appearance import PIECES
from generation.bpl.invent.costs import copying
from generation.bpl.invent.gestures import doodles, simplified
from generation.bpl.invent.likeness import Likeness, traits_of
from generation.bpl.invent.marks import dots_of, ringed, rings_of, with_dots
from generation.bpl.invent.motifs import Motifs, are_scattered
from generation.bpl.invent.sketch import Sketch, scaled
from generation.ink.drawing import Drawing
from judging.machine import structure
from tests.generation.bpl.shapes import BAR, HANGING, LETTERS, RING, hangs_from_a_bar

LOLLIPOP = [np.vstack([(13, 60), RING / 4])]
EYE = [RING, 52 + (RING - 52) / 6]


def sketched(paths):
    return Sketch.of([np.array(path, float) for path in paths])


def pieces(strokes):
    return round(Sketch.even(strokes, 22).appearance[PIECES] ** 2)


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
            made = Sketch.even(simplified(even.strokes, rng.random(), rng), 22)
            made = ringed(made, rings_of(example) or [0.4], rng)
            assert np.isfinite(made.points).all()
            assert np.isfinite(Likeness([example], traits_of([even])).lack([made])).all()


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
        (EYE, True, False),
        (LETTERS["O"], False, False),
        ([BAR, [(52, 25), (52, 29)]], False, False),
        ([[(20, 80), (20, 20), (80, 20), (60, 21)]], False, False),
    ],
)
def test_dots_and_rings_are_told_from_stubs_and_retraced_lines(paths, dot, ring):
    assert (bool(dots_of(sketched(paths))), bool(rings_of(sketched(paths)))) == (dot, ring)


def test_a_ring_makes_a_loop_on_a_loose_end_and_nowhere_else(rng):
    def loops(letter):
        made = (ringed(sketched(LETTERS[letter]), [0.4, 0.4], rng) for _ in range(8))
        return [structure.measure(Drawing.from_paths(sketch.paths)).loops for sketch in made]

    assert 0.7 < np.mean(loops("L")) <= 2 and set(loops("O")) == {1}


def test_only_arrangements_of_small_marks_are_scattered():
    assert are_scattered([sketched([[(40, 30)], [(65, 30)], [(40, 74)]])])
    assert not any(are_scattered([sketched(paths)]) for paths in (*LETTERS.values(), [[(5, 5)]]))
    assert not are_scattered([])


@pytest.mark.parametrize("radius", [0.2, 0.4])
def test_a_ring_is_measured_at_about_the_size_that_it_was_drawn(rng, radius):
    found = [r for _ in range(8) for r in rings_of(ringed(sketched(LETTERS["L"]), [radius], rng))]
    assert len(found) >= 6 and np.median(found) == pytest.approx(radius, rel=0.25)


def test_borrowed_dots_keep_their_boldness_and_their_pairing_and_stay_off_the_lines(rng):
    [blot] = dots_of(sketched(EYE))
    for _ in range(5):
        *lines, one, other = with_dots(sketched(LETTERS["L"]), [blot, blot + 12], rng).strokes
        assert np.allclose(other - one, 12) and one.std() == pytest.approx(25 / 6, rel=0.05)
        assert np.abs(np.append(one, other)[:, None] - np.concatenate(lines)).min() > 3


def test_a_letter_that_hangs_from_a_bar_is_more_like_such_a_script_than_it_is_upside_down():
    usual = traits_of([*map(sketched, LETTERS.values())])
    letter = sketched([BAR, [(45, 25), (45, 50), (70, 60), (50, 85)]])
    upturned = Sketch.centred([stroke.conj() for stroke in letter.strokes])
    upright, other = Likeness([*map(sketched, HANGING)], usual).lack([letter, upturned])
    assert other > upright + 1
