import io
import json

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

import inkling
from generation import registry
from generation.ink.errors import InputError
from generation.ink.weights import Provenance, read_weights, write_weights
from generation.scenes import arranging, asking, evaluation_data, scoring
from generation.scenes.arranging import CharacterSpec
from generation.scenes.model import WEIGHTS
from tests.generation.scenes.staging import SCENE
from tests.support.typed_questions import scene_of

FOUR = ("program-engine", "module-network", "pair-network", "conditional-norm")
BASELINES = ("baseline-cnn-lstm", "baseline-question")


def ask(*arguments):
    call_command("ask", *map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture(autouse=True)
def few_drawings(monkeypatch):
    """Drawing takes longer than answering, so the scored scenes share 20 of each shape."""
    monkeypatch.setattr(evaluation_data, "MOST_DRAWINGS", 20)


@pytest.fixture
def scene_file(tmp_path):
    arranging.write_scene(tmp_path / "scene.json", SCENE)
    return tmp_path / "scene.json"


def test_the_four_beat_the_baselines_on_fresh_questions():
    scores = json.loads(ask("--score", 200, "--json", "--seed", 1))
    assert list(scores) == [*FOUR, *BASELINES]
    assert max(scores.values()) >= 0.98 and min(scores[name] for name in FOUR) >= 0.9
    assert 0.3 < scores["baseline-question"] < 0.5
    assert scores["baseline-cnn-lstm"] < 0.86  # 0.77, and three standard errors of 200 questions


@pytest.mark.parametrize("source", [pytest.param("people", marks=pytest.mark.data), "left-out"])
def test_other_hands_and_unseen_pairs_are_read(source, rng):
    problems = list(evaluation_data.sample_problems(100, rng, source))
    scores = scoring.score({FOUR[0]: registry.load(FOUR[0])}, problems, 100)
    assert scores.accuracy(FOUR[0]) >= 0.9
    assert {p.scene.layout.left_out.any() for p in problems} == {source == "left-out"}
    assert len(scores.table().splitlines()) == 12


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how many shapes are there", "4"),
        ("What color is the V?", "blue"),
        ("Is the circle red?", "yes"),
        ("Is the cross to the right of the wedge?", "no"),
        ("Are there more red things than yellow things?", "yes"),
        (
            "What shape is the small thing below the thing that has the same colour as the ring?",
            "fork",
        ),
    ],
)
def test_typed_questions(scene_file, question, answer):
    told = json.loads(ask(question, "--scene", scene_file, "--json"))
    assert [told["truth"], *(told["answers"][name] for name in FOUR)] == [answer] * 5


@pytest.mark.parametrize("name", [*FOUR, *BASELINES])
def test_a_weight_file_answers_as_its_model_does(name, scene_file, tmp_path):
    arrays = read_weights(WEIGHTS / f"{name}.npz")
    write_weights(mine := tmp_path / "mine.npz", arrays, Provenance(f"inkling learn {name}"))
    asked = "What color is the V?", "--scene", scene_file, "--json", "--model"
    from_file, by_name = (json.loads(ask(*asked, model))["answers"] for model in (mine, name))
    assert from_file == by_name


@pytest.mark.parametrize("name", FOUR[:2])
def test_attention_follows_the_steps(name):
    result = asking.ask(SCENE, "How many things are left of the cross?", [registry.load(name)])
    first, second = (
        result.replies[0].answer.steps[-4 if name == FOUR[0] else 0],
        result.replies[0].answer.steps[-2],
    )
    for step, columns in ((first, [64]), (second, [24, 44])):
        looked = sorted(x for x, _, weight in step.attention if weight > 0.5)
        assert looked == pytest.approx(columns, abs=1)
    assert first.name == "filter_shape[cross]" or "cross" in first.words


def test_an_ambiguous_question_has_no_truth(scene_file):
    assert "2 characters fit" in ask("What shape is the red thing?", "--scene", scene_file)
    told = json.loads(ask("What shape is the red thing?", "--scene", scene_file, "--json"))
    assert (told["truth"], told["answers"]) == (None, {}) and "Try: " in told["trouble"]


def test_a_kind_that_the_networks_never_learned_is_not_marked(scene_file):
    told = json.loads(ask("Is the circle larger than the fork?", "--scene", scene_file, "--json"))
    assert told["truth"] == "yes" and set(told["right"].values()) == {None}
    said = ask("What colour is the leftmost thing?", "--scene", scene_file)
    assert "Truth     red" in said and "not asked" in said and FOUR[0] not in said


def test_from_python_the_truth_needs_no_network(monkeypatch):
    characters = arranging.to_json(SCENE)["characters"]
    assert inkling.ask("Is the ring red?", characters, models=FOUR[:1]).answers == {FOUR[0]: "yes"}
    monkeypatch.setattr(registry, "load", None)
    assert inkling.ask("How many are red or blue?", characters, models=()).truth == "3"
    with pytest.raises(inkling.InputError, match="color: Field required"):
        inkling.ask("How many?", [{"shape": "fork"}])


def test_a_seed_repeats_a_scene_and_its_question_and_the_scene_can_be_saved(tmp_path):
    told = json.loads(ask("--seed", 3, "--json", "--out", tmp_path / "a.png"))
    assert told == json.loads(ask("--seed", 3, "--json", "--out", tmp_path / "a.svg"))
    assert told["answers"][FOUR[0]] == told["truth"] and told["right"][FOUR[0]]
    assert Image.open(tmp_path / "a.png").size == (128, 128)
    assert (tmp_path / "a.svg").read_text().count('"character"') == len(told["scene"]["characters"])


def test_a_file_may_leave_drawings_and_places_to_the_machine(tmp_path):
    wanted = [{"shape": " Fork", "colour": "RED", "size": "large"}] * 4
    (tmp_path / "forks.json").write_text(json.dumps({"characters": wanted}), "utf-8-sig")
    told = json.loads(ask("How many red forks?", "--scene", tmp_path / "forks.json", "--json"))
    assert told["truth"] == told["answers"][FOUR[0]] == "4"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"shape": "star"}, "no shape 'star'. Choose from: circle"),
        ({"x": 300, "y": 60}, "from 18 to 110"),
        ({"x": 60}, "both x and y"),
        ({"x": 30, "y": 30}, "large red circle and the small red fork are too close"),
        ({"drawing": [[1, 2]]}, "Stroke 1"),
    ],
)
def test_a_bad_character_is_named(changes, cause, rng):
    given = [CharacterSpec(**each) for each in arranging.to_json(SCENE)["characters"]]
    with pytest.raises(InputError, match=cause):
        arranging.arrange(
            [*given, CharacterSpec(**{"shape": "fork", "color": "red", "size": "small"} | changes)],
            rng,
        )


def test_the_command_refuses_in_one_line(tmp_path, scene_file):
    arranging.write_scene(tmp_path / "few.json", scene_of("small red fork 20 20"))
    (tmp_path / "text.json").write_text("a red fork")
    for arguments, cause in [
        (["Is there a giraffe?", "--scene", scene_file], "“giraffe”"),
        (["--scene", tmp_path / "few.json"], "at least 3"),
        (["--scene", tmp_path / "text.json"], "text.json: This is not a scene"),
        (["--score", 5, "How many?"], "no QUESTION"),
        (["--model", "bpl"], "Choose from: program-engine"),
    ]:
        with pytest.raises(CommandError, match=cause):
            ask(*arguments)
