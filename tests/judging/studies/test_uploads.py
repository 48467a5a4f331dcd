import csv
import io
import json
import zipfile
import zlib

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.spatial import KDTree

from generation.ink import datasets
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from generation.models import Collection, Sample
from judging import presets
from judging.downloads import zipped
from judging.items import prompts
from judging.results import export
from judging.studies import lifecycle, uploads
from judging.studies.upload_files import FaultyUploadError
from tests.support.simulated import researcher, write_evaluation_set

pytestmark = pytest.mark.django_db
FIRST, SECOND = TARGETS = ["Script0-character01-typical", "Script0-character02-typical"]


@pytest.fixture
def study(tmp_path, monkeypatch):
    write_evaluation_set(tmp_path, alphabets=1, characters=2)
    monkeypatch.setenv("INKLING_DATA", str(tmp_path))
    design = presets.EXEMPLARS.own_model_design().but(cells=2, trials=2)
    return lifecycle.create(researcher("ada"), "Mine", "exemplars", design)


def image(ink=0):
    pixels = np.full((64, 64), 255, np.uint8)
    pixels[10:50, 30:33] = ink
    Image.fromarray(pixels).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def line(target, drawing=(((10, 50, 90), (20, 80, 30), (0, 100, 200)),)):
    return json.dumps({"target": target, "drawing": drawing})


def pack(files):
    return b"".join(zipped(files))


def problems(study, name, content):
    with pytest.raises(FaultyUploadError) as caught:
        uploads.check(study, name, content)
    return "\n".join(caught.value.problems)


def test_prompts_come_with_a_manifest_and_no_answers(study):
    archive = zipfile.ZipFile(io.BytesIO(pack(uploads.prompt_files(study))))
    assert set(archive.namelist()) == {"manifest.csv", *(f"prompts/{t}.png" for t in TARGETS)}
    first, _ = csv.DictReader(io.TextIOWrapper(archive.open("manifest.csv"), "ascii"))
    assert first["image_names"] == f"{FIRST}_1.png {FIRST}_2.png"
    assert Image.open(archive.open(first["prompt_files"])).size == (105, 105)


def test_a_name_means_the_same_prompt_in_every_study_and_never_one_of_its_people(study):
    def downloaded(seed):
        other = lifecycle.create(None, "Other", "exemplars", study.plan.but(seed=seed, cells=9))
        for prompt in prompts.of_study(other):
            copies = [as_character(sample.ink).pixels for sample in prompt.people]
            assert not any(np.array_equal(prompt.shown[0].pixels, copy) for copy in copies)
        return {name: file for name, file in uploads.prompt_files(other) if name.endswith("png")}

    assert downloaded(1) == downloaded(2)


def test_the_default_is_200_targets_spread_over_the_evaluation_alphabets(tmp_path, monkeypatch):
    write_evaluation_set(tmp_path, alphabets=20, characters=11)
    monkeypatch.setenv("INKLING_DATA", str(tmp_path))
    study = lifecycle.create(None, "Mine", "exemplars", presets.EXEMPLARS.own_model_design())
    names = [prompt.target for prompt in prompts.of_study(study)]
    assert len(names) == 200
    assert sum("Script7-" in name for name in names) == 10


@pytest.mark.parametrize(
    "pattern", ["{t}_{n}.png", "out/run 1/{t}-0{n}.PNG", "{t}/{n}.png", "out\\{t}\\sample_{n}.png"]
)
def test_images_are_found_however_they_are_zipped(study, pattern):
    files = [(pattern.format(t=t.upper(), n=n), image()) for t in TARGETS for n in (1, 2)]
    clutter = [("__MACOSX/._x.png", b"x"), ("config.json", b"{}"), *uploads.prompt_files(study)]
    samples = uploads.check(study, "Outputs.ZIP", pack(files + clutter))
    assert sorted(sample.label for sample in samples) == [FIRST, FIRST, SECOND, SECOND]
    assert samples[0].ink.mask.sum() == 40 * 3  # pixel for pixel


def test_ndjson_as_windows_saves_it(study):
    text = "\ufeff" + "\r\n\r\n".join(map(line, [FIRST, SECOND, f"{FIRST}_2", SECOND]))
    assert len(uploads.check(study, "o.ndjson", text.encode())) == 4


