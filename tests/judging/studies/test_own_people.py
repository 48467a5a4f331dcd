import base64
import csv
import io
import json
import re

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw
from scipy import ndimage

from generation.ink import ndjson
from generation.ink.drawing import Drawing
from generation.models import Collection
from judging import kinds, presets
from judging.blinding import blinding
from judging.downloads import zipped
from judging.items import prompts, targets, turing
from judging.models import Item
from judging.results import export
from judging.studies import lifecycle, people_uploads, uploads
from judging.studies.upload_files import FaultyUploadError
from tests.judging.playing import BARE, Player, judging_of, use_scribe
from tests.support.letters import arc, handwritten, letter
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def scribe(monkeypatch):
    use_scribe(monkeypatch)


def draft(test="sketches", **changes):
    design = presets.find_test(test).own_people_design()
    return lifecycle.create(
        None, "Mine", test, design.but(**{**BARE, "trials": 1, "seed": 1, **changes})
    )


def add_people(study, files):
    people_uploads.store(
        study, "p.zip", people_uploads.check(study, "p.zip", b"".join(zipped(files)))
    )


def build(study, outputs):
    samples = uploads.check(study, "o.zip", b"".join(zipped(outputs)))
    uploads.store(study.conditions.first(), "o.zip", samples)
    lifecycle.make_stimuli(study)
    run_jobs()
    study.refresh_from_db()
    assert (study.phase, study.problem) == ("ready", "")
    return Item.objects.filter(condition__study=study, is_catch=False).order_by("name")


def as_ndjson(name, drawing, side=0, pen=0):
    return f"{name}.ndjson", json.dumps({"drawing": ndjson.to_lists(drawing)})


def as_svg(name, drawing, side=105, pen=0):
    points = (" ".join(f"{x:.2f},{y:.2f}" for x, y in path) for path in drawing.paths)
    lines = "".join(f'<polyline points="{each}" fill="none" stroke="black"/>' for each in points)
    return f"{name}.svg", f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}">{lines}</svg>'


def as_png(name, drawing, side=105, pen=3):
    image = Image.new("L", (3 * side, 3 * int(drawing.points[:, 1].max() + 20)), 255)
    for path in drawing.paths:
        ImageDraw.Draw(image).line((3 * path).round().ravel().tolist(), 0, round(3 * pen), "curve")
    image.reduce(3).save(buffer := io.BytesIO(), "PNG")
    return f"{name}.png", buffer.getvalue()


def shown(html):
    png = base64.b64decode(re.search("base64,([^']+)", html)[1])
    return np.asarray(Image.open(io.BytesIO(png)).convert("L")) < 128


def manifest(study):
    files = dict(uploads.prompt_files(study))
    return list(csv.DictReader(b"".join(files["manifest.csv"]).decode().splitlines()))


@pytest.mark.parametrize("written", [as_ndjson, as_svg, as_png])
def test_the_canvas_makes_no_difference_to_the_stimuli(written, rng):
    drawn = [handwritten("P", rng).fitted(span) for span in (40, 55, 70, 85)]

    def stimulus(scale, shift, side):
        moved = [drawing.moved(scale, shift) for drawing in drawn]
        files = [written(f"P/{n}", each, side, 3 * scale) for n, each in enumerate(moved)]
        add_people(study := draft(cells=4), files)
        return [shown(option) for option in build(study, files).get().options]

    small = stimulus(1, (0, 0), 105)
    for side in small:  # each drawing keeps its size among the others
        cells = [cell for row in np.split(side, 2) for cell in np.split(row, 2, axis=1)]
        heights = sorted(np.ptp(np.nonzero(cell)[0]) for cell in cells)
        assert heights[-1] > 1.7 * heights[0]
    for other in stimulus(256 / 105, (0, 0), 256), stimulus(1, (90, 40), 256):
        for one, two in zip(small, other, strict=True):
            reach = 2 if written is as_png else 1  # px; a finer image is a little different
            assert ndimage.distance_transform_edt(~one)[two].max() <= reach
            assert ndimage.distance_transform_edt(~two)[one].max() <= reach


