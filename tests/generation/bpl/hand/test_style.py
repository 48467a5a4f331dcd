"""Writing like other people, and keeping words and doodles."""

import numpy as np
import pytest
from scipy.signal import find_peaks

from generation import registry
from generation.bpl.hand.style import Style
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.geometry import as_points, gaussian_smoothed, respaced, turning_angles
from generation.ink.picture import Picture
from generation.ink.raster import rasterize
from judging.machine import structure
from tests.generation.bpl.shapes import RING, drawn

SMALL = (RING - 52) / 25
SMILEY = Drawing.from_paths(
    [52 + 42 * SMALL, (38, 42) + 5 * SMALL, (66, 42) + 5 * SMALL, 52 + 25 * SMALL[20:40]]
)
WORD = Drawing.from_paths(
    [
        0.3 * path + (19 * n - 2, 36)
        for n, letter in enumerate("HOTiZ")
        for path in drawn(letter).paths
    ]
)


def people(rng, shake=0.0, care=1.0, pace=1.0, repeats=5):
    """Groups of letters, with a tremor of `shake` px and strokes misplaced by about `care` px."""

    def stroke(path):
        even = respaced(path, 1.0)
        bend = gaussian_smoothed(rng.normal(0, 6 * care, (len(even) + 80, 2)), 10)[40:-40]
        return even + bend + gaussian_smoothed(rng.normal(0, 2.5 * shake, even.shape), 2)

    def letter(name):
        timed = Drawing.from_paths([stroke(path) for path in drawn(name).paths])
        return Drawing(tuple(s * (1, 1, pace) for s in timed.strokes))

    return [[letter(name) for _ in range(repeats)] for name in "OZHLT"]


def nine(like, rng, writers=None, target="O"):
    return registry.imitating("bpl", like, writers).exemplars(drawn(target), 9, rng)


def wobble(drawings):
    turns = [np.diff(turning_angles(respaced(p, 2.0))) for d in drawings for p in d.paths]
    return np.abs(np.concatenate(turns)).mean()


def spread(drawings):
    masks = np.array([rasterize(d.fitted()).mask for d in drawings])
    return masks.var(axis=0).sum() / masks.mean(axis=0).sum()


def test_copies_shake_as_the_people_do(rng):
    assert wobble(nine(people(rng, shake=0.8), rng)) > 1.5 * wobble(nine(people(rng), rng))


def test_copies_are_slower_beside_slower_people(rng):
    slow, quick = ([d.duration for d in nine(people(rng, pace=pace), rng)] for pace in (2, 0.5))
    assert np.median(slow) > 1.5 * np.median(quick)


@pytest.mark.parametrize("form", [lambda ink: ink, rasterize], ids=["strokes", "images"])
def test_copies_are_as_careful_as_the_people(rng, form):
    loose, careful = ([list(map(form, g)) for g in people(rng, care=care)] for care in (4, 0.5))
    wide, narrow = (
        spread(registry.imitating("bpl", like).exemplars(drawn("H"), 24, rng))
        for like in (loose, careful)
    )
    assert wide > 1.3 * narrow


def test_one_writer_keeps_the_authors_strokes_and_many_do_not(rng):
    backwards = Drawing.from_paths([path[::-1] for path in drawn("=").paths])

    def leftwards(writers):
        made = registry.imitating("bpl", [], writers).exemplars(backwards, 9, rng)
        return np.mean([d.paths[0][0, 0] > d.paths[0][-1, 0] for d in made])

    assert leftwards(1) == 1 and leftwards(None) < 0.4


def test_one_writer_varies_less_than_many(rng):
    one, many = ([spread(nine([], rng, writers, "H")) for _ in range(3)] for writers in (1, 9))
    assert np.mean(one) < np.mean(many)


@pytest.mark.parametrize("target", [WORD, SMILEY], ids=["word", "smiley"])
@pytest.mark.parametrize("form", ["strokes", "small", "image"])
def test_words_and_doodles_keep_their_pieces_and_loops(target, form, rng):
    given = {"strokes": target, "small": target.fitted(25), "image": rasterize(target, 420, 1.5)}
    made = registry.load("bpl").exemplars(given[form], 12, rng)
    assert np.mean([structure.keeps(copy, target) for copy in made]) >= 0.75


