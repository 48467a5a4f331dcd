import io
import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from generation.ink import sources, svg
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.look import ORDINARY
from generation.ink.raster import rasterize
from tests.support.letters import letter, overlap

PATHS = [[[10, 20], [30, 20], [25, 5]], [[40, 50], [35, 60]]]
STROKE_3 = [[10, 20, 0], [20, 0, 0], [-5, -15, 1], [15, 45, 0], [-5, 10, 1]]
STROKE_5 = [[x, y, 1 - lift, lift, 0] for x, y, lift in STROKE_3] + [[0, 0, 0, 0, 1]] * 3
LINES = '<path d="M10 20H30l-5-15M40 50 35 60"/>'


def document(body, head='viewBox="0 0 200 100"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {head} fill="none" stroke="red">{body}</svg>'


def clipped(stencil, tag="clipPath", body=LINES):
    name = {"clipPath": "clip-path", "mask": "mask"}[tag]
    return document(f'<{tag} id="c">{stencil}</{tag}><g {name}="url(#c)">{body}</g>')


def inkml(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def npz(*arrays, **named):
    np.savez(buffer := io.BytesIO(), *arrays, **named)
    return buffer.getvalue()


def read(name, content, **options):
    content = content.encode() if isinstance(content, str) else content
    return sources.read_upload(name, content, **options)


def paths(entry):
    return [path.round(6).tolist() for path in entry.ink.paths]


def short(value):
    return str(value)[:24]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.svg", document(LINES)),
        ("a.svg", f"Here it is:\n```svg\n{document(LINES)}\n```"),
        ("a.svg", f"<svg>{LINES}</svg>"),
        ("a.svg", document(f'<rect width="100%" height="100%" fill="white"/>{LINES}')),
        ("a.svg", document(LINES, 'width="8cm" height="4cm" viewBox="-5,-5,200,100"')),
        ("a.svg", document(f'{LINES}<path d="M0 0L9 9" stroke="#fff"/><marker>{LINES}</marker>')),
        ("a.svg", document(f'{LINES}<g class="x">{LINES}</g><style>.x{{display:none}}</style>')),
        ("a.svg", clipped('<rect width="200" height="100"/>')),
        ("a.svg", clipped('<path d="M10 20H30l-5-15ZM40 50 35 60H50Z"/>')),  # along its edges
        ("a.npy", npy(np.array(STROKE_3, np.int16))),
        ("a.npy", npy(np.array([STROKE_3 + [[0, 0, 0]] * 9], np.float32))),
        ("a.npy", npy(STROKE_5)),
        ("a.npy", npy(np.array(STROKE_5) * [1, 1, 0.7, 0.7, 0.7] + [0, 0, 0.1, 0.1, 0.1])),
        ("a.npz", npz(test=[STROKE_5])),
        ("a.json", json.dumps(STROKE_3, indent=2)),
        ("a.json", json.dumps(PATHS)),
        ("a.json", f"```json\n{json.dumps(PATHS)}\n```\n"),
        ("a.ndjson", json.dumps([{"strokes": PATHS}], indent=1)),
        ("a.txt", "".join(f'"{x},0";"{y}";"{lift}"\r\n' for x, y, lift in STROKE_3)),
        ("a.svg", document('<path d="M010 20.H30\n\tL25 05"/><polyline points="40,50 35,60"/>')),
        ("a.txt", "".join(f"{x},{y},{lift}\n" for x, y, lift in STROKE_3)),
        ("a.svg", document(f"{LINES}<text>cat</text>")),
        ("a.ndjson", json.dumps({"drawing": [[[*xy, 0.5] for xy in path] for path in PATHS]})),
        ("a.json", json.dumps({"samples": [{"Strokes": STROKE_5}], "seed": 1})),
        ("a.ndjson", json.dumps({"drawing": STROKE_3})),
        ("a.ndjson", json.dumps({"strokes": PATHS})),
        ("a.inkml", inkml("<trace>10 20, 30 20,25 5</trace><trace>\n40 50, 35 60\n</trace>")),
        ("a.inkml", inkml("<trace>10 20,'20'0,\"-25\"-15</trace><trace>40 50,35 60</trace>")),
    ],
    ids=short,
)
def test_every_format_gives_the_same_strokes_in_their_own_coordinates(name, content):
    [entry] = read(name, content)
    assert paths(entry) == PATHS


