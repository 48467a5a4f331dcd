import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from generation.ink.errors import InputError
from generation.ink.framing import as_character, line_width
from generation.ink.images import read_image
from generation.ink.raster import PEN_WIDTH, rasterize
from tests.support.letters import letter, overlap, painted, saved


def photo(ink=(40, 50, 130), paper=(225, 215, 195), table=False, ruled=False):
    """Off centre on tinted paper, under a lamp and a hand's shadow, blurred and noisy."""
    page = Image.new("RGB", (1600, 1200), paper)
    pen = ImageDraw.Draw(page)
    if ruled:
        for y in range(50, 1200, 110):
            pen.line([(0, y), (1600, y + 25)], (175, 190, 205), 3)
    page.paste(ink, (600, 250), painted(size=700, width=8, ink=255, paper=0, mode="L"))
    if table:
        pen.polygon([(0, 0), (200, 0), (120, 1200), (0, 1200)], (70, 45, 25))
    y, x = np.ogrid[:1200, :1600]
    light = (1 - 0.35 * x / 1600) * (1 - 0.3 / (1 + np.exp((700 - y) / 40)))
    lit = np.asarray(page.filter(ImageFilter.GaussianBlur(1.5))) * np.float32(light)[..., None]
    lit += 4 * np.random.default_rng(0).standard_normal((1200, 1600, 1), np.float32)
    return Image.fromarray(lit.clip(0, 255, out=lit).astype(np.uint8))


def on_its_side():
    exif = Image.Exif()
    exif[0x0112] = 6  # orientation: turn a quarter clockwise to view
    return saved(painted().rotate(90), "JPEG", exif=exif)


def with_round_corners():
    image, corners = painted(mode="RGBA"), Image.new("L", (600, 600))
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, 599, 599), 80, 255)
    image.putalpha(corners)
    return saved(image)


def on_a_card():
    canvas = Image.new("RGBA", (600, 600))
    canvas.paste(painted(size=300, width=8), (100, 150))
    return saved(canvas)


def dusty(size, width, share):
    specks = np.random.default_rng(0).random((size, size)) < share
    return saved(Image.fromarray(np.asarray(painted("F", size, width, mode="L")) * ~specks))


CLEAR = (0, 0, 0, 0)
TO_THE_INK = (185, 88, 440, 505)
WAYS = {
    "dark on light": lambda: saved(painted()),
    "light on dark": lambda: saved(painted(ink="white", paper="#123")),
    "yellow on white": lambda: saved(painted(ink="gold")),
    "pale pencil": lambda: saved(painted(ink="#bbb")),
    "black on transparent": lambda: saved(painted(paper=CLEAR, mode="RGBA")),
    "white on transparent": lambda: saved(painted(ink="white", paper=CLEAR, mode="RGBA")),
    "transparent corners": with_round_corners,
    "palette": lambda: saved(painted().quantize(4)),
    "one bit": lambda: saved(painted().convert("1")),
    "sixteen bits": lambda: saved(Image.fromarray(np.asarray(painted(mode="L"), "u2") * 200 + 900)),
    "CMYK": lambda: saved(painted().convert("CMYK"), "JPEG"),
    "rough JPEG": lambda: saved(painted(), "JPEG", quality=15),
    "turned by EXIF": on_its_side,
    "hairline": lambda: saved(painted(size=2500, width=2)),
    "marker": lambda: saved(painted(width=50)),
    "thumbnail": lambda: saved(painted(width=40).resize((28, 28), Image.Resampling.LANCZOS)),
    "tightly cropped": lambda: saved(painted().crop((190, 95, 435, 505))),
    "marker, cropped to its ink": lambda: saved(painted(width=30).crop(TO_THE_INK)),
    "one bit, cropped to its ink": lambda: saved(painted(width=45).crop(TO_THE_INK).convert("1")),
    "between black bars": lambda: saved(ImageOps.expand(painted(), (0, 120), "black")),
    "a card on transparent": on_a_card,
    "a dusty scan": lambda: dusty(400, 12, 0.002),
    "photo": lambda: saved(photo(), "JPEG"),
    "photo with the table": lambda: saved(photo(table=True), "JPEG"),
    "photo of ruled paper": lambda: saved(photo(ruled=True), "JPEG"),
    "photo of chalk": lambda: saved(photo((235, 235, 225), (45, 70, 55)), "JPEG"),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_same_letter_is_read_however_it_was_saved(way):
    mask = as_character(read_image(WAYS[way]())).mask
    spans = (66, 68, 70, 72)  # a thick pen's line is shorter than its ink
    assert max(overlap(mask, rasterize(letter().fitted(s)).mask) for s in spans) > 0.6
    assert line_width(mask) == pytest.approx(PEN_WIDTH, rel=0.25)


def test_dust_goes_and_dots_stay():
    clean = np.asarray(painted("F", 105, 5, mode="L")) < 128
    assert overlap(read_image(dusty(105, 5, 0.01)).mask, clean) > 0.97
    dotted = painted("F", 105, 5)
    for x in range(10, 100, 10):
        ImageDraw.Draw(dotted).circle((x, 97), 2, "black")
    assert (read_image(saved(dotted)).mask == (np.asarray(dotted.convert("L")) < 128)).all()


@pytest.mark.parametrize("mode", ["1", "L", "RGB"])
@pytest.mark.parametrize("inverted", [False, True])
def test_an_image_of_the_frames_size_keeps_every_pixel(mode, inverted):
    mask = rasterize(letter().moved(0.5)).mask
    content = saved(Image.fromarray(mask ^ (not inverted)).convert(mode))
    assert (as_character(read_image(content)).mask == mask).all()


def blank_page():
    noise = np.random.default_rng(0).normal(0, 5, (600, 800))
    return Image.fromarray((np.linspace(140, 220, 800) + noise).astype(np.uint8))


@pytest.mark.parametrize(
    "image",
    [
        Image.new("RGB", (105, 105), "white"),
        Image.new("1", (105, 105), 0),
        Image.new("RGBA", (300, 200), CLEAR),
        Image.new("L", (1, 1)),
        blank_page(),
    ],
)
def test_an_image_with_no_drawing_says_so(image):
    with pytest.raises(InputError, match="blank or one solid colour"):
        as_character(read_image(saved(image)))


def test_a_lone_dot_stays_a_dot():
    image = Image.new("L", (400, 400), "white")
    ImageDraw.Draw(image).circle((90, 300), 6, "black")
    assert 10 < as_character(read_image(saved(image))).mask.sum() < 45


def test_a_huge_image_is_refused_before_it_is_decoded():
    with pytest.raises(InputError, match="too many pixels"):
        read_image(saved(Image.new("1", (11000, 11000)))[:200])


@given(st.sampled_from(["PNG", "JPEG", "GIF"]), st.data())
def test_a_damaged_image_is_read_or_refused(kind, data):
    content = bytearray(saved(painted(size=60, width=3), kind))
    for _ in range(data.draw(st.integers(0, 6))):
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        picture = as_character(read_image(bytes(content[: data.draw(st.integers(1, 3000))])))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert picture.pixels.shape == (105, 105)
