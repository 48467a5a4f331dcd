from functools import partial

import numpy as np
import torch
from django.core.management import call_command

from generation.ink.photos import network
from generation.ink.photos.filters import grown
from generation.ink.weights import read_provenance, read_weights
from generation.photo_training import photos, train
from tests.support.letters import letter


def test_numpy_runs_the_network_that_torch_trains():
    torch.manual_seed(0)
    trained, planes, pen = train.Network(), torch.randn(1, 32, 48, 4), torch.randn(1, 1, 1, 5)
    weights = {name: array.data.normal_(0, 0.1).numpy() for name, array in trained.arrays.items()}
    found = network.logits(partial(network.layer, weights), planes[0].numpy(), pen[0].numpy())
    np.testing.assert_allclose(found[..., 0], trained(planes, pen)[0].detach(), atol=1e-3)


def test_the_shipped_network_finds_the_ink_in_fresh_training_photos():
    rng, found, true = np.random.default_rng(1), [], []
    for _ in range(6):
        made = photos.photo(letter("P"), letter("Z"), rng)
        found.append(network.ink_probability(made.image, made.line, made.light_ink) > 0.5)
        true.append(made.ink > 0.5)
    seen, ink = np.hstack(found), np.hstack(true)
    assert grown(seen)[ink].mean() > 0.95 and grown(ink)[seen].mean() > 0.85


def test_learn_writes_arrays_like_the_shipped_ones(tmp_path):
    (folder := tmp_path / "Letters" / "character1").mkdir(parents=True)
    (folder / "1_1.txt").write_text("START\n20,-20,0\n50,-80,300\n80,-20,600\nBREAK")
    call_command(
        "learn", "photos", str(tmp_path), "--steps", "1", "--out", str(out := tmp_path / "mine.npz")
    )
    made, shipped = (
        {n: a.shape for n, a in read_weights(p).items()} for p in (out, network.WEIGHTS)
    )
    assert made == shipped and read_provenance(out).command.startswith("inkling learn photos")