def test_labels_that_a_data_frame_made_floats_are_read_as_they_were():
    [entry] = read("a.ndjson", json.dumps({"word": 7.0, "drawer": np.nan, "strokes": PATHS}))
    assert (entry.target, entry.drawer) == ("7", "")


def test_pressure_is_not_taken_for_time():
    [entry] = read("a.ndjson", '{"drawing": [[[0, 5, 9, 9], [0, 0, 0, 4], [0.2, 0.9, 0.8, 0.1]]]}')
    assert entry.ink.points[:, 2].tolist() == [0, 100, 180, 260]


def test_inkml_agrees_with_the_example_in_its_standard():
    trace = "<trace>1125 18432,'23'43,\"7\"-8,3-5,7 -3,6 2,6 8,3 6 T,2 4*T,3 6,3-6 F F</trace>"
    [entry] = read("a.inkml", inkml(trace))
    expected = [[1125, 18432], [1148, 18475], [1178, 18510], [1211, 18540], [1251, 18567]]
    assert paths(entry)[0][:5] == expected


def test_inkml_gives_its_times_word_and_writer():
    body = """<traceFormat><channel name="T" units="s"/><channel name="X"/>
        <channel name="Y" orientation="-ve"/></traceFormat>
        <annotation type="truth">x</annotation><annotation type="writer">w7</annotation>
        <trace>1 2 3, 1.5 4 5</trace><trace type="penUp">2 0 0</trace>"""
    [entry] = read("a.inkml", inkml(body))
    assert entry.ink.points.tolist() == [[2, -3, 0], [4, -5, 500]]
    assert (entry.target, entry.word, entry.drawer) == ("x", "x", "w7")


def test_our_own_svg_comes_back_with_its_times_cell_by_cell():
    drawn = [letter("T"), letter("F")]
    figure = read("a.svg", svg.figure(drawn[0], ORDINARY, smooth=False))
    sheet = read("a.svg", svg.sheet([drawn[0], None, drawn[1]], smooth=False, paper="white"))
    for entry, drawing in zip(figure + sheet, drawn[:1] + drawn, strict=True):
        assert entry.ink.points[:, :2] == pytest.approx(drawing.points[:, :2], abs=0.06)
        assert entry.ink.points[:, 2] == pytest.approx(drawing.points[:, 2], abs=0.5)
        assert entry.canvas == (0, 0, 105, 105)


def test_a_clipped_line_keeps_its_direction_and_times():
    line = '<path d="M90 5H10H10V85" data-times="0 800 900 1700"/>'
    [entry] = read("a.svg", clipped('<rect width="70" height="45"/>', body=line))
    expected = [[70, 5, 0], [10, 5, 600], [10, 5, 700], [10, 45, 1100]]
    assert entry.ink.points.tolist() == expected


def test_a_page_of_ink_clipped_to_a_shape_is_that_shape_and_no_background():
    page = '<rect width="200" height="100" fill="black" stroke="none"/>'
    [entry] = read("a.svg", clipped('<rect width="50" height="50"/>', body=2 * page))
    assert entry.ink.mask.mean() == pytest.approx(1 / 8, rel=0.02)


def test_an_svg_of_filled_outlines_is_a_picture():
    picture = rasterize(letter("P"))
    [entry] = read("a.svg", svg.figure(picture))
    assert overlap(entry.ink.mask, picture.mask) > 0.95


@pytest.mark.parametrize(
    "convert",
    [
        lambda mask: mask,
        lambda mask: 1.0 - 2 * mask,
        lambda mask: mask[None].astype(np.float32),
        lambda mask: np.stack([mask] * 3).astype(float),
        lambda mask: np.stack([~mask] * 3, axis=2).astype(np.uint8) * 255,
        lambda mask: Image.fromarray(~mask),
        lambda mask: mask.tolist(),
    ],
)
def test_an_image_in_memory_is_read_on_any_scale_and_either_polarity(convert):
    mask = rasterize(letter("F")).mask
    [entry] = sources.read(convert(mask))
    assert (entry.ink.mask == mask).all()


