from dataclasses import replace

import numpy as np
import pytest
import torch
from django.core.management import CommandError, call_command
from torch.nn import functional as F

from generation.ink.errors import InputError
from generation.ink.weights import Provenance, read_provenance, read_weights
from generation.muon import Muon
from generation.scenes import model, train
from generation.scenes.batches import Dataset, Encodings, SceneBank
from generation.scenes.networks.eye import FEATURES, GRID, places, sides
from generation.scenes.networks.network import REASONERS, Network
from generation.scenes.networks.reasoner import Batch
from generation.scenes.painting import paint, stamp_bank
from generation.scenes.programs import ANSWERS
from generation.scenes.scene import PALETTE
from generation.scenes.shapes import prototypes
from generation.scenes.training_data import make_training_data
from generation.scenes.wording import encode
from generation.scenes.world import MOST, SHAPES, random_layouts
from tests.generation.scenes.staging import SCENE

TINY = {"drawings": 4, "stamps": 4, "scenes": 100, "questions": 8}
TINY |= {"eye_batch": 2, "eye_steps": 2, "batch": (2, 2), "steps": 10}


def test_muon_takes_the_steps_of_torchs_own():
    torch.manual_seed(0)
    start = torch.randn(60, 40)
    ours, theirs = (start.clone().requires_grad_() for _ in range(2))
    optimisers = (
        Muon([ours], torch.tensor(0.1), 0.03),
        torch.optim.Muon([theirs], 0.1, 0.03, adjust_lr_fn="match_rms_adamw"),
    )
    for gradient in torch.randn(3, 60, 40):
        ours.grad, theirs.grad = gradient.clone(), gradient.clone()
        for optimiser in optimisers:
            optimiser.step()
    assert (ours - theirs).norm() < 0.03 * (theirs - start).norm()


def test_muon_treats_a_convolution_as_the_matrix_of_its_filters():
    torch.manual_seed(0)
    filters, gradient = torch.randn(2, 40, 8, 3, 3)
    matrix = filters.flatten(1).clone()
    filters = filters.to(memory_format=torch.channels_last)
    filters.grad, matrix.grad = gradient, gradient.flatten(1)
    Muon([filters, matrix], torch.tensor(0.1), 0.03).step()
    assert torch.allclose(filters.flatten(1), matrix, atol=1e-3)


def test_painting_puts_each_ink_in_its_place_at_its_size():
    pixels = (paint([SCENE])[0].permute(1, 2, 0) * 255).round().numpy()
    for each in SCENE.characters:
        near = pixels[each.y - 16 : each.y + 16, each.x - 16 : each.x + 16]
        rows, _ = np.nonzero(near.min(axis=2) < 128)
        assert (near == PALETTE[each.color]).all(axis=2).any()
        assert np.ptp(rows) == pytest.approx({"small": 17, "large": 29}[each.size], abs=1)


def test_the_eye_finds_each_character_to_a_pixel():
    cells = model.load("conditional-norm").network.encode_image(paint([SCENE]))[0]
    found = sorted(places(cells[cells[:, 0] > 0]).tolist())
    assert np.abs(np.subtract(found, sorted((c.x, c.y) for c in SCENE.characters))).max() < 1


@pytest.mark.parametrize("name", REASONERS)
def test_skipping_blank_cells_gives_the_result_of_the_whole_map(name):
    torch.manual_seed(0)
    reasoner = model.load(name).network.reasoner
    words = torch.tensor([encode("How many things are left of the wedge?")])
    cells = model.load("pair-network").network.encode_image(paint([SCENE]))[:, None]
    whole = F.pad(cells, (0, 0, 0, GRID**2 - MOST))[:, :, torch.randperm(GRID**2)]
    assert torch.allclose(reasoner(words, cells).logits, reasoner(words, whole).logits, atol=1e-2)


def test_each_hint_is_about_the_cell_that_holds_its_character(rng):
    layouts, network = random_layouts(200, rng), model.load("program-engine").network
    stamps = stamp_bank({shape: prototypes(shape) for shape in SHAPES}, 2, rng)
    encodings = SceneBank(layouts, stamps, torch.device("cpu")).encoded_by(network)
    torch.manual_seed(0)
    dataset = Dataset(make_training_data(layouts, 30, rng), encodings, (30, 4), 0)
    picked = dataset.pick(torch.tensor(1.0))
    batch, hints = dataset.batch(*picked), dataset.hinter(network.reasoner)(*picked)
    attended = network.reasoner(batch.words, batch.cells).cell_logits > 0
    counted = (hints.steps > 0)[:, None, :, None] & (batch.cells[:, :, None, :, 0] > 0)
    assert (attended == hints.sets)[counted].float().mean() > 0.98


@pytest.mark.parametrize("name", ["pair-network", "conditional-norm"])
def test_it_learns_with_no_programs_and_no_targets_but_the_answers(name, rng):
    examples = replace(
        make_training_data(random_layouts(100, rng), 4, rng), programs=None, sets=None
    )
    torch.manual_seed(0)
    cells = F.pad(torch.randn(100, MOST, FEATURES - 1), (1, 0), value=1)
    network, recipe = Network(name), replace(train.RECIPES[name], batch=(4, 8), muon=False)
    trainer = train.reasoner_trainer(network, recipe, examples, Encodings(cells, None))
    loss, done = trainer.losses[0], torch.tensor(0.5)
    before = loss(done).item()
    for _ in range(10):
        trainer.step(0.5)
    assert loss(done).item() < 0.6 * before


