import gzip
import re

import pytest
from django.urls import resolve
from scipy.spatial.distance import directed_hausdorff

from generation.ink import public_data, sources
from generation.ink.geometry import respaced
from generation.views import showcase
from tests.support.visitors import Browser

pytestmark = pytest.mark.django_db


def test_every_card_leads_to_a_page_and_has_all_its_drawings_and_the_whole_is_small(monkeypatch):
    monkeypatch.setattr(public_data, "present", lambda source: [source])
    sent = Browser().get("/", headers={"Accept-Encoding": "gzip"}).content
    assert len(sent) < 40_000
    cards = re.findall(
        r'<a class="card" href="(.+?)">(.+?)</a>', gzip.decompress(sent).decode(), re.S
    )
    assert len(cards) == 15
    for link, card in cards:
        assert resolve(link)
        assert "<path" in card and not re.search(r'<div( class="(paper|sheet)[^>]*)?></div>', card)


def test_each_of_the_idle_sheets_nine_is_nearest_to_its_own_example():
    points = {}
    for entry in sources.read(showcase.SHOWCASE):
        line = [point for path in entry.ink.fitted().paths for point in respaced(path, 2)]
        points.setdefault(entry.target, []).append(line)

    def distance(one, other):
        return max(directed_hausdorff(one, other)[0], directed_hausdorff(other, one)[0])

    for name in showcase.EXAMPLES:
        copies = points[f"{name}_copies"]
        assert len(copies) == 9
        for copy in copies:
            assert min(showcase.EXAMPLES, key=lambda each: distance(copy, points[each][0])) == name