def test_batches_give_a_drawing_each():
    masks = np.stack([rasterize(letter(name)).mask for name in "FTC"])
    assert len(sources.read(masks)) == len(sources.read(masks[:, None] * 1.0)) == 3
    assert len(sources.read(masks[:, ::3, ::3][:, 3:31, 3:31].reshape(3, 784))) == 3
    assert [len(e.ink.strokes) for e in sources.read([STROKE_3, STROKE_3[:3]])] == [2, 1]
    assert [e.target for e in sources.read({"a": [PATHS, PATHS], "b": PATHS})] == ["a", "a", "b"]
    labelled = read("a.npz", npz(*[STROKE_3[: n % 4 + 1] for n in range(12)], word=range(12)))
    assert [(e.word, len(e.ink.points)) for e in labelled[9:]] == [("9", 2), ("10", 3), ("11", 4)]


def test_an_npz_is_labelled_in_the_order_that_it_was_saved():
    labels = {"Word": np.array([b"zebra", "café".encode()]), "drawer": [7.0, np.nan]}
    found = read("a.npz", npz(second=STROKE_3, a=STROKE_3[:2], **labels))
    seen = [(e.target, e.drawer, len(e.ink.points)) for e in found]
    assert seen == [("zebra", "7", 5), ("café", "", 2)]
    foldered = npz(**dict.fromkeys(("cat/1", "cat/2", "dog/1"), STROKE_3))
    assert [entry.target for entry in read("a.npz", foldered)] == ["cat", "cat", "dog"]


@pytest.mark.parametrize(
    ("names", "known", "expected"),
    [
        ("out/cat/1 out/dog/1", [], [("cat", ""), ("dog", "")]),
        ("cat_1 cat_2 dog_1", [], [("cat", ""), ("cat", ""), ("dog", "")]),
        ("img_1 img_2", [], [("", ""), ("", "")]),
        ("hot_dog owl_1", ["Hot dog", "owl"], [("Hot dog", ""), ("owl", "")]),
        ("drawer=al/cat/1 writer02/cat/1", [], [("cat", "al"), ("cat", "writer02")]),
        ("Runes/c1/0001_07", [], [("c1", "Runes/07")]),
    ],
)
def test_targets_and_drawers_come_from_folders_and_file_names(tmp_path, names, known, expected):
    for name in names.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.svg").write_text(document(LINES))
        (tmp_path / f"{name}.png").write_text("a preview")
    (tmp_path / "config.json").write_text('{"layers": [3, 4], "seed": 1}')
    (tmp_path / "notes.txt").write_text("Second run")
    assert [(e.target, e.drawer) for e in sources.read(tmp_path, known)] == expected


def test_every_faulty_line_is_reported_and_the_rest_are_read():
    problems, good = [], json.dumps(STROKE_3)
    found = read("a.ndjson", f"{good}\n{{\n\n[]\n{good}", report=problems.append)
    assert [entry.line for entry in found] == [1, 5]
    assert [problem[:16] for problem in problems] == ["a.ndjson, line 2", "a.ndjson, line 4"]


