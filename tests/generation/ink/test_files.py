import io
import json
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from generation.ink import archive, files, images, ndjson, omniglot, sheets, svg
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.raster import rasterize
from tests.support.letters import letter, overlap, painted, saved

STROKES = "START\n10.5,-20,0\n30,-40,50\nBREAK\n7,-8,90\nBREAK\n"
LINE = b'{"word": "cat", "drawing": [[[0, 255], [0, 100]], [[40], [50]]]}\n'


def zipped(contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in contents.items():
            file.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        STROKES,
        "\ufeff" + STROKES.replace("\n", "\r\n\r\n"),
        STROKES.lower().replace(",", "; "),
        STROKES.replace(",", "\t").removesuffix("BREAK\n"),
        STROKES.replace("START", "START,,").replace("BREAK", '"BREAK",,'),
        STROKES.replace(",", ";").replace(".", ","),
        "Drawer 7, second try\n" + STROKES,
    ],
)
def test_a_stroke_file_reads_the_same_however_it_was_saved(text):
    strokes = omniglot.parse_strokes(text.encode()).strokes
    assert [s.tolist() for s in strokes] == [[[10.5, 20, 0], [30, 40, 50]], [[7, 8, 90]]]


def test_a_quick_draw_line_is_fitted_into_the_frame_and_timed():
    [named] = files.decode("CAT.NDJSON", LINE)
    assert named.name == "CAT"
    assert named.ink.paths[0][:, 0].tolist() == pytest.approx([16, 88])
    assert named.ink.strokes[1][0, 2] > named.ink.strokes[0][-1, 2] > 0


@pytest.mark.parametrize(
    ("scale", "shift", "kept"),
    [
        (1, 0, True),
        (1, 25, True),
        (1.6, 0, False),
        (4, 0, False),
        (1, -105, False),
        (0.3, 0, False),
    ],
)
@pytest.mark.parametrize("suffix", [".ndjson", ".txt"])
def test_strokes_from_another_canvas_are_fitted_and_never_cropped(suffix, scale, shift, kept):
    drawn = letter("T").moved(scale, (0, shift))
    rows = ("".join(f"{x},{-y},{t}\n" for x, y, t in stroke) for stroke in drawn.strokes)
    text = "BREAK\n".join(rows) if suffix == ".txt" else ndjson.write_line("t", drawn)
    [named] = files.decode(f"t{suffix}", text.encode())
    expected = drawn if kept else letter("T").fitted()
    assert named.ink.points[:, :2] == pytest.approx(expected.points[:, :2], abs=0.02)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"START\n1,2\n", "a.txt: Line 2"),
        ("a.txt", b"1,2,1,0,0\n3,N/A,0,1,0\n4,5,0,1,0\n", "Line 2 should be a row of stroke-5"),
        ("a.txt", b"1 2 0\n3 4 1\n5 6\n", "Line 3 should be a row of stroke-3"),
        ("a.txt", b"START\n1,nan,3\n", "NaN"),
        ("a.ndjson", LINE + LINE[:30], "a.ndjson, line 2: This is not one whole JSON"),
        ("a.ndjson", b'{"drawing": [[[1, NaN], [1, 2]]]}', "NaN"),
        ("a.ndjson", b'{"drawing": [[[1, 2], [1]]]}', "Stroke 1"),
        ("a.ndjson", b'{"drawing": []}', "empty"),
        ("a.ndjson", b"[" * 100_000, "JSON"),
        ("a.ndjson", b"\n\n", "empty"),
        ("a.png", b"", "empty"),
        ("a.png", b"hello", "not a PNG"),
        ("a.png", saved(painted())[:300], "cut short"),
        ("a.pdf", b"%PDF", "PNG, JPEG"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_with_its_fault(name, content, cause):
    with pytest.raises(InputError, match=cause):
        files.decode(name, content)


anything = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("drawing"), inner),
)


@given(anything, st.text("START BREAK\n0123456789.,;-e", max_size=60))
def test_readers_give_a_drawing_or_a_refusal(value, text):
    for name, content in (("a.ndjson", json.dumps({"drawing": value})), ("a.txt", text)):
        try:
            [named] = files.decode(name, content.encode())
        except InputError as error:
            assert str(error).startswith(name)
        else:
            assert np.isfinite(named.ink.points).all()