@pytest.mark.parametrize("people", [as_ndjson, as_png])
@pytest.mark.parametrize("machine", [as_svg, as_png])
def test_a_line_of_writing_keeps_its_shape_and_its_loops(people, machine):
    line = Drawing.from_paths(arc(30 + 24 * n, 30, 8, 0, 380) for n in range(30))
    add_people(study := draft("handwriting"), [people("ooo/1", line, 760, 2)])
    options = build(study, [machine("ooo/1", line, 760, 2)]).get().options
    assert len(options[0]) == len(options[1])
    one, other = map(shown, options)
    assert one.sum() == pytest.approx(other.sum(), rel=0.1)  # the pen gives neither away
    for side in (one, other):
        assert side.shape == (252, blinding.LINE_PIXELS)
        assert ndimage.label(side, np.ones((3, 3)))[1] == 30
        assert ndimage.label(~side)[1] == 1 + 30


@pytest.mark.parametrize(
    ("kind", "files", "names", "count"),
    [
        ("text", [], ["prompts/big-cat.txt"], 0),
        ("image", ["prompts/Big cat"], ["prompts/big-cat.png"], 1),
        ("images", ["prompts/Big cat/a", "prompts/Big cat/b"], None, 2),
        ("none", [], [], 0),
    ],
)
def test_a_prompt_is_a_text_an_image_several_or_nothing(kind, files, names, count):
    study = draft(prompt=kind)
    add_people(study, [as_svg("Big cat/1", letter()), *(as_png(f, letter("Z")) for f in files)])
    [row] = manifest(study)
    names = [f"prompts/big-cat/example-0{n}.png" for n in (1, 2)] if names is None else names
    assert (row["target"], row["prompt_files"].split()) == ("big-cat", names)
    item = build(study, [as_svg("Big cat_1", letter())]).get()
    assert len(turing.samples(item)[0]) == count
    assert turing.text(item) == row["text"] == ("Big cat" if kind == "text" else "")
    assert bool(item.prompt) == ("At the top" in instructions_for(kind)) == (kind != "none")


def test_a_photo_keeps_its_colour_and_loses_its_place():
    (exif := Image.Exif())[ExifTags.Base.ImageDescription] = "At home"
    Image.new("RGB", (1200, 800), "orange").save(photo := io.BytesIO(), "JPEG", exif=exif)
    study, drawn = draft(prompt="photo", control_trials=5), as_svg("Big cat/1", letter())
    for files in ([], [("prompts/Big cat.jpg", photo.getvalue()[:200])]):
        with pytest.raises(FaultyUploadError) as refusal:
            add_people(study, [drawn, *files])
        [problem] = refusal.value.problems
        assert ("damaged" if files else "needs one photo") in problem
    add_people(study, [drawn, ("prompts/big_cat.jpg", photo.getvalue())])
    given = dict(uploads.prompt_files(study))["prompts/big-cat.jpg"]
    image = Image.open(io.BytesIO(given))
    assert image.width == 512 and b"At home" not in given
    assert image.getpixel((9, 9)) == pytest.approx((255, 165, 0), abs=3)
    build(study, [as_svg("Big cat_1", letter())])
    assert all(base64.b64encode(given).decode() in item.prompt for item in Item.objects.all())
    assert given in [file for name, file in export.files(study) if name.endswith("prompt.jpeg")]


def instructions_for(kind):
    return draft(prompt=kind, instructions=presets.SKETCHES.instructions).plan.instructions


def test_drawings_of_nothing_need_no_names():
    add_people(study := draft("unconstrained", cells=1), [as_svg(n, letter()) for n in "ab"])
    assert build(study, [as_svg(n, letter("Z")) for n in "xy"]).count() == 2


def lines(*rows):
    drawing = ndjson.to_lists(letter())
    return [("all.ndjson", "\n".join(json.dumps({**row, "drawing": drawing}) for row in rows))]


def test_words_stay_text_and_apart_whatever_they_hold():
    words = ["a", "A", "../up", "<b>base64,x</b> & co", "猫", "?"]
    add_people(study := draft("handwriting"), lines(*({"word": word} for word in words)))
    assert len({row["target"].lower() for row in manifest(study)}) == len(words)
    assert all(re.fullmatch(r"[\w-]+", name) for name in targets.names(words).values())
    items = build(study, lines(*({"word": word} for word in words)))
    assert not any("<b>" in item.prompt for item in items)
    exported = [text for name, text in export.files(study) if name.endswith("/prompt.txt")]
    assert sorted(exported) == sorted(words)