def test_every_bad_image_is_named(study):
    files = [(f"{FIRST}_1.png", image()[:60]), (f"{FIRST}_2.png", image(255)), ("x_1.png", image())]
    found = problems(study, "o.zip", pack(files)).splitlines()
    assert found == [
        f"{FIRST}_1.png: The image is damaged or cut short.",
        f"{FIRST}_2.png: The image is blank.",
        "x_1.png: No target in the manifest is called 'x'.",
        f"{SECOND}: missing.",
    ]


def test_every_bad_line_is_named(study):
    lines = [line(FIRST), line(FIRST)[:30], line(FIRST, []), line(None), *[line(SECOND)] * 3]
    found = problems(study, "o.ndjson", "\n".join(lines).encode())
    for words in ("line 2: This is not", "line 3: The drawing is empty", 'line 4: It has no "t'):
        assert words in found
    assert f"{FIRST}: 1 output in" in found
    assert f"line 7: {SECOND} already has its 2 outputs" in found


def test_a_movie_needs_strokes(study):
    movies = lifecycle.create(None, "M", "dynamic", study.plan.but(cells=1))
    assert "needs NDJSON" in problems(movies, "o.zip", pack([(f"{FIRST}.png", image())]))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("o.tar", b"x", "no images or stroke files"),
        ("o.zip", b"PK", "not a zip"),
        ("o.zip", pack([]), "no images"),
    ],
)
def test_other_files_are_refused(study, name, content, words):
    with pytest.raises(InputError, match=words):
        uploads.check(study, name, content)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 10_000), st.binary(min_size=1, max_size=4))
def test_a_damaged_zip_is_read_or_refused(study, place, junk):
    content = pack((f"{t}_{n}.png", image()) for t in TARGETS for n in (1, 2))
    place %= len(content)
    try:
        samples = uploads.check(
            study, "o.zip", content[:place] + junk + content[place + len(junk) :]
        )
    except InputError as error:
        assert str(error)
    else:
        assert len(samples) == 4


def test_replacing_outputs_keeps_those_that_a_copy_uses(study):
    def upload(target):
        samples = uploads.check(target, "o.ndjson", "\n".join(map(line, TARGETS * 2)).encode())
        uploads.store(target.conditions.get(), "o.ndjson", samples)

    upload(study)
    upload(study)
    assert (Collection.objects.count(), Sample.objects.count()) == (1, 4)
    copy = lifecycle.copy(study, study.owner)
    upload(study)
    assert copy.conditions.get().outputs.samples.count() == 4


def test_the_prompt_is_the_most_typical_drawing_and_judges_are_told(study):
    for prompt in prompts.of_study(study):
        drawn = [r for r in datasets.evaluation_strokes() if r.character in prompt.name]
        masks = [as_character(record.ink).mask for record in drawn]
        clouds = [np.argwhere(mask) - np.argwhere(mask).mean(axis=0) for mask in masks]
        trees = [KDTree(cloud) for cloud in clouds]
        gaps = np.array([[tree.query(cloud)[0].mean() for tree in trees] for cloud in clouds])
        totals = np.maximum(gaps, gaps.T).sum(axis=1)
        [chosen] = [n for n, mask in enumerate(masks) if (mask == prompt.shown[0].mask).all()]
        assert totals[chosen] < 1.05 * totals.min() < np.median(totals)
    assert (
        "most typical" in study.plan.instructions and "People copied" not in study.plan.instructions
    )
    assert "most typical drawing" in dict(export.files(study))["methods.txt"]
    lifecycle.revise(study, study.plan.but(people="2015"))
    assert study.plan.instructions == presets.EXEMPLARS.instructions
    lifecycle.revise(study, study.plan.but(people="omniglot", instructions="My own words"))
    assert study.plan.instructions == "My own words"


def test_a_name_from_a_stored_design_means_the_drawing_that_it_did(study):
    old = "Script0-character01"
    assert "arbitrary prompt, which the design" in problems(study, "o.ndjson", line(old).encode())
    del study.design["omniglot_prompt"]
    [prompt] = [prompt for prompt in prompts.of_study(study) if prompt.name == old]
    drawn = [record for record in datasets.evaluation_strokes() if record.character in old]
    assert (
        prompt.shown[0].mask == as_character(drawn[zlib.crc32(old.encode()) % 10].ink).mask
    ).all()
