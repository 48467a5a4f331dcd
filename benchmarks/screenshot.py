"""Takes the README's picture of the site: `python -m benchmarks.screenshot`. Needs Chromium.

The site runs without the public data, so that the picture holds nobody else's drawings.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps
from playwright.sync_api import sync_playwright

from benchmarks.showcase import EXAMPLES
from tests.support.hands import PHONE, draw, launch
from tests.support.processes import PATIENCE, Site

OUT = Path(__file__).parents[1] / "docs/images/site.webp"
HEIGHT, DESKTOP_WIDTH = 648, 1040  # px of the page
SCALE = 1.25  # px of the picture to each of those
GAP, BEZEL = 24, 6  # px of the picture
INK = "#211d29"


def opened(browser, site, width, **device):
    window = {"viewport": {"width": width, "height": HEIGHT}, "device_scale_factor": SCALE}
    page = browser.new_page(**device | window, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(site.url)
    return page


def desktop(browser, site):
    """A drawing, and the machine's reply."""
    page = opened(browser, site, DESKTOP_WIDTH)
    draw(page, [[*path[:-1:3], path[-1]] for path in EXAMPLES["fish"]], steps=1)
    page.click("#submit")
    page.get_by_text("Nine new ones").wait_for()
    page.mouse.move(0, 0)
    return page.screenshot()


def phone(browser, site):
    """The home page's games."""
    page = opened(browser, site, PHONE["viewport"]["width"], **PHONE)
    heading = page.get_by_role("heading", name="Play with others")
    heading.evaluate("(heading) => scrollTo(0, heading.offsetTop - 20)")
    return page.screenshot()


def in_frame(screenshot, radius):
    image = ImageOps.expand(Image.open(io.BytesIO(screenshot)).convert("RGB"), BEZEL)
    box, mask = (0, 0, image.width - 1, image.height - 1), Image.new("L", image.size)
    ImageDraw.Draw(image).rounded_rectangle(box, radius, outline=INK, width=BEZEL)
    ImageDraw.Draw(mask).rounded_rectangle(box, radius, fill=255)
    image.putalpha(mask)
    return image


def side_by_side(left, right):
    picture = Image.new("RGBA", (left.width + GAP + right.width, left.height))
    picture.paste(left)
    picture.paste(right, (left.width + GAP, 0))
    return picture


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        Site(Path(home), INKLING_DATA=home) as site,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        screens = in_frame(desktop(browser, site), 16), in_frame(phone(browser, site), 36)
    side_by_side(*screens).save(OUT, quality=92)
    print(f"{OUT}: {OUT.stat().st_size / 1000:.0f} KB")
