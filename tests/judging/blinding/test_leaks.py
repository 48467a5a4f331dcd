"""A classifier that is given everything on the wire, but for the shapes, must be at chance."""

import base64
import io
import json
import random
import re
import zlib

import numpy as np
import pytest
from PIL import Image
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import GroupKFold, cross_val_score

from generation.ink.picture import Picture
from generation.ink.raster import rasterize
from judging import presets
from judging.blinding import blinding, padding
from judging.models import Trial
from judging.runner import trials
from judging.studies import lifecycle
from tests.judging.playing import TESTS_OF_2015, Player, built, collected, use_scribe, with_a_mouse
from tests.support.letters import LETTERS, handwritten

pytestmark = pytest.mark.django_db

ITEMS, JUDGES = 30, 5
CHANCE_AT_MOST = 0.68  # 150 trials: 4.4 standard errors above a half
CAUGHT_AT_LEAST = 0.8


@pytest.fixture(autouse=True)
def repeatable(monkeypatch):
    use_scribe(monkeypatch)
    monkeypatch.setattr(trials, "_random", random.Random(0))


def checksum(text):
    return zlib.crc32(str(text).encode()) % 1000


def numbers(attribute, markup):
    return [re.findall(r"[\d.]+", found) for found in re.findall(rf" {attribute}='(.*?)'", markup)]


def file_in(markup):
    return base64.b64decode(re.search(r"base64,([^']*)", markup)[1])


def of_option(markup):
    """Sizes, the markup without its shapes, and how any shapes were recorded."""
    bare = re.sub(r"base64,[^']*|<path[^>]*>", "", markup).strip()
    facts = [len(markup), len(json.dumps(markup)), checksum(bare)]
    if "base64," in markup:
        file = file_in(markup)
        image = Image.open(io.BytesIO(file))
        return [
            *facts,
            len(file),
            file.index(b"IEND"),
            *file[file.index(b"IDAT") - 4 :][:4],  # the length of the compressed picture
            *image.size,
            checksum((image.mode, image.info, image.getpalette())),
        ]
    paths = [np.array(path, float).reshape(-1, 2) for path in numbers("d", markup)]
    times = np.concatenate(numbers("data-times", markup)).astype(int)
    steps = np.concatenate([np.hypot(*np.diff(path, axis=0).T) for path in paths])
    decimals = max(len(n.partition(".")[2]) for path in numbers("d", markup) for n in path)
    pens = checksum(set(re.findall(r"stroke-width='(.*?)'", markup)))
    return [*facts, round(np.median(steps), 1), decimals, np.gcd.reduce(times), times.max(), pens]


def compressed_again(markup):
    """The size that no padding can hide: anyone can save the picture afresh."""
    Image.open(io.BytesIO(file_in(markup))).save(again := io.BytesIO(), "PNG")
    return again.tell()


def of_trial(response, trial):
    left, right = (np.array(of_option(option)) for option in trial["options"])
    headers = [(name, value) for name, value in response.items() if name != "Content-Length"]
    carrier = [len(response.content), checksum(headers), checksum(list(trial)), trial["position"]]
    return [*carrier, *bytes.fromhex(trial["key"]), *left, *right, *np.sign(left - right)]


def eavesdrop(study):
    """Each trial's facts as the wire carried them, by the trial's key."""
    facts = {}
    for _ in range(JUDGES):
        player = Player()
        response = player.send(study.get_absolute_url())
        home = response.json()["home"]
        while "trials" in response.json():
            trial = response.json()["trials"][0]
            facts[trial["key"]] = of_trial(response, trial)
            response = player.send(f"{home}answer/", key=trial["key"], choice=0, response_ms=900)
    return facts


def accuracy(preset):
    """How often the machine's side is found, on items that the classifier did not learn from."""
    cells = min(presets.find_test(preset).cells, 2)
    design = collected(preset, drawers=ITEMS, copies=cells).but(cells=cells, trials=ITEMS)
    lifecycle.open_study(study := built(preset, design))
    facts = eavesdrop(study)
    keys, orders, items = zip(*Trial.objects.values_list("key", "order", "item"), strict=True)
    assert len(facts) == ITEMS * JUDGES
    rows, machine_is_left = [facts[key] for key in keys], [order[0] for order in orders]
    classifier = ExtraTreesClassifier(20, max_features=None, random_state=0)
    return cross_val_score(classifier, rows, machine_is_left, groups=items, cv=GroupKFold(3)).mean()


@pytest.mark.parametrize("preset", TESTS_OF_2015)
def test_the_wire_does_not_give_the_machine_away(preset):
    assert accuracy(preset) < CHANCE_AT_MOST


def test_a_planted_leak_in_file_sizes_is_found_even_behind_trailing_zeros(monkeypatch):
    monkeypatch.setattr(padding, "equalised", lambda pngs: [p.ljust(9000, b"\0") for p in pngs])
    assert accuracy("exemplars") > CAUGHT_AT_LEAST


CAPTURES = {
    "mouse": with_a_mouse,
    "small pad": lambda drawing: drawing.moved(0.3),
    "grey image": lambda drawing: rasterize(drawing, 64),
    "two-tone image": lambda drawing: Picture.from_mask(rasterize(drawing, 64).mask),
}


@pytest.mark.parametrize("capture", CAPTURES)
def test_how_well_a_picture_compresses_does_not_tell_how_it_was_captured(capture, monkeypatch):
    monkeypatch.undo()  # pictures at their full size
    rng, ratios = np.random.default_rng(0), []
    for name in [*LETTERS] * 3:
        drawn = handwritten(name, rng)
        sides = blinding.blind([drawn], [CAPTURES[capture](drawn)])
        ratios.append(np.divide(*map(compressed_again, blinding.options(sides))))
    assert np.mean(ratios) == pytest.approx(1, abs=0.05)


def test_a_planted_leak_in_how_strokes_were_sampled_is_found(monkeypatch):
    monkeypatch.setattr(blinding, "smoothed", lambda drawing, fineness: drawing)
    assert accuracy("dynamic") > CAUGHT_AT_LEAST
