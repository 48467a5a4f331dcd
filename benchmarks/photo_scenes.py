"""The scenes on which the image reader is scored. The misses below 2500 have been studied.

They share no drawing code with the tuning scenes. A page is inked flat, by stamping a nib, and is
then laid in perspective on one of scikit-image's photographs and shot in linear light.
"""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from skimage import data
from skimage.transform import ProjectiveTransform

from generation.ink.drawing import Drawing
from tests.support.letters import saved
from tests.support.photos import Scene, dense

Rng = np.random.Generator

PAGE = 1100  # px across, of a flat page
STOCKS = {  # colour, and height over width
    "printer paper": ("#f7f7f9", 1.41),
    "exercise book": ("#f3f1ea", 1.3),
    "legal pad": ("#f6ee9c", 1.4),
    "graph paper": ("#f1f5ee", 1.3),
    "index card": ("#fbf8ef", 0.62),
    "sticky note": ("#a9e3b4", 1.0),
    "brown envelope": ("#c9a574", 0.7),
    "whiteboard": ("#eef1f3", 0.7),
    "blackboard": ("#2a3330", 0.7),
}
TOOLS = {  # colour, the nib's width in px of the page, and the least pressure
    "gel pen": ("#101018", (3, 6), 0.9),
    "biro": ("#23308f", (2.5, 5), 0.7),
    "dying biro": ("#2d3a96", (2.5, 5), 0.35),
    "pencil": ("#77777c", (3, 6), 0.6),
    "crayon": ("#c2481f", (8, 15), 0.6),
    "marker": ("#18181c", (12, 26), 0.9),
}
APPS = ("notes app", "paint program", "photo viewer", "glyph")
KINDS = (*STOCKS, *APPS)


