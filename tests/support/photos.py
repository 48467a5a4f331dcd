"""Made-up photos and screenshots of a drawing, and whether a reading of one is right.

The image reader was tuned on these. It is scored on those of benchmarks/photo_scenes.py.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from scipy import ndimage
from scipy.spatial import KDTree

from generation.ink.geometry import ink_length
from tests.support.letters import saved

PENS = {  # colour, width as a share of the drawing's span, and how unevenly it inks
    "ballpoint": ((35, 45, 140), (0.008, 0.02), 0.25),
    "fading": ((40, 50, 130), (0.008, 0.02), 0.65),
    "pencil": ((140, 140, 145), (0.008, 0.022), 0.3),
    "felt": ((25, 25, 30), (0.02, 0.05), 0.1),
    "red": ((200, 40, 45), (0.012, 0.04), 0.15),
    "marker": ((20, 110, 70), (0.04, 0.09), 0.2),
}
PAPERS = ("plain", "lined", "squared", "dotted")
KINDS = (
    *PAPERS,
    *(f"{p} on a desk" for p in PAPERS),
    "note",
    "whiteboard",
    "chalk",
    "screen",
    "bold",
)


@dataclass(frozen=True)
class Scene:
    name: str
    content: bytes
    paths: list  # the pen's paths, in px
    size: tuple
    width: float  # px, of the pen


def is_right(scene, picture):
    """Every stroke and dot is there, and nothing else is."""
    scale = picture.pixels.shape[1] / scene.size[0]
    paths = [dense(path) * scale for path in scene.paths]
    truth, inked = np.concatenate(paths), np.argwhere(picture.mask)[:, ::-1] + 0.5
    if not len(inked):
        return False
    slack = max(2, 0.02 * np.ptp(truth, axis=0).max())
    ink = KDTree(inked)
    found = [ink.query(path)[0] <= slack for path in paths]
    stray = KDTree(truth).query(inked)[0] > slack + scene.width * scale / 2
    owners = ndimage.label(picture.mask, np.ones((3, 3)))[0][picture.mask]
    return bool(
        np.concatenate(found).mean() >= 0.97
        and min(each.mean() for each in found) >= 0.8
        and stray.mean() <= 0.02
        and set(owners[stray]) <= set(owners[~stray])
    )


def scene(drawing, kind, rng, side=1000):
    size = (side, side * 3 // 4)[:: rng.choice([1, -1])]
    if kind == "screen":
        return _screen(drawing, rng)
    if kind == "bold":
        return _bold(drawing, rng)
    pen = rng.choice(list(PENS)[3:] if kind == "whiteboard" else list(PENS))
    colour, widths, uneven = PENS[pen]
    on_desk = kind.endswith("desk") or kind == "note" or (kind not in PAPERS and rng.random() < 0.5)
    half = np.array(size) / 2 * (rng.uniform(0.6, 0.98, 2) if on_desk else 1.6)
    half = np.full(2, min(size) * rng.uniform(0.18, 0.35)) if kind == "note" else half
    span = min(*(2 * half), *size) * rng.uniform(0.25, 0.65)
    width = max(1.5, span * rng.uniform(*widths))
    view = _View(rng, size)
    paths = [view(path) for path in _placed(drawing, span, rng.uniform(-0.1, 0.1, 2) * span)]
    rgb = _sheet(kind, half, view, rng)
    if kind.startswith(PAPERS) and rng.random() < 0.6:
        rgb = rgb * _litter(np.minimum(half, np.array(size) / 2), span, view, rng)
    ink = _cover(size, paths, width) * (1 - uneven * _clouds(rng, size, 25))
    ink = ink * (1 - 0.35 * rng.random(ink.shape) * (pen == "pencil" or kind == "chalk"))
    rgb = (
        rgb + ink * (235 - rgb)
        if kind == "chalk"
        else rgb * (1 - ink * (1 - np.divide(colour, 255)))
    )
    content = _photographed(rgb, rng)
    return Scene(f"{kind}, {pen}", content, paths, size, width)


class _View:
    """From the page, whose middle is at zero, to the photo: turned, tilted and curled."""

    def __init__(self, rng, size):
        self.size, self.turn = size, np.exp(1j * rng.normal(0, 0.12))
        self.tilt, self.curl = rng.normal(0, 0.1, 2) / max(size), rng.normal(0, 0.012) / max(size)
        self.middle = np.array(size) * rng.uniform(0.44, 0.56, 2)

    def __call__(self, points):
        points = np.array(points, float)
        points[:, 1] += self.curl * points[:, 0] ** 2
        turned = (points @ (1, 1j)) / (1 + points @ self.tilt) * self.turn
        return np.column_stack([turned.real, turned.imag]) + self.middle

    def line(self, start, end):
        return self(np.linspace(start, end, 12))


def _sheet(kind, half, view, rng):
    size, (x, y) = view.size, half
    tints = {"note": [(250, 235, 110), (250, 170, 190)], "chalk": [(45, 70, 55), (35, 35, 40)]}
    tint = rng.choice(tints.get(kind, [(245, 245, 240), (240, 230, 205), (235, 238, 245)]))
    rgb = tint * (1 - 0.04 * _clouds(rng, size, 3))
    gap = rng.uniform(22, 70)
    rows, columns = np.arange(gap - y, y, gap), np.arange(gap - x, x, gap)
    printed = []
    if kind.startswith(("lined", "squared")):
        printed += [view.line((-x, at), (x, at)) for at in rows]
    if kind.startswith("squared"):
        printed += [view.line((at, -y), (at, y)) for at in columns]
    if kind.startswith("dotted"):
        printed += [view([(a, b)]) for a in columns for b in rows]
    shade = rng.choice([(0.35, 0.22, 0.08), (0.3, 0.3, 0.3), (0.15, 0.15, 0.1), (0.5, 0.45, 0.35)])
    rgb = rgb * (1 - shade * _cover(size, printed, rng.uniform(1, 2.5) + kind.startswith("dotted")))
    if kind.startswith("lined"):
        at = -0.7 * min(x, size[0] / 2)
        rgb = rgb * (1 - (0.05, 0.4, 0.4) * _cover(size, [view.line((at, -y), (at, y))], 2))
    if kind in ("whiteboard", "chalk"):  # what was wiped off
        wiped = [view(rng.normal(0, 200, (4, 2))) for _ in range(3)]
        rgb = rgb + 0.06 * (128 - rgb) * _cover(size, wiped, rng.uniform(5, 30))
    corners = [(-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)]
    outline = Image.new("L", size)
    edge = np.concatenate([view.line(*corners[n : n + 2]) for n in range(4)])
    ImageDraw.Draw(outline).polygon(edge.ravel().tolist(), 255)
    sheet = np.asarray(outline.filter(ImageFilter.BoxBlur(1)))[..., None] / 255
    shadow = np.roll(np.asarray(outline.filter(ImageFilter.BoxBlur(3))), (3, 2), (0, 1))
    return sheet * rgb + (1 - sheet) * _desk(size, rng) * (1 - shadow[..., None] / 700)


def _litter(half, span, view, rng):
    """What else a page may have: the share of its light that each pixel keeps."""
    image = Image.new("RGB", view.size, "white")
    pen, (x, y) = ImageDraw.Draw(image), half

    def line(start, end, colour, width):
        pen.line(view.line(start, end).ravel().tolist(), colour, int(width))

    match rng.integers(6):
        case 0:  # punched holes, or a spiral binding
            for at in view(
                np.linspace((-0.9 * x, -0.8 * y), (-0.9 * x, 0.8 * y), rng.choice([3, 20]))
            ):
                pen.circle(tuple(at), 9, "#444")
        case 1:  # a printed heading
            pen.text(
                tuple(view([(-0.7 * x, -0.9 * y)])[0]), "Date ____  No. 12", "#445", font_size=22
            )
        case 2:  # a fold
            line((-1.2 * x, rng.normal() * 60), (1.2 * x, rng.normal() * 60), "#ddd", 4)
        case 3:  # the pen, put down beside the drawing
            line(
                (0.75 * span, -0.2 * y),
                (span, rng.uniform(0.6, 2) * y),
                "#236",
                rng.uniform(14, 36),
            )
        case 4:  # crumbs
            for at in view(rng.uniform(-1, 1, (25, 2)) * half):
                pen.circle(tuple(at), rng.uniform(0.5, 1.3), "#bbb")
        case 5:  # a thumb
            line((1.3 * x, y), (0.75 * x, 0.7 * y), "#c98", rng.uniform(50, 120))
    return np.asarray(image, np.float32) / 255


def _desk(size, rng):
    colour = rng.choice(
        [(110, 70, 40), (200, 165, 120), (40, 40, 45), (150, 150, 150), (230, 228, 225)]
    )
    image = Image.new("RGB", size, tuple(colour.tolist()))
    if rng.random() < 0.35:  # granite, or a cloth
        flecks = _clouds(rng, size, int(rng.integers(4, 40)))
        image = Image.fromarray((colour * (2.5 * flecks - 0.3).clip(0.15, 1.1)).astype(np.uint8))
    for _ in range(rng.integers(4)):  # pens, cables and keys
        points = (rng.random((rng.integers(2, 4), 2)) * size).ravel().tolist()
        ImageDraw.Draw(image).line(
            points, tuple(rng.integers(0, 255, 3).tolist()), int(rng.integers(6, 40))
        )
    streaks = Image.fromarray(rng.random((size[1] // 5, 8), np.float32)).resize(
        size, Image.Resampling.BICUBIC
    )
    return np.asarray(image) * (1 - rng.uniform(0, 0.35) * np.asarray(streaks)[..., None])


def _photographed(rgb, rng):
    size = rgb.shape[1::-1]
    y, x = np.ogrid[: size[1], : size[0]]
    along = (x - size[0] * rng.random()) * rng.normal() + (
        y - size[1] * rng.random()
    ) * rng.normal()
    shadow = 1 - rng.choice([0, 0.25, 0.45]) * (1 + np.tanh(along / rng.uniform(4, 80))) / 2
    lit = rgb * shadow[..., None] * (1 - 0.3 * _clouds(rng, size, 500)) * rng.uniform(0.75, 1.05)
    image = Image.fromarray(lit.clip(0, 255).astype(np.uint8))
    levels = np.asarray(image.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 1.2))))
    levels = levels + rng.uniform(1, 5) * rng.standard_normal((*size[::-1], 1), np.float32)
    noisy = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
    return saved(noisy, "JPEG", quality=int(rng.integers(60, 95)))


def _screen(drawing, rng):
    size = [(750, 1624), (1440, 900), (820, 1180)][rng.integers(3)]
    paper, text = [("white", "black"), ("#1c1c1e", "white"), ("#fdf6e3", "#333")][rng.integers(3)]
    image = Image.new("RGB", size, paper)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(int(rng.integers(18, 34)))
    bar, fill = size[1] * rng.uniform(0.06, 0.12), rng.choice([paper, "#888", "#2458b3", "black"])
    pen.rectangle((0, 0, size[0], bar), fill)
    pen.rectangle((0, size[1] - bar, size[0], size[1]), fill)
    pen.text((40, 12), "9:41   < Notes", text, font)
    pen.rounded_rectangle((size[0] - 90, 18, size[0] - 40, 40), 5, text)
    if rng.random() < 0.5:
        pen.line((0, bar, size[0], bar), "#999", 2)
        for at in np.linspace(60, size[0] - 60, 5):
            pen.circle((at, size[1] - bar / 2), 18, outline=text, width=3)
    pen.line((size[0] * 0.35, size[1] - 12, size[0] * 0.65, size[1] - 12), text, 8)
    if size[0] > size[1] and rng.random() < 0.7:  # a canvas in a window, beside its tools
        pen.rectangle((240, bar + 20, size[0] - 240, size[1] - bar - 20), outline="#999", width=2)
        for n, at in enumerate(np.arange(bar + 40, size[1] - bar - 60, 70)):
            pen.rectangle((30, at, 70, at + 40), f"hsl({n * 50}, 70%, 50%)", text, 2)
            pen.text((size[0] - 200, at), f"Layer {n}", text, font)
    span = min(size[0], size[1] - 2 * bar) * rng.uniform(0.25, 0.75)
    paths = _placed(drawing, span, np.array(size) / 2 + rng.uniform(-0.1, 0.1, 2) * span)
    width = rng.uniform(2, 14)
    for path in paths:
        mask = Image.fromarray((_cover(size, [path], width)[..., 0] * 255).astype(np.uint8))
        image.paste(str(rng.choice([text, text, text, "#e33", "#999"])), mask=mask)
    return Scene("screen", saved(image, rng.choice(["PNG", "JPEG"])), paths, size, width)


def _bold(drawing, rng):
    span = rng.uniform(100, 500)
    width, margin = span * rng.uniform(0.02, 0.17), rng.choice([0, 3, 12, 60])
    paths = _placed(drawing, span, 0)
    low, high = np.concatenate(paths).min(axis=0), np.concatenate(paths).max(axis=0)
    paths = [path - low + width / 2 + margin for path in paths]
    size = tuple(int(side) for side in high - low + width + 2 * margin)
    ink = _cover(size, paths, width)[..., 0]
    levels = ink if margin and rng.random() < 0.3 else 1 - ink
    return Scene(
        "bold", saved(Image.fromarray((levels * 255).astype(np.uint8))), paths, size, width
    )


def _placed(drawing, span, middle):
    points = np.concatenate(drawing.paths)
    centre, scale = (
        (points.min(axis=0) + points.max(axis=0)) / 2,
        span / max(np.ptp(points, axis=0).max(), 1),
    )
    return [(path - centre) * scale + middle for path in drawing.paths]


def _cover(size, paths, width):
    """How much of each pixel the pen covers, with a last axis of one."""
    image = Image.new("L", (size[0] * 2, size[1] * 2))
    pen = ImageDraw.Draw(image)
    for path in paths:
        pen.line((path * 2).ravel().tolist(), 255, round(2 * width))
        for point in path * 2:
            pen.circle(tuple(point), width - 0.5, 255)
    return np.asarray(image.reduce(2), np.float32)[..., None] / 255


def _clouds(rng, size, across):
    """Smooth noise from 0 to 1, whose features are about `across` px."""
    coarse = Image.fromarray(rng.random((size[1] // across + 2, size[0] // across + 2), np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BILINEAR))[..., None]


def dense(path):
    along = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
    steps = np.linspace(0, along[-1], int(ink_length([path])) + 1)
    return np.column_stack([np.interp(steps, along, axis) for axis in path.T])
