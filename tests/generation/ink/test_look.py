import io
import re

import numpy as np
import pytest
from PIL import Image

from generation.ink import sheets, svg
from generation.ink.drawing import Drawing
from generation.ink.extent import Extent
from generation.ink.framing import as_character, as_image, centred
from generation.ink.look import ORDINARY, Look
from tests.support.letters import LETTERS, letter, marks, photographed, word

DOT, DASH = Drawing.from_paths([[(50, 50)]]), Drawing.from_paths([[(45, 50), (60, 50)]])


def inked(content):
    image = Image.open(io.BytesIO(content))
    image.seek(getattr(image, "n_frames", 1) - 1)
    return np.asarray(image.convert("RGB")).min(axis=2) < 160


@pytest.mark.parametrize("drawing", [*map(letter, LETTERS), DOT, DASH])
def test_an_ordinary_character_has_the_ordinary_pen_and_cell_and_keeps_its_size(drawing):
    assert Look.shared_by([drawing]) == ORDINARY
    assert Extent.of(centred(drawing)).span == pytest.approx(Extent.of(drawing).span)
    assert as_image(drawing).pixels.shape == (105, 105)


@pytest.mark.parametrize("render", [sheets.png, sheets.gif])
def test_a_words_letters_stay_apart_and_its_loops_open(render):
    assert marks(inked(render([word()]))) == (10, 2)
    assert marks(inked(render([word()], look=ORDINARY)))[0] < 10


def test_a_words_cell_is_wide_and_holds_all_of_it():
    [figure] = svg.figures([word().moved(1, (0, 30))])
    _, top, width, height = map(int, re.search(r'viewBox="(.*?)"', figure)[1].split())
    assert height < 0.6 * width
    heights = [float(y) for y in re.findall(r"L[\d.]+ ([\d.]+)", figure)]
    assert top < min(heights) - 2 and max(heights) + 2 < top + height


def test_each_row_of_a_mixed_sheet_has_its_own_pen():
    large, small = letter("Z"), letter("Z").fitted(14)
    drawn = svg.sheet([large, large, large.fitted(42), small, small, small.fitted(20)], 3)
    assert re.findall(r'stroke-width="(.*?)"', drawn) == ["3.6"] * 3 + ["0.9"] * 3


def test_a_line_that_is_gone_over_again_can_be_seen():
    line = Drawing.from_paths([[(10, 50), (95, 50), (10, 53), (95, 53)]])
    assert inked(sheets.png([line], look=Look.shared_by([line]))).any(axis=0).mean() > 0.7


@pytest.mark.parametrize("span", [30, 104])
def test_a_word_is_given_the_whole_frame(span):
    assert Extent.of(centred(word(span=span))).width == pytest.approx(94)


def test_an_image_is_measured_like_its_strokes():
    strokes, image = Extent.of(word("PTNC")), Extent.of(photographed(word("PTNC")))
    assert image.is_word and image.character == pytest.approx(strokes.character, rel=0.15)


@pytest.mark.parametrize(
    "ink", [word(), photographed(word()), photographed(word(span=40), width=1)]
)
def test_the_image_that_a_model_gets_keeps_what_omniglots_pen_blots(ink):
    assert marks(as_image(centred(ink)).mask)[0] == 10 > marks(as_character(ink).mask)[0]