def scene(drawing: Drawing, kind: str, rng: Rng, side: int = 1280) -> Scene:
    if kind in APPS:
        return _glyph(drawing, rng) if kind == "glyph" else _screenshot(drawing, kind, rng)
    tool = "marker" if kind == "whiteboard" else str(rng.choice(list(TOOLS)))
    colour, nibs, pressure = TOOLS[tool]
    if kind == "blackboard":
        tool, colour, nibs, pressure = "chalk", "#f0efe6", (7, 16), 0.55
    page, nib = _stock(kind, rng), rng.uniform(*nibs)
    span = min(page.size) * rng.uniform(0.25, 0.6)
    paths = _laid(drawing, span, np.array(page.size) * rng.uniform(0.43, 0.57, 2))
    page.paste(colour, mask=_stamped(page.size, paths, nib, pressure, rng))
    size = (side * 3 // 4, side) if page.height > page.width else (side, side * 3 // 4)
    pose, scale = _pose(page.size, size, rng)
    content = saved(_shot(page, pose, size, rng), "JPEG", quality=int(rng.integers(70, 96)))
    return Scene(f"{kind}, {tool}", content, [pose(path) for path in paths], size, nib * scale)


def _laid(drawing: Drawing, span: float, middle: np.ndarray) -> list[np.ndarray]:
    points = np.concatenate(drawing.paths)
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    return [(path - low - extent / 2) * span / extent.max() + middle for path in drawing.paths]


def _stamped(size: tuple, paths: list, nib: float, pressure: float, rng: Rng) -> Image.Image:
    """A nib that presses harder and softer along each stroke, and is broader where it presses."""
    mask = Image.new("L", size)
    draw = ImageDraw.Draw(mask)
    for path in map(dense, paths):
        wave = np.cos(np.arange(len(path)) / rng.uniform(25, 90) + rng.uniform(-1, 1))
        for point, force in zip(path, np.interp(wave, (-1, 1), (pressure, 1)), strict=True):
            draw.circle(tuple(point), nib * (0.3 + 0.2 * force), int(255 * force))
    tooth = 1 - 0.5 * (1 - pressure) * rng.random(size[::-1], np.float32)
    return Image.fromarray((np.asarray(mask) * tooth).astype(np.uint8))


def _stock(kind: str, rng: Rng) -> Image.Image:
    colour, aspect = STOCKS[kind]
    width, height = PAGE, int(PAGE * aspect)
    page = Image.new("RGB", (width, height), colour)
    draw, gap = ImageDraw.Draw(page), int(rng.integers(38, 75))
    if kind in ("exercise book", "legal pad", "index card"):
        for y in range(2 * gap, height, gap):
            draw.line((0, y, width, y), "#9db8d6", 2)
        red = (0, gap, width, gap) if kind == "index card" else (130, 0, 130, height)
        draw.line(red, "#e08a94", 2)
    if kind == "exercise book":
        for y in (0.15, 0.5, 0.85):
            draw.circle((55, y * height), 17, "#3b342e")
    if kind == "graph paper":
        for n, at in enumerate(range(0, height, gap // 2)):
            for line in ((0, at, width, at), (at, 0, at, height)):
                draw.line(line, "#9cc7ad", 1 if n % 5 else 2)
    if kind == "printer paper":  # print on the other side
        for y in range(120, height - 120, 44):
            draw.text((110, y), "ti fo edis rehto eht no tnirp " * 2, "#eeeef1", font_size=32)
    if kind.endswith("board"):
        draw.rectangle(
            (0, 0, width, height), outline=str(rng.choice(["#a7a9ad", "#8a6238"])), width=22
        )
    return page


def _pose(page: tuple, size: tuple, rng: Rng) -> tuple[ProjectiveTransform, float]:
    """From the page to the photo, which it may overflow."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * page
    scale, angle = min(np.divide(size, page)) * rng.uniform(0.6, 1.35), rng.uniform(-0.2, 0.2)
    turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    seen = (corners - np.divide(page, 2)) @ turn * scale * rng.uniform(0.93, 1.07, (4, 2))
    return ProjectiveTransform.from_estimate(corners, seen + np.divide(size, 2)), scale


@cache
def _backdrops() -> list[Image.Image]:
    photos = (
        data.brick,
        data.gravel,
        data.grass,
        data.coffee,
        data.chelsea,
        data.moon,
        data.rocket,
    )
    return [Image.fromarray(photo()).convert("RGB") for photo in photos]


def _shot(page: Image.Image, pose: ProjectiveTransform, size: tuple, rng: Rng) -> Image.Image:
    """Under a lamp of some colour, past the shadow of the phone, through a lens that vignettes."""
    table = _backdrops()[rng.integers(len(_backdrops()))].resize(size, Image.Resampling.BILINEAR)
    back = np.linalg.inv(pose.params)
    terms = (back / back[2, 2]).ravel()[:8].tolist()
    laid = page.convert("RGBA").transform(
        size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR
    )
    table.paste(laid, mask=laid)
    shade = Image.new("L", (160, 160), 255)
    ImageDraw.Draw(shade).circle(
        tuple(rng.uniform(0, 160, 2)), rng.uniform(20, 70), int(rng.uniform(90, 255))
    )
    y, x = np.ogrid[-1:1:160j, -1:1:160j]
    lamp = (1 - rng.uniform(0.05, 0.25) * (x**2 + y**2)) * (1 + rng.uniform(-0.25, 0.25) * x)
    light = np.asarray(shade.filter(ImageFilter.GaussianBlur(rng.uniform(1, 8)))) / 255 * lamp
    field = np.asarray(
        Image.fromarray(light.astype(np.float32)).resize(size, Image.Resampling.BILINEAR)
    )
    warmth = rng.uniform(-0.1, 0.22)
    gains = np.float32(rng.uniform(0.5, 0.95)) * np.array([1 + warmth, 1, 1 - warmth], np.float32)
    linear = (
        np.asarray(table.filter(ImageFilter.BoxBlur(rng.uniform(0.3, 1.3)))) / np.float32(255)
    ) ** 2
    levels = 255 * np.sqrt(linear * field[..., None] * gains)
    levels += rng.uniform(1.5, 5) * rng.standard_normal(levels.shape, np.float32)
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8)).filter(ImageFilter.DETAIL)


def _screenshot(drawing: Drawing, kind: str, rng: Rng) -> Scene:
    size = (1600, 1000) if kind == "paint program" else (1080, 2340)
    (width, height), dark = size, rng.random() < 0.35
    chrome, text = ("#202124", "#e8eaed") if dark else ("#f1f3f4", "#202124")
    image = Image.new("RGB", size, "black" if kind == "photo viewer" else chrome)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(22 if width > height else 40)
    canvas = {
        "notes app": (0, 260, width, height - 240),
        "paint program": (110, 150, width - int(rng.integers(30, 400)), height - 60),
        "photo viewer": (0, 630, width, 1710),
    }[kind]
    at_night = dark and kind == "notes app"
    draw.rectangle(canvas, "#121212" if at_night else "white")
    draw.text((30, 20), "File   Edit   View   Image" if width > height else "12:30", text, font)
    draw.text((width - 230, 20), "LTE  83%", text, font)
    draw.text((30, 90 if width > height else 150), "Untitled drawing", text, font)
    for n in range(6):
        x, y = (30, 170 + 70 * n) if width > height else (90 + 165 * n, height - 170)
        draw.regular_polygon((x + 25, y + 25, 26), 3 + n, outline=text, width=3)
    low, high = np.array(canvas[:2]), np.array(canvas[2:])
    span, nib = (high - low).min() * rng.uniform(0.3, 0.75), rng.uniform(3, 20)
    paths = _laid(drawing, span, low + (high - low) * rng.uniform(0.42, 0.58, 2))
    colour = str(rng.choice(["white" if at_night else "black", "#1a73e8", "#d93025", "#f29900"]))
    image.paste(colour, mask=_stamped(size, paths, nib, 1, rng))
    return Scene(kind, saved(image, str(rng.choice(["PNG", "JPEG"]))), paths, size, nib)


def _glyph(drawing: Drawing, rng: Rng) -> Scene:
    """Bold, and cut out with little or no margin."""
    nib = rng.uniform(25, 70)
    paths = _laid(drawing, 400, np.array([300, 300]))
    mask = _stamped((600, 600), paths, nib, 1, rng)
    box = np.add(mask.getbbox(), np.array([-1, -1, 1, 1]) * rng.integers(0, 20))
    image = Image.new("RGB", mask.size, str(rng.choice(["white", "#fff4d6", "#dfe9f5"])))
    image.paste(str(rng.choice(["black", "#7b1113", "#12355b"])), mask=mask)
    cut = image.crop(tuple(box.tolist()))
    return Scene("glyph", saved(cut), [path - box[:2] for path in paths], cut.size, nib)
