import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps
from scipy import ndimage

from generation.bpl.parse.tracing import traced
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from generation.ink.images import examine, from_image
from generation.ink.photos import filters
from generation.ink.photos.blank_paper import plain
from generation.ink.photos.decoding import Decoded, decode
from generation.ink.photos.paper import Guess
from generation.ink.photos.reading import is_between_strokes
from generation.ink.photos.tracing import trace
from generation.ink.picture import Picture
from tests.support import photos
from tests.support.letters import LETTERS, marks, overlap, painted

DOTTED = Drawing.from_paths([*LETTERS["P"], np.array([[74.0, 24.0], [75.0, 25.0]])])


def inked(image):
    return np.asarray(image.convert("L")) < 200


@pytest.mark.parametrize("seed, kind", list(enumerate(photos.KINDS)))
def test_a_letter_and_its_dot_are_found_in_every_kind_of_scene(seed, kind):
    scene = photos.scene(DOTTED, kind, np.random.default_rng(seed), side=640)
    assert photos.is_right(scene, examine(decode(scene.content)).picture)


def test_a_reading_that_lacks_the_dot_or_adds_one_is_not_right():
    scene = photos.scene(DOTTED, "bold", np.random.default_rng(1))
    mask = examine(decode(scene.content)).picture.mask
    labels = ndimage.label(mask)[0]
    speckled = mask.copy()
    speckled[-1, -1] = True
    readings = (mask, labels == np.bincount(labels[mask]).argmax(), speckled)
    assert [photos.is_right(scene, Picture.from_mask(m)) for m in readings] == [True, False, False]


@pytest.mark.parametrize(("text", "margin"), [("B", 4), ("8", 10), ("R", 0), ("illicit", 6)])
def test_bold_type_is_its_letters_and_not_their_background(text, margin):
    mask = Image.new("L", (700, 300))
    ImageDraw.Draw(mask).text((30, 10), text, 255, ImageFont.load_default(200), stroke_width=9)
    mask = ImageOps.expand(mask.crop(mask.getbbox()), margin)
    assert overlap(from_image(ImageOps.invert(mask)).mask, np.asarray(mask) > 127) > 0.95


@pytest.mark.parametrize("size", [105, 300])
def test_a_grey_stroke_beside_a_black_one_is_kept(size):
    image = painted("T", size, 5, ink="#aaa")
    ImageDraw.Draw(image).line(np.multiply((0.3, 0.4, 0.3, 0.8), size).tolist(), "black", 5)
    assert overlap(from_image(image).mask, inked(image)) > 0.95


def test_a_white_pen_on_a_transparent_pad_erases():
    image = painted("T", 300, 8, paper=(0, 0, 0, 0), mode="RGBA")
    ImageDraw.Draw(image).line((90, 160, 220, 160), "white", 20)
    seen = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    assert (from_image(image).mask == inked(seen)).all()


def test_a_frame_is_not_a_stroke():
    image = painted("P", 300, 6)
    assert marks(from_image(ImageOps.expand(image, 3, "black")).mask) == marks(inked(image))


def test_levels_of_0_and_1_are_paper_and_ink():
    mask = inked(painted("F", 28, 3))
    assert (from_image(Image.fromarray(mask.astype(np.uint8))).mask == mask).all()


def test_a_tiny_character_in_a_fine_pen_is_enlarged_even_at_the_frames_size():
    image = Image.new("RGB", (105, 105), "white")
    image.paste(painted("P", 32, 2), (36, 36))
    assert np.ptp(np.argwhere(as_character(from_image(image)).mask), axis=0).max() > 60


def test_a_sheet_of_characters_is_refused():
    tile = np.asarray(painted("P", 80, 3, mode="L"))
    with pytest.raises(InputError, match="sheet of many characters"):
        from_image(Image.fromarray(np.tile(tile, (4, 4))))


def test_marks_in_one_pen_on_a_blank_canvas_are_all_kept_however_far_apart():
    image = Image.new("RGB", (600, 200), "white")
    image.paste(painted("P", 100, 3), (200, 50))
    image.paste(painted("Z", 100, 3), (440, 50))
    assert np.array_equal(from_image(image).mask, np.asarray(image.convert("L")) < 128)


@pytest.mark.parametrize("seed", range(0, 14, 2))
def test_any_number_of_scattered_marks_on_a_blank_canvas_are_all_kept(seed):
    rng, image = np.random.default_rng(seed), Image.new("RGB", (800, 600), "white")
    for cell in rng.permutation(48)[: 3 + seed]:
        mark = painted(rng.choice(list("PZTN")), int(rng.integers(30, 70)), 3)
        corner = 100 * np.array(divmod(cell, 6)) + rng.integers(2, 30, 2)
        image.paste(mark, corner.tolist())
    assert np.array_equal(from_image(image).mask, np.asarray(image.convert("L")) < 128)