def test_a_zip_and_its_folder_give_the_same_records(tmp_path):
    contents = {
        "set/Runes/character02/0002_01.txt": STROKES,
        "set/Runes/character01/0001_12.txt": STROKES,
        "__MACOSX/set/Runes/character01/._0001_12.txt": "\0",
    }
    (tmp_path / "set.zip").write_bytes(zipped(contents))
    zipfile.ZipFile(tmp_path / "set.zip").extractall(tmp_path)
    for sources in (["set.zip"], ["set"], ["set/Runes"], ["set.zip", "set"]):
        records = omniglot.read_strokes(*(tmp_path / source for source in sources))
        assert [(r.alphabet, r.character, r.drawer, len(r.ink.strokes)) for r in records] == [
            ("Runes", "character01", 12, 2),
            ("Runes", "character02", 1, 2),
        ]
    assert [named.name for named in files.read(tmp_path / "set.zip")] == ["0001_12", "0002_01"]


def test_linked_folders_are_read_and_a_loop_of_links_ends(tmp_path):
    for name in ("runs/first", "elsewhere"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "a.txt").write_text(name)
    (tmp_path / "runs/second").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "runs/first/back").symlink_to(tmp_path / "runs")
    found = {str(member.path): member.read() for member in archive.members(tmp_path / "runs")}
    assert found == {"first/a.txt": b"runs/first", "second/a.txt": b"elsewhere"}


def test_a_folder_of_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_MEMBERS", 2)
    for name in "abc":
        (tmp_path / name).touch()
    with pytest.raises(InputError, match="limit of 2 files"):
        archive.members(tmp_path)


def test_a_zip_bomb_is_refused_unread():
    [bomb] = archive.members(zipped({"a.png": bytes(archive.MAX_FILE_BYTES + 2**20)}))
    with pytest.raises(InputError, match="51 MB; the limit is 50 MB"):
        bomb.read()


@given(st.data())
def test_a_damaged_zip_is_read_truly_or_refused(data):
    content = bytearray(zipped({"a.txt": STROKES}))
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        found = [member.read() for member in archive.members(bytes(content))]
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert found in ([], [STROKES.encode()])


@pytest.mark.parametrize("name", ["P", "F"])
def test_rendering_agrees_with_pillow(name):
    theirs = np.asarray(painted(name, 840, 40, mode="L").reduce(8)) < 128
    assert overlap(rasterize(letter(name)).mask, theirs) > 0.93


def test_a_gif_draws_the_strokes_in_order_and_reads_back():
    content = sheets.gif([letter("T")])
    movie = images.read_movie(content)
    bar, stem = (44, 60), (150, 104)
    assert (movie.stroke[bar], movie.stroke[stem]) == (0, 1)
    assert movie.arrival[bar] < movie.arrival[44, 150] < movie.arrival[stem]


def test_a_sheet_puts_each_target_before_its_row(tmp_path):
    rows = [(files.Named(name, letter(name)), [letter("C")] * 2) for name in "FZ"]
    files.write_rows(tmp_path / "new" / "sheet.png", rows)
    sheet = np.asarray(Image.open(tmp_path / "new" / "sheet.png").convert("L").reduce(2)) < 128
    cells = sheet.reshape(2, 105, 3, 105).swapaxes(1, 2).reshape(6, 105, 105)
    seen = [max("FZC", key=lambda n: overlap(cell, rasterize(letter(n)).mask)) for cell in cells]
    assert "".join(seen) == "FCCZCC"


def test_svg_has_a_time_for_each_point_and_shows_a_dot():
    dotted = Drawing.from_paths([*letter("T").paths, [[80, 80]]])
    paths = list(ElementTree.fromstring(svg.figure(dotted)))
    assert [path.get("d").count("L") + 1 for path in paths] == [
        len(path.get("data-times").split()) for path in paths
    ]
    assert paths[2].get("d") == "M80.5 80.5L80.5 80.5"


def test_svg_outlines_a_picture_with_the_same_area():
    picture = rasterize(letter("Z"))
    [path] = ElementTree.fromstring(svg.figure(picture))
    x, y = np.array([p.split() for p in path.get("d").strip("MZ").split("L")], float).T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(
        picture.mask.sum(), rel=0.05
    )