def test_training_starts_on_the_shortest_questions_and_comes_to_use_them_all(rng):
    examples = make_training_data(random_layouts(100, rng), 40, rng)
    lengths = np.count_nonzero(examples.words, axis=1)
    torch.manual_seed(0)
    dataset = Dataset(examples, Encodings(torch.zeros(1), None), (2000, 1), 0)
    first, later = (dataset.pick(torch.tensor(done))[0].unique().numpy() for done in (0.0, 0.3))
    assert len(first) <= 6 and lengths[first].max() <= np.delete(lengths, first).min()
    assert len(later) == len(lengths)


def test_each_cell_knows_on_which_sides_of_it_the_others_are():
    cells = model.load("conditional-norm").network.encode_image(paint([SCENE]))[0]
    found = cells[:, 0] > 0
    x, y = places(cells).round().T
    dx, dy = x - x[:, None], y - y[:, None]
    truth = torch.stack([dx > 0, dy > 0, dx < 0, dy < 0], -1) & found[:, None]
    clear = (torch.stack([dx, dy, dx, dy], -1).abs() > 3) | torch.eye(MOST).bool()[..., None]
    assert (sides(cells) - truth.float())[clear].abs().max() < 0.1


def test_reinforce_alone_corrects_a_word_that_it_has_confused():
    torch.manual_seed(0)
    network = model.load("program-engine").network
    reasoner, (red, blue) = network.reasoner, (encode(word)[0] for word in ("red", "blue"))
    meanings = reasoner.planner.reader.embedding.weight
    words = torch.tensor([encode("How many red things are there?")] * 32)
    cells = network.encode_image(paint([SCENE]))[:, None].expand(32, -1, -1, -1)
    batch = Batch(words, cells, torch.full((32, 1), ANSWERS.index("2")))
    right = ["scene", "filter_color[red]", "count"] + ["end"] * (reasoner.length - 3)
    plan = torch.tensor([[reasoner.tokens.index(step) for step in right]] * 32)

    def chance():
        return reasoner.planner.follow(words, reasoner.planner.reader(words), plan)[0][0].exp()

    while chance() > 0.7:
        meanings[red] += 0.02 * (meanings[blue] - meanings[red])
    before, optimiser = chance(), torch.optim.Adam([meanings.requires_grad_()], 0.05)
    for _ in range(8):
        optimiser.zero_grad()
        reasoner.joint_loss(batch).backward()
        optimiser.step()
    assert before <= 0.7 and chance() > 0.95


@pytest.mark.parametrize("name", ["module-network", "pair-network", "baseline-question"])
def test_learn_writes_weights_that_the_seed_decides(name, tmp_path, monkeypatch):
    monkeypatch.setitem(train.RECIPES, name, replace(train.RECIPES[name], **TINY))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(train.heap, "keep_freed_memory", lambda: None)  # it outlasts the test
    reports = []
    first = model.load(name).learn(
        [], tmp_path / "first.npz", 1, lambda *report: reports.append(report)
    )
    again = model.load(name).learn([], tmp_path / "again.npz", 1)
    one, other = (Network.load(name, path).state_dict() for path in (first, again))
    assert all(torch.equal(one[key], other[key]) for key in one)
    torch.manual_seed(1)
    untrained = Network(name).state_dict()
    moved = [not torch.allclose(one[key], untrained[key], atol=1e-3) for key in one]
    # So few questions may leave some of the modules unused.
    assert np.mean(moved) > 0.8 and reports[-1][0] == reports[-1][1]
    assert model.SceneModel(name, first).answer(paint([SCENE]), "How many?").text in ANSWERS


def test_a_kept_eye_is_the_program_engines_and_stays_frozen(tmp_path, monkeypatch):
    name, path = "pair-network", tmp_path / "mine.npz"
    monkeypatch.setitem(train.RECIPES, name, replace(train.RECIPES[name], **TINY))
    monkeypatch.setattr(train.heap, "keep_freed_memory", lambda: None)
    call_command("learn", name, "--keep-eye", "--out", path)
    ours, theirs = read_weights(path), read_weights(model.load("program-engine").weights)
    kept = [np.array_equal(ours[key], theirs[key]) for key in ours if key.startswith("eye.")]
    assert kept and all(kept)
    assert read_provenance(path).command == "inkling learn pair-network --seed 0 --keep-eye"
    with pytest.raises(CommandError, match="question test, not best"):
        call_command("learn", "best", "--keep-eye", "--out", tmp_path / "best.npz")


def test_weights_of_another_design_are_refused_with_the_command_that_remakes_them(tmp_path):
    wider = Network("pair-network")
    wider.reasoner.classifier = torch.nn.Linear(300, len(ANSWERS))
    wider.save(tmp_path / "wider.npz", Provenance())
    for path in tmp_path / "wider.npz", model.load("conditional-norm").weights:
        with pytest.raises(InputError, match="inkling learn pair-network"):
            Network.load("pair-network", path)


def test_learn_refuses_before_it_trains(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write"):
        model.load("pair-network").learn([], tmp_path / "file" / "weights.npz", 0)
    with pytest.raises(InputError, match="takes no DATA"):
        model.load("pair-network").learn([tmp_path], None, 0)