def test_the_reader_can_be_told_which_is_the_ink():
    image = Image.new("RGB", (300, 150), "#808080")
    ImageDraw.Draw(image).circle((100, 75), 40, outline="black", width=4)
    ImageDraw.Draw(image).circle((200, 75), 40, outline="white", width=4)
    found = [examine(Decoded(image), light).picture.mask for light in (False, True)]
    assert [np.nonzero(mask)[1].mean().round() for mask in found] == [100, 200]


@pytest.mark.parametrize("reach", [1, 2, 5, 12])
def test_the_quick_filters_agree_with_scipy(reach):
    values, size = np.random.default_rng(reach).random((30, 41)), 2 * reach + 1
    assert (filters.grown(values, reach) == ndimage.maximum_filter(values, size)).all()
    assert (filters.shrunk(values, reach) == ndimage.minimum_filter(values, size)).all()
    closed = ndimage.grey_closing(np.pad(values, size, "edge"), size)[size:-size, size:-size]
    assert (filters.closed(values, reach) == closed).all()


@pytest.mark.parametrize("turn", [0, 90])
def test_a_straight_stroke_that_nearly_spans_a_note_is_not_a_rule(turn):
    image = Image.new("RGB", (600, 450), "#654")
    note = painted("P", 220, 2, paper="#ed6")
    image.paste(note, (190, 115))
    assert marks(from_image(image.rotate(turn, expand=True)).mask) == (1, 1)


@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("white", "black")])
def test_a_clean_drawing_is_taken_pixel_for_pixel_with_no_search(ink, paper):
    image = painted("P", 512, 12, ink, paper)
    ImageDraw.Draw(image).circle((400, 120), 8, ink)
    levels = np.asarray(image.reduce(2))[..., 0]
    picture, is_light = plain(image.reduce(2))
    assert is_light == (ink == "white")
    assert (picture.pixels == (levels if is_light else 255 - levels)).all()


@pytest.mark.parametrize("beside", ["clock", "window", "rules", "panel"])
def test_a_blank_rim_does_not_make_everything_within_it_ink(beside):
    image = Image.new("RGB", (500, 500), "white")
    image.paste(painted("P", 200, 5), (150, 150))
    drawing, pen = inked(image), ImageDraw.Draw(image)
    if beside == "clock":
        pen.text((20, 10), "9:41", "black", font_size=20, stroke_width=0.5)
    elif beside == "window":
        pen.rectangle((20, 20, 480, 480), outline="black")
    elif beside == "rules":
        for y in range(25, 500, 50):
            pen.line((10, y, 490, y), "black")
    else:
        image = ImageOps.expand(image.crop((120, 120, 380, 380)), 120, "black")
    assert overlap(examine(Decoded(image)).picture.mask, drawing) > 0.85


def shot(image):
    """As a camera sees it: soft, unevenly lit and noisy."""
    lit = image.filter(ImageFilter.GaussianBlur(0.6)) * np.linspace(0.8, 0.92, image.width)[:, None]
    lit += np.random.default_rng(0).normal(0, 2, (*image.size[::-1], 1))
    return examine(Decoded(Image.fromarray(lit.clip(0, 255).astype(np.uint8))))


@pytest.mark.parametrize("ink", ["#bbb", "#666"])
def test_a_stroke_that_runs_along_a_rule_is_kept(ink):
    page, letter = Image.new("RGB", (640, 640), "white"), painted("T", 640, 3, ink)
    for y in range(17, 640, 40):
        ImageDraw.Draw(page).line((0, y, 640, y), "#bbb", 2)
    assert inked(letter)[shot(ImageChops.multiply(page, letter)).picture.mask].sum() > (
        0.9 * inked(letter).sum()
    )


@pytest.mark.parametrize("dotted", [False, True])
def test_a_dot_like_those_of_the_grid_is_not_lost_in_silence(dotted):
    image = painted("P", 640, 4, "#222")
    for place in [*(40 * np.argwhere(np.ones((16, 16)))).tolist(), *[(460, 180)] * dotted]:
        ImageDraw.Draw(image).circle(place, 2.5, "#555")
    assert bool(shot(image).doubt) == dotted


@pytest.mark.parametrize("ruled", [False, True])
def test_a_line_is_followed_where_it_fades_to_a_seventh(ruled):
    page, cover = Image.new("RGB", (400, 400), "white"), painted("Z", 400, 3, 255, 0, "L")
    for y in range(17, 400, 40) if ruled else ():
        ImageDraw.Draw(page).line((0, y, 400, y), "#bcd", 2)
    flow = np.interp(np.arange(400), (140, 185, 215, 260), (1, 1 / 7, 1 / 7, 1))[:, None]
    page.paste("#238", mask=Image.fromarray((cover * flow).astype(np.uint8)))
    mask, drawn = shot(page).picture.mask, np.asarray(cover) > 127
    assert marks(mask) == marks(drawn) and filters.grown(drawn, 2)[mask].all()


