import numpy as np
import pytest
import torch

from generation import heap, registry
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from generation.ink.sheets import plain_png
from generation.oneshot.description import describe
from generation.oneshot.relation import episodes, framing, trainer, zero_shot
from generation.oneshot.relation.model import RelationClassifier
from generation.oneshot.relation.network import parts
from tests.support.letters import LETTERS, handwritten, letter


@pytest.fixture
def small_batches(monkeypatch):
    for kind in ("PLAIN", "COMPOUND", "INVENTED"):
        monkeypatch.setattr(episodes, kind, 1)


def image(ink):
    return torch.from_numpy(as_character(ink).mask[None]).float()


def described(name, rng, linear=None):
    return describe(zero_shot.program_of(as_character(letter(name)), rng), linear)


def test_cropping_undoes_place_and_size():
    large, small = (
        framing.crop(image(letter("P").moved(*m))) for m in ((1, (0, 0)), (0.8, (17, 3)))
    )
    assert (large * small).sum() / (large * large).sum() > 0.85


def test_batch_norm_never_sees_the_batch():
    embed, images = registry.load("relation").network.embed, [image(letter(n)) for n in "FZC"]
    with torch.inference_mode():
        together, alone = embed(framing.crop(torch.cat(images))), embed(framing.crop(images[0]))
    assert torch.allclose(together[:1], alone, atol=1e-4)


def test_the_learned_relation_is_symmetric_and_is_not_the_cosine(rng):
    model, tests = registry.load("relation"), [handwritten(name, rng) for name in LETTERS]
    relations = np.array([model.classify(test, [[other] for other in tests]) for test in tests])
    cosines = np.array([model.cosines(test, [[other] for other in tests]) for test in tests])
    assert relations == pytest.approx(relations.T, abs=0.3)
    assert np.polyfit(cosines.ravel(), relations.ravel(), 1, full=True)[1] > 1


def test_a_class_is_recognised_from_its_program_alone(rng):
    model, vectors = registry.load("relation"), [described(name, rng) for name in LETTERS]
    picks = [model.classify_described(handwritten(n, rng, 2), vectors).argmax() for n in LETTERS]
    assert picks == list(range(len(LETTERS)))
    with pytest.raises(InputError, match="one vector of"):
        model.classify_described(letter(), [np.zeros(3)])


@pytest.mark.parametrize("symmetry", range(framing.SYMMETRIES))
def test_a_program_turns_as_its_image_does(symmetry):
    pixels = torch.zeros(9, 9)
    pixels[4 + 1, 4 + 3] = 1
    row, column = framing.turned(pixels, symmetry).nonzero()[0].tolist()
    assert ([3, 1] @ zero_shot._linear(symmetry)).tolist() == [column - 4, row - 4]


def test_the_drawings_of_a_class_match_in_every_kind_of_episode(small_batches):
    torch.manual_seed(0)
    turns = [framing.turned(image(letter(name)), turn) for name in "FP" for turn in range(8)]
    turns += [framing.turned(image(letter(name)), turn) for name in "CT" for turn in range(4)]
    masks = torch.stack(turns).expand(-1, 4, -1, -1)
    for episode in episodes.Episodes(masks, torch.zeros(24, dtype=torch.long)).draw():
        with torch.inference_mode():
            embedded = registry.load("relation").network.embed(episode[:, :2].flatten(0, 1))
        one, other = parts(embedded)[0].unflatten(0, (24, 2)).unbind(1)
        assert ((one @ other.T).argmax(1) == torch.arange(24)).float().mean() > 0.5


def test_the_contrastive_loss_is_the_cross_entropy_of_each_partner_against_the_rivals():
    wholes = torch.eye(3)[None, :, None].expand(1, 3, 4, 3) * trainer.TEMPERATURE**0.5
    assert trainer.contrastive_loss(wholes) == pytest.approx(-np.log(np.e / (np.e + 8)))


def write_alphabet(folder, count, rng):
    for number in range(count):
        home = folder / "Ours" / f"character{number:02}"
        home.mkdir(parents=True)
        for drawer in (1, 2):
            drawn = handwritten(list(LETTERS)[number % len(LETTERS)], rng, 1)
            (home / f"{number:04}_0{drawer}.png").write_bytes(plain_png(as_character(drawn)))
    return folder


def test_learning_writes_a_network_that_loads(tmp_path, monkeypatch, small_batches, rng):
    monkeypatch.setattr(heap, "keep_freed_memory", lambda: None)  # it outlasts the test
    monkeypatch.setattr(zero_shot, "STEPS", 2)
    monkeypatch.setattr(zero_shot, "PICTURED", 1)
    monkeypatch.setattr(zero_shot, "PARSED", 1)
    model = RelationClassifier(tmp_path / "weights.npz")
    model.learn([write_alphabet(tmp_path / "data", 24, rng)], None, 0, steps=1)
    assert not model.network.training and model.version != registry.load("relation").version
    assert model.classify(letter("T"), [[letter(name)] for name in "CTZ"]).shape == (3,)
    assert model.network.embed.whole[-1].num_batches_tracked == 1
    with pytest.raises(InputError, match=r"needs 24 characters.*has 3"):
        model.learn([write_alphabet(tmp_path / "few", 3, rng)], None, 0)
