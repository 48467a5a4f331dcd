"""The SVG reader puts each line where Chromium draws it, and none where it hides it."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree

from generation.ink import sources
from generation.ink.framing import resized
from generation.ink.geometry import respaced
from tests.support.letters import overlap

pytestmark = pytest.mark.browser

SIDE = 400
BODIES = [
    '<path d="M20 20c30-20 50 60 80 10s20 40 0 60q-40 30-60 0t-30 20h40v30z m90 90l20 9"/>',
    '<path transform="skewX(20)" d="M30 90a50 20 30 1 0 60-20A9 9 0 0110 10"/>',
    '<g transform="rotate(30 100 100) scale(.5 .9)"><rect x="90" y="40" width="90" height="60"'
    ' rx="20"/><ellipse transform="matrix(1 .3 -.4 1 80 0)" cx="90" cy="90" rx="50" ry="9"/></g>',
    '<circle cx="50%" cy="25%" r="30"/><line x1="5" y1="190" x2="1in" y2="120"/>'
    '<polyline points="120,120 180,130 150,180"/><polygon points="9 9 40 9 9 40"/>',
    '<defs><path id="a" d="M0 0L30 9 9 30"/><g id="b"><use href="#a" x="40"/></g></defs>'
    '<use xlink:href="#a" x="20" y="50" transform="scale(2)"/><use href="#b" y="20"/>',
    '<symbol id="s" viewBox="0 0 10 20"><rect x="1" y="1" width="8" height="18"/></symbol>'
    '<use href="#s" x="30" y="20" width="100" height="60"/>'
    '<use href="#s" x="120" y="90" width="40" height="80"/>',
    '<svg x="100" y="20" width="80" height="80" viewBox="-5 -5 20 20"><rect width="9" height="9"'
    ' stroke-width=".25"/></svg><svg x="20" y="90"><path d="M5 5L50 60"/></svg>'
    '<circle cx="75%" cy="75%" r="9"/>',
]
NET = '<path d="M10 30H190V70H10V110H190V150H10M50 10V190M120 10L150 190"/>'
DISC = '<clipPath id="c"><circle cx="90" cy="90" r="72"/></clipPath>'
RING = "M20 20H170V170H20ZM60 55H110V120H60Z"
# Each has a place for what is drawn: lines, or a fill.
CLIPPED = [
    f'<g clip-path="url(#c)">{{}}</g><defs transform="scale(3)">{DISC}</defs>',
    f'{DISC}<g transform="rotate(20 90 90) scale(.9)" style="clip-path: url(\'#c\')">{{}}</g>',
    f'{DISC}<defs><g id="n">{{}}</g></defs><use href="#n" x="30" clip-path="url(#c)"/>',
    '<style>.k{{clip-path:url(#r)}}</style><g class="k"><g clip-path="url(#c)">{}</g></g>'
    f'{DISC}<clipPath id="r" transform="translate(5 4)">'
    f'<path clip-rule="evenodd" d="{RING}"/></clipPath>',
    f'{DISC}<defs><rect id="r" width="45%" height="125"/></defs>'
    '<clipPath id="d" clip-path="url(#c)"><use href="#r"/>'
    '<rect x="70" y="60" width="120" height="30"/></clipPath><g clip-path="url(#d)">{}</g>',
    '<clipPath id="c" clipPathUnits="objectBoundingBox"><circle cx=".5" cy=".5" r=".42"/>'
    '</clipPath><g clip-path="url(#c)" transform="skewX(9) scale(.8)">{}</g>',
    '<mask id="m" maskUnits="userSpaceOnUse" x="0" y="0" width="80%" height="170">'
    '<rect width="200" height="200" fill="#fff" stroke="none"/>'
    '<circle cx="70" cy="90" r="33" fill="#000" stroke="none"/></mask><g mask="url(#m)">{}</g>',
    '<mask id="m" style="mask-type:alpha" stroke="none">'
    '<circle cx="90" cy="90" r="72" fill="#000"/></mask><g mask="url(#m)">{}</g>',
    '<svg x="20" y="10" width="140" height="60%">{}</svg>',
    '<symbol id="s" viewBox="40 20 120 120">{}</symbol><use href="#s" width="150" height="150"/>',
    '<svg x="9" width="50" height="50" overflow="visible"><g clip-path="url(#no)">{}</g></svg>',
    '{}<circle cx="70" cy="90" r="33" fill="#fff" stroke="none"/>',
    '<g transform="translate(60 -45)">{}</g>',
]
FILL = '<path d="M10 10L190 30 180 190 20 170Z" fill="#000" stroke="none"/>'


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport={"width": SIDE, "height": SIDE})


def svg(body):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{SIDE}" height="{SIDE}" viewBox="0 0 200 200" fill="none" stroke="#000">'
        f"{body}</svg>"
    ).encode()


def both(tab, body):
    """Chromium's pixels, and what the reader makes of the same file."""
    tab.set_content(f'<body style="margin: 0">{svg(body).decode()}')
    painted = np.asarray(Image.open(io.BytesIO(tab.screenshot())).convert("L"))
    [read] = sources.read_upload("a.svg", svg(body))
    return 255 - painted, read.ink


def check_lines(mask, paths):
    theirs = (np.argwhere(mask)[:, ::-1] + 0.5) * 200 / SIDE
    ours = np.concatenate([respaced(path, 0.5) for path in paths])
    assert KDTree(theirs).query(ours)[0].max() < 1
    assert KDTree(ours).query(theirs)[0].max() < 2.5  # a mitred corner reaches past its line


@pytest.mark.parametrize("body", BODIES, ids=range(len(BODIES)))
def test_lines_lie_on_chromiums_ink(tab, body):
    painted, read = both(tab, body)
    check_lines(painted > 64, read.paths)


@pytest.mark.parametrize("body", CLIPPED, ids=range(len(CLIPPED)))
def test_what_chromium_hides_is_cut_from_lines_fills_and_their_outlines(tab, body):
    painted, read = both(tab, body.format(NET))
    check_lines(painted > 64, read.paths)
    painted, read = both(tab, body.format(FILL))
    filled = painted > 127
    assert overlap(resized(read, SIDE).mask, filled) > 0.98
    [beside_a_line] = sources.read_upload("a.svg", svg(f'<path d="M1 1H2"/>{body.format(FILL)}'))
    check_lines(filled & ~ndimage.binary_erosion(filled), beside_a_line.ink.paths[1:])
