import hashlib
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from generation.ink import datasets, public_data, stimuli_2015
from generation.ink.errors import MissingDataError
from generation.ink.raster import rasterize
from tests.support.letters import overlap

RUNES = b"PK\5\6" + bytes(18)  # an empty zip


class Mirror(SimpleHTTPRequestHandler):
    def log_request(self, *status):
        self.server.asked.append(self.path)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A source that a local server offers, and a home folder with nothing in it."""
    monkeypatch.delenv("INKLING_DATA")
    monkeypatch.setenv("INKLING_HOME", str(tmp_path / "home"))
    (tmp_path / "runes.zip").write_bytes(RUNES)
    (tmp_path / "blocked.html").write_text("Your college does not allow this site.")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()

        def source(content=RUNES, name="runes.zip", scheme="http"):
            url = f"{scheme}://127.0.0.1:{server.server_port}/{name}"
            checksum = content and hashlib.sha256(content).hexdigest()
            download = public_data.Download(url, "runes.zip", checksum)
            return public_data.Source("the runes", ("runes",), (download,))

        source.asked = server.asked = []
        yield source
        server.shutdown()


def test_data_is_downloaded_once_however_many_ask_together(mirror):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(public_data.locate, [mirror()] * 4))
    assert [path.read_bytes() for [path] in found] == [RUNES] * 4
    assert mirror.asked == ["/runes.zip"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"content": b"other"}, "hash"),
        ({"name": "gone.zip"}, "404"),
        ({"content": None, "name": "blocked.html"}, "not a zip"),
        ({"scheme": "https"}, "SSL"),
    ],
)
def test_a_failed_download_keeps_nothing_and_gives_its_cause(mirror, fault, cause):
    with pytest.raises(MissingDataError, match=f"the runes.*{cause}.*INKLING_DATA"):
        public_data.locate(mirror(**fault))
    assert public_data.present(mirror()) == []


def test_a_block_page_that_was_kept_as_the_zip_is_replaced(mirror):
    [path] = public_data.locate(mirror(content=None))
    path.write_text("Your college does not allow this site.")
    assert public_data.locate(mirror(content=None))[0].read_bytes() == RUNES


def test_a_download_is_tried_again_until_it_works(mirror, tmp_path, monkeypatch):
    for name, value in {"ALL": [mirror(name="late.zip")], "ESSENTIAL": [mirror()]}.items():
        monkeypatch.setattr(public_data, name, value)
    monkeypatch.setattr(public_data, "FIRST_PAUSE", 0)
    attempts = public_data.attempts()
    assert "404" in next(attempts)
    (tmp_path / "late.zip").write_bytes(RUNES)
    assert list(attempts) == [None]


def test_a_named_folder_is_searched_and_never_downloaded_to(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("INKLING_DATA", str(tmp_path / "data"))
    with pytest.raises(MissingDataError, match="Cannot find the runes"):
        public_data.locate(mirror())
    assert "one-shot trials" in public_data.missing_note()
    unzipped = tmp_path / "data/omniglot/python/one-shot-classification/all_runs"
    unzipped.mkdir(parents=True)
    assert datasets.one_shot_runs() == unzipped
    assert "one-shot trials" not in public_data.missing_note()


@pytest.mark.data
def test_every_stroke_file_reads_and_has_the_published_counts():
    records = [r for r in datasets.background_strokes() if r.alphabet in datasets.EIGHT]
    first_five = [r.ink for r in records if r.alphabet in datasets.FIRST_FIVE]
    assert (len(records), len(first_five)) == (4840, 2720)
    assert sum(len(drawing.strokes) for drawing in first_five) == 6170
    assert max(len(record.ink.strokes) for record in records) == 29


@pytest.mark.data
def test_our_pen_reproduces_omniglots_images():
    images = {record.name: record for record in datasets.background_images()}
    sample = datasets.background_strokes()[::50]
    assert np.mean([overlap(rasterize(r.ink).mask, images[r.name].ink.mask) for r in sample]) > 0.92


@pytest.mark.data
def test_the_2015_strokes_lie_on_the_2015_grids():
    targets = stimuli_2015.targets()
    assert len(targets) == 49
    assert not set(targets[0].drawers) & set(targets[-1].drawers)
    for target in targets[::12]:
        cells = stimuli_2015.side("exemplars", stimuli_2015.PEOPLE, target.number)
        best = [max(overlap(rasterize(c).mask, x.mask) for x in cells) for c in target.copies]
        assert len(best) == 9
        assert np.mean(best) > 0.8


@pytest.mark.data
def test_a_2015_movie_has_its_strokes_in_order():
    [movie] = stimuli_2015.side("movies", stimuli_2015.PEOPLE, 10)
    starts = [movie.arrival[movie.mask & (movie.stroke == n)].min() for n in range(4)]
    assert movie.stroke.max() == 3
    assert starts == sorted(set(starts))


@pytest.mark.data
def test_downloaded_stimuli_are_checked_by_their_contents(tmp_path, monkeypatch):
    published = stimuli_2015._index(public_data.locate(public_data.STIMULI)[0])
    assert stimuli_2015._checksum(published) == stimuli_2015.CHECKSUM
    (tmp_path / "empty").mkdir()
    shutil.make_archive(tmp_path / "visual-turing-tests", "zip", tmp_path / "empty")
    monkeypatch.setenv("INKLING_DATA", str(tmp_path))
    with pytest.raises(MissingDataError, match="does not hold the published stimuli"):
        stimuli_2015.targets()
