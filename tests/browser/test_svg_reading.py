"""The SVG reader puts each line where Chromium draws it."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from generation.ink import sources
from generation.ink.geometry import respaced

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


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport={"width": SIDE, "height": SIDE})


@pytest.mark.parametrize("body", BODIES, ids=range(len(BODIES)))
def test_lines_lie_on_chromiums_ink(tab, body):
    document = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{SIDE}" height="{SIDE}" viewBox="0 0 200 200" fill="none" stroke="#000">'
        f"{body}</svg>"
    )
    tab.set_content(f'<body style="margin: 0">{document}')
    [painted] = sources.read_upload("a.png", tab.screenshot())
    [read] = sources.read_upload("a.svg", document.encode())
    theirs = (np.argwhere(painted.ink.pixels > 64)[:, ::-1] + 0.5) * 200 / SIDE
    ours = np.concatenate([respaced(path, 0.5) for path in read.ink.paths])
    assert KDTree(theirs).query(ours)[0].max() < 1
    assert KDTree(ours).query(theirs)[0].max() < 2.5  # a mitred corner reaches past its line
