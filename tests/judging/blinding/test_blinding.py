import base64
import io
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import line_width
from generation.ink.geometry import resample
from generation.ink.picture import Picture
from generation.ink.raster import film, rasterize
from judging.blinding import blinding, padding
from tests.judging.playing import with_a_mouse
from tests.support.letters import (
    LETTERS,
    letter,
    marks,
    overlap,
    painted,
    photographed,
    saved,
    word,
)

NAMES = list(LETTERS)[:4]
points = st.tuples(st.floats(-1e4, 1e4), st.floats(-1e4, 1e4), st.floats(0, 1e6))
strokes = st.lists(st.lists(points, min_size=1, max_size=6).map(np.array), min_size=1, max_size=4)
drawings = strokes.map(lambda found: Drawing(tuple(found)))


def upload(name, size, width):
    """Drawn by Pillow, and shrunk."""
    image = painted(name, width=width, mode="L").resize((size, size), Image.Resampling.LANCZOS)
    return Picture(255 - np.asarray(image))


def pieces(picture):
    return ndimage.label(picture.mask, np.ones((3, 3)))[1]


@pytest.mark.parametrize("movie_ms", [None, 5000])
def test_one_hand_looks_the_same_from_any_pad(movie_ms):
    dense = Drawing(tuple(resample(stroke, 400) for stroke in letter("P").strokes))
    mouse = with_a_mouse(dense)
    small_and_slow = Drawing(tuple(s * (0.3, 0.3, 4) + (50, 5, 0) for s in dense.strokes))
    [one], [other] = blinding.blind([mouse], [small_and_slow], movie_ms)
    assert overlap(rasterize(one).mask, rasterize(other).mask) > 0.88
    assert len(one.points) == pytest.approx(len(other.points), rel=0.04)
    if movie_ms:
        assert one.duration == other.duration == movie_ms
        lifts = [ink.strokes[1][0, 2] - ink.strokes[0][-1, 2] for ink in (one, other)]
        assert lifts[0] == pytest.approx(lifts[1], rel=0.25)


def test_a_grid_keeps_its_differences_in_size():
    side, _ = blinding.blind([letter().moved(0.8), letter(), letter().moved(1.2)], [letter()] * 3)
    assert [np.ptp(ink.points[:, 1]) for ink in side] == pytest.approx([57.6, 72, 86.4], abs=0.1)


def test_a_long_think_between_strokes_does_not_fill_the_movie():
    first, second = letter("T").strokes
    [movie], _ = blinding.blind(
        [Drawing((first, np.add(second, [0, 0, 60_000])))], [letter()], 5000
    )
    assert movie.strokes[1][0, 2] - movie.strokes[0][-1, 2] < 1500


@given(drawings, drawings, st.sampled_from([None, 5000]))
def test_any_two_drawings_make_options_of_one_length(one, other, movie_ms):
    sides = blinding.blind([one], [other], movie_ms)
    left, right = blinding.options(sides, as_movies=bool(movie_ms))
    assert len(left) == len(right)
    assert all(((ink.points[:, :2] >= 0) & (ink.points[:, :2] <= 104)).all() for [ink] in sides)


def test_a_still_gives_away_neither_the_order_nor_the_direction_of_strokes():
    backwards = Drawing.from_paths(path[::-1] for path in LETTERS["T"][::-1])
    left, right = blinding.options(blinding.blind([letter("T")], [backwards]))
    assert left == right


@pytest.mark.parametrize("people_as", [letter, lambda name: rasterize(letter(name))])
@pytest.mark.parametrize(("size", "width"), [(28, 40), (64, 14), (64, 45), (256, 8)])
def test_people_are_brought_to_an_uploads_pen(people_as, size, width):
    uploads = [upload(name, size, width) for name in NAMES]
    people, machine = blinding.blind([people_as(name) for name in NAMES], uploads)
    widths = [np.mean([line_width(ink.mask) for ink in side]) for side in (people, machine)]
    assert widths[0] == pytest.approx(widths[1], rel=0.08)
    for ink in people + machine:
        assert ink.pixels.shape == people[0].pixels.shape and set(np.unique(ink.pixels)) == {0, 255}


def test_a_gap_that_one_sides_broad_pen_closes_is_closed_on_both():
    bars = Drawing.from_paths([[(20, 30), (85, 30)], [(52, 34.5), (52, 88)]])
    broad, fine = rasterize(bars, 140, 5.5), rasterize(bars, 400, 2)
    assert (pieces(broad), pieces(fine)) == (1, 2)
    for sides in ([broad], [fine]), ([fine], [broad]):
        assert [pieces(ink) for [ink] in blinding.blind(*sides)] == [1, 1]