def test_a_ring_comes_back_round(rng):
    for copy in nine([], rng):
        points = np.concatenate([respaced(path, 1.0) for path in copy.paths])
        radii = np.linalg.norm((points - points.mean(axis=0)) / points.std(axis=0), axis=1)
        assert radii.std() / radii.mean() < 0.1  # a square has 0.11


def test_imitating_leaves_the_shared_model_as_it_was(rng):
    def first():
        return registry.load("bpl").exemplars(drawn("T"), 1, np.random.default_rng(1))[0].points

    before = first()
    nine(people(rng, shake=1, repeats=2), rng, writers=1)
    assert np.array_equal(before, first())


def test_a_model_with_no_hand_is_used_as_it_is(rng):
    assert registry.imitating("bpl-2015", people(rng, repeats=1), 1) is registry.load("bpl-2015")


def test_dots_and_identical_drawings_make_a_usable_style(rng):
    dot = Drawing.from_paths([[(50, 50)]])
    for like in ([[dot, dot]], [[drawn("T")] * 3], [[], [dot]]):
        assert np.isfinite(Style.of(like).looseness or 1)
        assert len(nine(like, rng, writers=2)) == 9


def test_strokes_whose_times_are_all_zero_are_copied_at_a_persons_pace(rng):
    stopped = Drawing(tuple(stroke * (1, 1, 0) for stroke in drawn("T").strokes))
    [copy] = registry.imitating("bpl", [[stopped]], 1).exemplars(stopped, 1, rng)
    assert copy.duration > 500


def test_no_writers_is_refused():
    with pytest.raises(InputError, match="at least one writer"):
        registry.imitating("bpl", [], 0)


def test_a_smiley_keeps_its_smile(rng):
    smile = 52 + 25 * SMALL[5:26]
    face = Drawing.from_paths([*SMILEY.paths[:3], smile])

    def depth(path):
        points = as_points(path)
        return np.abs(((points - points[0]) / (points[-1] - points[0])).imag).max()

    made = registry.imitating("bpl", [], 1).exemplars(face, 24, rng)
    assert min(depth(copy.paths[-1]) for copy in made) > 0.5 * depth(smile)


def test_a_measured_authors_ring_stays_round_and_their_smile_level(rng):
    model = registry.imitating("bpl", people(rng, care=3, repeats=3), 1)
    rings, smiles = (
        [copy.paths[-1] for _ in range(4) for copy in model.exemplars(target, 3, rng)]
        for target in (drawn("O"), SMILEY)
    )
    assert np.median([*map(squareness, rings)]) < 0.015  # a square has 0.08
    assert np.median([abs(np.sin(np.angle(np.diff(as_points(s)[[0, -1]])))) for s in smiles]) < 0.1


def squareness(path):
    """The fourth harmonic of a ring's radius, once it is as wide as it is high."""
    xy = respaced(path, 1.0)
    points = as_points((xy - xy.mean(axis=0)) / xy.std(axis=0))
    radii = np.abs(points) / np.abs(points).mean()
    return abs(np.mean((radii - 1) * np.exp(4j * np.angle(points))))


def test_a_tiny_loop_in_a_picture_stays_a_loop(rng):
    pin = Drawing.from_paths([[(52, 85), (52, 29)], (52, 25) + 4 * SMALL, [(30, 85), (75, 85)]])
    model = registry.imitating("bpl", people(rng, care=4, repeats=3))
    made = model.exemplars(Picture.from_mask(rasterize(pin).mask), 12, rng)
    assert np.mean([structure.measure(copy).loops == 1 for copy in made]) > 0.8


def test_a_scribble_is_not_traced_sweep_for_sweep(rng):
    way = np.linspace(0, 1, 900)
    coil = np.column_stack([15 + 70 * way + 8 * np.cos(75 * way), 52 + 28 * np.sin(75 * way)])
    for copy in registry.load("bpl").exemplars(Drawing.from_paths([coil]), 2, rng):
        xs, ys = np.concatenate(copy.paths).T
        tops = find_peaks(-ys, prominence=np.ptp(ys) / 3)[0]
        assert len(tops) >= 10 and np.diff(xs[tops]).std() > 0.03 * np.ptp(xs)


def test_an_author_whose_repeats_were_not_seen_sometimes_leaves_a_junction_open(rng):
    model = registry.imitating("bpl", people(rng, repeats=1), 1)
    made = [copy for _ in range(10) for copy in model.exemplars(drawn("T"), 2, rng)]
    assert 0.1 < np.mean([structure.measure(copy).pieces > 1 for copy in made]) < 0.7
