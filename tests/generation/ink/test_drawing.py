import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.ink import ndjson, sources, store
from generation.ink.drawing import MAX_POINTS, MAX_STROKES, Drawing
from generation.ink.errors import InputError
from generation.ink.geometry import path_length
from generation.ink.raster import film, rasterize
from generation.ink.smoothing import smoothed
from tests.support.letters import letter

points = st.tuples(st.floats(2, 103), st.floats(2, 103), st.integers(0, 60_000))
drawings = st.lists(st.lists(points, min_size=1, max_size=12), min_size=1, max_size=5).map(Drawing)


@given(drawings)
def test_time_starts_at_zero_and_never_runs_backwards(drawing):
    times = drawing.points[:, 2]
    assert times[0] == 0
    assert (np.diff(times) >= 0).all()


def test_a_clock_that_restarts_with_each_stroke_keeps_each_strokes_pace():
    drawing = Drawing(([[0, 0, 0], [9, 9, 400]], [[5, 0, 0], [5, 9, 250]]))
    assert drawing.points[:, 2].tolist() == [0, 400, 400, 650]


@pytest.mark.parametrize(
    ("strokes", "cause"),
    [
        ([], "empty"),
        ([[[1, np.nan, 0]]], "NaN"),
        ([[[1, 1e300, 0]]], "too large"),
        ([[[1, 1]]], "Stroke 1"),
        ([[[1, 1, 0]]] * (MAX_STROKES + 1), "201 strokes"),
        ([np.zeros((MAX_POINTS + 1, 3))], "50,001 points"),
    ],
)
def test_bad_strokes_are_refused_by_name(strokes, cause):
    with pytest.raises(InputError, match=cause):
        Drawing(strokes)


@given(drawings)
def test_smoothing_keeps_the_strokes_and_their_ends(drawing):
    for before, after in zip(drawing.strokes, smoothed(drawing).strokes, strict=True):
        assert after[[0, -1], :2] == pytest.approx(before[[0, -1], :2], abs=1e-3)
        assert path_length(after) <= path_length(before) + 1e-3


def test_smoothing_hides_a_mouses_whole_pixel_steps():
    x = np.linspace(10, 90, 200)
    mouse = Drawing.from_paths([np.c_[x, 20 + 0.5 * x].round()])
    x, y = smoothed(mouse).paths[0][3:-3].T
    assert np.std(y - 0.5 * x) < 0.06 < 0.2 < np.std(mouse.points @ (-0.5, 1, 0))


@given(drawings)
def test_storing_loses_nothing(drawing):
    back = store.from_bytes(store.to_bytes(drawing))
    assert [s.tolist() for s in back.strokes] == [s.tolist() for s in drawing.strokes]


@pytest.mark.parametrize("draw", [rasterize, film])
def test_storing_keeps_a_picture_whole(draw):
    picture = draw(letter())
    np.testing.assert_equal(vars(store.from_bytes(store.to_bytes(picture))), vars(picture))


@given(drawings)
def test_ndjson_gives_back_what_was_written(drawing):
    [entry] = sources.read_upload("a.ndjson", ndjson.write_line('a "b"\n', drawing).encode())
    name, back = entry.fields["target"], entry.ink
    assert name == 'a "b"\n'
    assert back.points == pytest.approx(drawing.points, abs=0.0051)