def test_the_side_that_is_thickened_grows_no_larger():
    sides = blinding.blind([rasterize(letter("Z"), 140, 6)], [rasterize(letter("Z"), 400, 1.5)])
    broad, fine = (np.ptp(np.argwhere(ink.mask), axis=0) for [ink] in sides)
    assert fine == pytest.approx(broad, rel=0.015)


def test_strokes_beside_images_keep_their_corners_as_the_images_do():
    steps = Drawing.from_paths([[(16 + 2 * (n // 2), 16 + 2 * ((n + 1) // 2)) for n in range(73)]])
    [strokes], [image] = blinding.blind([steps], [rasterize(steps, 420, 1)])
    assert overlap(strokes.mask, image.mask) > 0.8


def test_an_uploads_gap_and_speck_are_left_for_the_judges():
    pixels = upload("C", 64, 25).pixels.copy()
    pixels[31:33], pixels[32, 34] = 0, 255
    [person], [machine] = blinding.blind([letter("C")], [Picture(pixels)])
    assert (pieces(person), pieces(machine)) == (1, 3)


@pytest.mark.parametrize(
    "pixels", [np.zeros((64, 64)), np.full((64, 64), 255), np.eye(3, 90) * 255]
)
def test_a_blank_solid_or_odd_upload_is_still_shown(pixels):
    sides = blinding.blind([letter()], [Picture(pixels.astype(np.uint8))])
    assert len(set(map(len, blinding.options(sides)))) == 1


def test_strokes_are_filmed_like_a_movie_of_pixels_and_a_still_is_refused():
    made = film(letter("Z"), 210, 3)
    given_movie = Picture(made.pixels, made.arrival // 70 * 70, made.stroke)
    [person], [machine] = blinding.blind([given_movie], [letter("Z").moved(0.5)], 5000)
    assert overlap(person.mask, machine.mask) > 0.7
    assert person.arrival.max() == machine.arrival.max() == 5000
    frames = [len(np.unique(movie.arrival[movie.mask])) for movie in (person, machine)]
    assert frames[0] == pytest.approx(frames[1], abs=2)
    with pytest.raises(InputError, match="needs strokes"):
        blinding.blind([letter()], [upload("F", 64, 14)], 5000)


def shown(option):
    png = base64.b64decode(re.search(r"base64,([^']*)", option)[1])
    return np.asarray(Image.open(io.BytesIO(png)).convert("L")) < 128


def test_a_word_is_legible_in_wide_cells():
    left, right = map(shown, blinding.options(blinding.blind([word()] * 4, [word(span=40)] * 4)))
    assert marks(left) == marks(right) == (4 * 10, 4 * 2)
    assert left.shape[1] == blinding.LINE_PIXELS  # one column, where letters would have two


@pytest.mark.parametrize("movie_ms", [None, 5000])
def test_a_word_beside_a_blot_shares_its_pen_and_cell_whichever_is_the_machines(movie_ms):
    one, other = [word()], [word("PZ")]
    options = blinding.options(blinding.blind(one, other, movie_ms), as_movies=bool(movie_ms))
    swapped = blinding.options(blinding.blind(other, one, movie_ms), as_movies=bool(movie_ms))
    assert options == swapped[::-1]
    if movie_ms:
        styles = [set(re.findall(r"(?:viewBox|stroke-width)='.*?'", side)) for side in options]
        assert styles[0] == styles[1] and len(styles[0]) == 2
    else:
        assert shown(options[0]).shape == shown(options[1]).shape


@pytest.mark.parametrize("size", [256, 768])
def test_the_image_rule_keeps_a_words_letters_apart_on_both_sides(size):
    image = photographed(word(), size, size // 256)
    for sides in (([image], [word()]), ([word()], [image])):
        assert [marks(ink.mask)[0] for [ink] in blinding.blind(*sides)] == [10, 10]


@given(st.integers(0, 60))
def test_padding_evens_out_the_files_and_changes_no_pixel(specks):
    plain = np.zeros((40, 40), np.uint8)
    speckled = plain.copy()
    speckled.flat[:specks] = np.random.default_rng(specks).integers(256, size=specks)
    files = padding.equalised([saved(Image.fromarray(pixels)) for pixels in (plain, speckled)])
    assert len({(len(file), file.rindex(b"IEND")) for file in files}) == 1
    for file, pixels in zip(files, (plain, speckled), strict=True):
        Image.open(io.BytesIO(file)).verify()
        assert np.array_equal(Image.open(io.BytesIO(file)), pixels)