class Marks:
    """Leaves a file behind if it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_is_never_opened_and_the_refusal_says_how_to_convert_it(tmp_path):
    trap = np.array([Marks(tmp_path / "ran")])
    for name, content in {
        "a.npy": npy(trap),
        "a.npz": npz(trap),
        "a.pkl": pickle.dumps(trap),
    }.items():
        with pytest.raises(InputError, match=r"np\.savez\('plain.npz', \*sketches\)"):
            read(name, content)
    assert not (tmp_path / "ran").exists()


DOUBLING = "".join(f'<g id="a{n}">' + f'<use href="#a{n + 1}"/>' * 2 + "</g>" for n in range(25))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.svg", '<!DOCTYPE svg [<!ENTITY a "b">]><svg>&a;</svg>', "entities"),
        ("a.inkml", '<!DOCTYPE ink [<!ENTITY a "b">]><ink>&a;</ink>', "entities"),
        ("a.svg", document("<g>" * 99 + "</g>" * 99), "nested more than 64"),
        ("a.svg", document('<g id="a"><use href="#a"/></g>'), "refer to themselves"),
        ("a.svg", document(DOUBLING), "20,000 elements"),
        ("a.svg", document('<use href="b.svg#a"/>'), "not in the file"),
        ("a.svg", document(LINES)[:-9], "well-formed"),
        ("a.svg", document('<path d="M1 2L3"/>'), "not valid SVG"),
        ("a.svg", document("<text>cat</text>"), "into paths"),
        ("a.svg", document(""), "empty"),
        ("a.svg", document(LINES, 'viewBox="99 0 9 9"'), "off its page"),
        ("a.svg", clipped(""), "all of it is clipped"),
        ("a.svg", clipped("<text>cat</text>"), "clipped or masked by text"),
        ("a.svg", clipped('<rect width="9" height="9" clip-path="url(#c)"/>'), "too intricate"),
        ("a.svg", clipped('<path d="M0 0H9" stroke="#fff"/>', "mask"), "mask has lines"),
        ("a.svg", clipped('<circle r="9" fill="url(#fade)"/>', "mask"), "partial opacity"),
        ("a.svg", clipped('<circle r="9" fill="#fff" opacity=".5"/>', "mask"), "partial opacity"),
        ("a.svg", document(f'<g clip-path="circle(9px)">{LINES}</g>'), "cannot be read"),
        ("a.svg", document(LINES, 'viewBox="0 0 0"'), "viewBox"),
        ("a.inkml", inkml("<trace>1 2, 3</trace>"), "trace 1"),
        ("a.npy", npy(STROKE_3)[:-9], "cut short"),
        ("a.npy", npy(np.ones((9, 4))), r"shape \(9, 4\)"),
        ("a.npy", npy([[n, n + 5, n % 9 == 0] for n in range(2, 50)]), "look like positions"),
        ("a.npz", npz(STROKE_3, word=["a", "b"]), "2 values for 1"),
        ("a.npz", npz(STROKE_3, word=[b"caf\xe9"]), "not UTF-8"),
        ("a.npz", npz(STROKE_3, word=np.zeros(1, "i4,i4")), "not records"),
        ("a.npy", npy([[[n, n + 5, n % 9 == 0] for n in range(2, 50)]] * 9), "like positions"),
        ("a.json", '{"seed": 1}', "neither arrays"),
    ],
    ids=short,
)
def test_a_bad_file_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read(name, content)


@given(st.data())
def test_a_damaged_file_gives_a_drawing_or_a_refusal(data):
    curves = '<path transform="rotate(5)" d="M1 2C3 4 5 6 7 8A5 5 0 0 1 9 9z"/><circle r="4"/>'
    samples = {
        "a.svg": document(curves).encode(),
        "a.inkml": inkml("<trace>10 20,'20'0,\"-25\"-15</trace>").encode(),
        "a.json": json.dumps([{"strokes": PATHS}, {"drawing": STROKE_5}]).encode(),
        "a.npy": npy(np.array(STROKE_3, np.int8)),
    }
    name = data.draw(st.sampled_from(sorted(samples)))
    content = bytearray(samples[name])
    start = data.draw(st.integers(0, len(content) - 1))
    content[start : start + data.draw(st.integers(0, 3))] = data.draw(
        st.text('0123456789e-., "[]%MZ', max_size=4)
    ).encode()
    try:
        found = read(name, bytes(content))
    except InputError as error:
        assert str(error).startswith(name)
    else:
        assert all(isinstance(entry.ink, Drawing) for entry in found)


def test_a_spreadsheets_error_among_offsets_is_not_a_comment():
    rows = "-1,40,0\n1,40,1\n0,-80,0\n20,0,1\n"
    assert len(read("a.txt", f"# dx, dy, pen\n{rows}")) == 1
    with pytest.raises(InputError, match="Line 1"):
        read("a.txt", f"#DIV/0!,4,0\n{rows}")
