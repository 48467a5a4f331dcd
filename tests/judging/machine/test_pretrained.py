import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from generation.ink.raster import rasterize
from judging.machine import dinov2, pretrained
from judging.machine.threads import in_parallel
from tests.support.letters import LETTERS, handwritten, letter
from tests.support.processes import free_port

EXAMINE = """
import sys, numpy as np
from judging.machine.judge import examine
from judging.machine.sides import pair
from tests.support.letters import handwritten
rng = np.random.default_rng(0)
pairs = [pair([], [handwritten("P", rng)], [handwritten("P", rng)]) for _ in range(12)]
examine(pairs, network=False)
assert "torch" not in sys.modules
from judging.machine import network
network.STEPS = 1
report = examine(pairs)
print(len(report.levels), report)
"""


@pytest.mark.pretrained
@pytest.mark.parametrize(("precision", "error"), [(torch.float32, 2e-3), (torch.bfloat16, 0.1)])
def test_the_network_agrees_with_the_transformers_package(monkeypatch, precision, error):
    """The values are from its Dinov2Model, on this image with ImageNet's normalisation."""
    monkeypatch.setattr(dinov2, "_precision", lambda: precision)
    image = (np.arange(112 * 112) % 251 + 1).astype(np.uint8).reshape(1, 112, 112)
    token, mean = dinov2.features(image, [12]).reshape(2, -1)
    assert token[:4] == pytest.approx([-1.7611, 1.291, 1.0295, -1.8879], abs=error)
    assert mean[:4] == pytest.approx([-2.05, 1.1201, 1.4736, -3.4768], abs=error)


@pytest.mark.pretrained
def test_a_letter_is_nearest_to_itself_in_another_hand_and_pen(rng):
    known = pretrained.embed([letter(name) for name in LETTERS])
    names = 3 * list(LETTERS)
    copies = pretrained.embed([rasterize(handwritten(name, rng, 1), 300, 7) for name in names])
    nearest = np.linalg.norm(copies[:, None] - known, axis=-1).argmin(axis=1)
    assert np.mean(nearest == np.tile(np.arange(len(LETTERS)), 3)) > 0.7  # chance is one in six


@pytest.mark.pretrained
def test_embeddings_are_cached_by_content_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(pretrained, "_cache", {})
    monkeypatch.setattr(pretrained, "MOST_CACHED", 2)
    first = pretrained.embed([letter(name) for name in "FPZ"])
    monkeypatch.setattr(dinov2, "features", None)
    assert np.array_equal(pretrained.embed([letter("Z"), letter("P")]), first[[2, 1]])
    assert len(pretrained._cache) == 2


def test_without_the_weights_the_report_says_what_is_missing(tmp_path):
    hub = {"HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    environment = os.environ | hub | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    printed = subprocess.check_output([sys.executable, "-c", EXAMINE], env=environment, text=True)
    assert printed.startswith("2 ") and "facebook/dinov2-small" in printed


def test_work_is_shared_out_in_order_and_torch_keeps_its_threads():
    before = torch.get_num_threads()
    found = in_parallel(lambda n: (n, torch.get_num_threads()), range(3))
    assert found == [(0, 1), (1, 1), (2, 1)] and torch.get_num_threads() == before