def test_every_fault_is_named_and_nothing_is_stored():
    files = [*lines({"word": "cat"}, {}), ("dog/1.svg", "<svg"), as_png("prompts/cow", letter())]
    with pytest.raises(FaultyUploadError) as caught:
        add_people(draft(prompt="image"), files)
    starts = ["dog/1.svg: ", 'all.ndjson, line 2: It has no "target"', "cat: It needs one prompt"]
    assert [p[: len(s)] for p, s in zip(caught.value.problems, starts, strict=True)] == starts
    assert not Collection.objects.exists()


def test_no_drawing_is_in_two_trials_and_the_items_are_spread_over_the_words():
    arms = [{"name": "Mine", "machine": "upload"}, {"name": "People", "machine": "people"}]
    study = draft(conditions=arms, items=4, control_trials=5, words=["Cat", "dog"])
    add_people(study, lines(*({"word": word} for word in ["cat", "dog", "cow"] * 9)))
    assert [(row["target"], row["outputs"]) for row in manifest(study)] == [
        ("cat", "2"),
        ("dog", "2"),
    ]
    with pytest.raises(FaultyUploadError) as caught:
        build(study, lines({"word": "cat"}, {"word": "cow"}))
    assert "list them in the design's words" in caught.value.problems[-1]
    assert caught.value.problems[:-1] == ["cat: 1 output in place of 2.", "dog: missing."]
    build(study, lines(*({"word": word} for word in ["cat", "dog", "cow"] * 3)))
    for condition in study.conditions.all():
        assert condition.items.filter(is_catch=False).count() == 4
        cells = [
            s.pk for item in condition.items.all() for part in turing.samples(item) for s in part
        ]
        assert len(cells) == len(set(cells)) >= 2 * (4 + 5)


@pytest.mark.parametrize(
    ("words", "drawers", "clusters"), [(10, 20, 10), (20, 11, 11), (3, 12, 12)]
)
def test_items_cluster_by_the_fewer_of_words_and_drawers_while_there_are_ten(
    words, drawers, clusters
):
    rows = ({"word": f"w{n % words}", "drawer": n % drawers} for n in range(40))
    add_people(study := draft(), lines(*rows))
    assert len({prompt.cluster for prompt in prompts.of_study(study)}) == clusters


def test_a_built_in_model_draws_beside_uploaded_people_and_a_copy_keeps_them():
    study = draft("exemplars", cells=1, conditions=[{"name": "BPL", "machine": "bpl"}])
    add_people(study, [as_svg(f"{at}{n}", letter(n)) for n in "FZ" for at in ("", "prompts/")])
    copy = lifecycle.copy(study, None)
    lifecycle.delete(study)
    lifecycle.make_stimuli(copy)
    run_jobs()
    assert set(Item.objects.filter(is_catch=False).values_list("name", flat=True)) == {"F-1", "Z-1"}
    lifecycle.delete(copy)
    assert not Collection.objects.exists()


def test_a_collection_asks_for_words_and_a_study_shows_them():
    design = presets.HANDWRITING.collection_design()
    design = design.but(words=["Hello <you>", "ink"], prompts=2, consent="", instructions="")
    drawers = lifecycle.create(None, "Words", "handwriting", design, kinds.COLLECTION)
    lifecycle.make_stimuli(drawers)
    run_jobs()
    lifecycle.open_study(drawers)
    player = Player().join(drawers)
    asked = player.state["html"] + player.copy()["html"]
    assert "Hello &lt;you&gt;</p>" in asked and "ink</p>" in asked
    player.copy()
    lifecycle.close(drawers)
    written = b"".join(dict(export.files(drawers))["drawings.ndjson"]).splitlines()
    assert {json.loads(line)["word"] for line in written} == set(design.words)
    arms = [{"name": "Mine", "machine": "upload"}]
    study = lifecycle.create(
        None, "S", "handwriting", judging_of(drawers, conditions=arms, trials=2)
    )
    items = build(study, lines(*({"target": row["target"]} for row in manifest(study))))
    assert set(map(turing.text, items)) == set(design.words)
