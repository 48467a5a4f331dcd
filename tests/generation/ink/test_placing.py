"""A source is scaled as a whole, so that its canvas makes no difference."""

import numpy as np
import pytest

from generation.ink import groups, ndjson
from generation.ink.drawing import FRAME, Drawing
from generation.ink.errors import InputError
from generation.ink.picture import Picture
from generation.ink.placing import placed
from generation.ink.raster import rasterize
from tests.support.letters import LETTERS, handwritten

SIZES = np.array([0.5, 0.6, 0.7, 0.8, 0.9, 1.0])


@pytest.fixture
def source(rng):
    pairs = zip(LETTERS, SIZES, strict=True)
    return [handwritten(name, rng).fitted(80 * size) for name, size in pairs]


def spans(inks):
    def points(ink):
        if isinstance(ink, Drawing):
            return ink.points[:, :2]
        return np.argwhere(ink.mask) * FRAME / len(ink.mask)

    return np.array([np.ptp(points(ink), axis=0).max() for ink in inks])


@pytest.mark.parametrize(("scale", "shift"), [(2.44, 0), (0.01, 0), (1, -52), (9, (700, -40))])
def test_strokes_come_out_the_same_from_any_canvas(source, scale, shift):
    moved = [drawing.moved(scale, np.broadcast_to(shift, 2)) for drawing in source]
    for one, other in zip(placed(source), placed(moved), strict=True):
        assert np.allclose(one.points[:, :2], other.points[:, :2])
        assert 0 < other.points[:, :2].min() < other.points[:, :2].max() < FRAME
    assert spans(placed(moved)) / spans(placed(moved))[-1] == pytest.approx(SIZES)


def test_made_up_times_do_not_betray_the_canvas(source):
    small, large = (
        placed([Drawing.from_paths(d.moved(scale).paths) for d in source]) for scale in (1, 8)
    )
    assert [d.duration for d in small] == pytest.approx([d.duration for d in large])


@pytest.mark.parametrize(("size", "margin"), [(105, 0), (256, 0), (256, 400), (760, 0)])
def test_images_keep_their_proportions_on_any_canvas(source, size, margin):
    images = [Picture(np.pad(rasterize(d, size, 2).pixels, (margin, 0))) for d in source]
    found = placed(images)
    assert len({image.pixels.shape for image in found}) == 1
    assert spans(found) == pytest.approx(spans(placed(source)), rel=0.05)


def test_sizes_are_dropped_only_where_screens_differed(source):
    screens = [1, 6, 2, 1, 4, 9]
    assert spans(placed([d.moved(s) for d, s in zip(source, screens, strict=True)])) == (
        pytest.approx(np.full(6, 72), abs=0.01)
    )
    on_one_pad = spans(placed([d.fitted(10 * s) for d, s in zip(source, screens, strict=True)]))
    assert on_one_pad[1] / on_one_pad[0] == pytest.approx(6)


def test_an_outlier_does_not_shrink_the_rest(source):
    *rest, outlier = spans(placed([*source, source[0].moved(100)]))
    assert min(rest) > 20 and outlier < FRAME


def test_dots_and_mixed_sources_keep_their_order(source):
    dot = Drawing.from_paths([[(900, 900)]])
    assert placed([dot])[0].points[0, :2] == pytest.approx([52, 52])
    mixed = placed([source[0], rasterize(source[1]), dot])
    assert [type(ink) for ink in mixed] == [Drawing, Picture, Drawing]
    with pytest.raises(InputError, match="blank"):
        placed([Picture(np.zeros((9, 9), np.uint8))])


def test_a_file_off_the_frame_keeps_its_drawings_sizes(source, tmp_path):
    path = tmp_path / "people.ndjson"
    path.write_text("".join(ndjson.write_line("a", d.moved(2.44)) for d in source))
    found = spans(groups.read(path)["a"])
    assert found / found[-1] == pytest.approx(SIZES, abs=1e-3)