@pytest.mark.parametrize("light_ink", [False, True])
def test_the_board_between_two_chalk_lines_is_told_from_ink(light_ink):
    image = Image.new("RGB", (340, 255), "#2a3330")
    for x in (160, 178):
        ImageDraw.Draw(image).line((x, 90, x + 4, 125, x, 160), "#aaa", 4)
    found = trace(image, Guess(light_ink), is_clean=False, is_noisy=False)
    assert is_between_strokes(image, found) != light_ink


def test_a_straight_stroke_between_two_shadows_is_not_a_rule():
    image = Image.new("RGB", (480, 400), "white")
    corners = [(140, 120), (340, 120), (325, 200), (355, 260), (240, 300), (130, 250), (150, 190)]
    ImageDraw.Draw(image).polygon(corners, outline="#555", width=3)
    light = np.interp(np.arange(480), (134, 140, 340, 346), (1, 0.6, 0.6, 1))[:, None]
    mask = shot(Image.fromarray((image * light).astype(np.uint8))).picture.mask
    assert filters.grown(mask)[inked(image)].mean() > 0.97


def test_a_dark_line_across_a_close_crop_is_a_rule():
    image = painted("P", 300, 3, "#333").crop((80, 35, 240, 265))
    ImageDraw.Draw(image).line((0, 190, 160, 196), "#333", 2)
    assert not shot(image).picture.mask[185:200, 80:].any()


def test_a_stroke_that_runs_into_a_shadow_is_kept():
    image = Image.new("RGB", (480, 480), "white")
    for x, top in ((170, 110), (240, 200), (310, 200)):
        ImageDraw.Draw(image).line((x, top, x + 9, top + 90, x + 4, top + 170 - x // 9), "#238", 4)
    light = np.interp(np.arange(480), (150, 156), (0.6, 1))[:, None, None]
    mask = shot(Image.fromarray((image * light).astype(np.uint8))).picture.mask
    assert marks(mask) == marks(inked(image))


def test_punched_holes_are_not_dots():
    image = painted("P", 640, 6)
    for y, x, radius in [(100, 130, 8), (320, 130, 8), (540, 130, 8), (200, 450, 5)]:
        ImageDraw.Draw(image).circle((x, y), radius, "#222")
    mask = shot(image).picture.mask
    assert mask[200, 450] and not mask[:, :200].any()


def test_blue_ink_on_brown_paper_has_no_halo():
    image = painted("N", 640, 8, "#2d3aa6", "#c9a564")
    ink = np.asarray(image)[..., 0] < 100
    assert not (shot(image).picture.mask & ~filters.grown(ink, 2)).any()


def test_a_dot_near_the_side_of_a_screenshot_is_not_a_button():
    image = Image.new("RGB", (400, 800), "white")
    image.paste(painted("Z", 400, 8), (0, 200))
    ImageDraw.Draw(image).circle((35, 300), 5, "black")
    drawing = inked(image)
    ImageDraw.Draw(image).text((20, 10), "9:41  Untitled drawing", "black", font_size=30)
    assert marks(from_image(image).mask) == marks(drawing)


@pytest.mark.parametrize("width", [100, 300])
def test_a_bold_equals_sign_with_no_margin_is_its_two_bars(width):
    bars = np.repeat([[True], [False], [True]], [width // 4, width // 5, width // 4], 0)
    mask = bars.repeat(width, 1)
    assert (
        overlap(examine(Decoded(Image.fromarray(~mask).convert("RGB"))).picture.mask, mask) > 0.95
    )


def test_a_stroke_near_the_side_of_a_screenshot_is_not_a_scroll_bar():
    image = Image.new("RGB", (400, 800), "white")
    image.paste(painted("Z", 300, 5), (100, 250))
    ImageDraw.Draw(image).line((35, 300, 45, 480), "black", 5)
    drawing = inked(image)
    ImageDraw.Draw(image).text((20, 10), "9:41  Untitled drawing", "black", font_size=30)
    assert marks(from_image(image).mask) == marks(drawing)


def test_a_bold_letter_is_traced_along_its_middle():
    bold, fine = (from_image(painted("P", 420, width)) for width in (56, 4))
    points = (np.concatenate(traced(bold)) + 0.5) * 4
    assert ndimage.distance_transform_edt(~fine.mask)[*points.astype(int).T[::-1]].max() < 20
