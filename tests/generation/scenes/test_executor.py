import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.ink.errors import InputError
from generation.scenes import programs, world
from generation.scenes.executor import execute, truth
from generation.scenes.programs import ANSWERS, STEPS, from_names, to_clevr
from generation.scenes.training_data import make_training_data
from tests.generation.scenes.staging import SCENE
from tests.support.typed_questions import scene_of


def things(layouts, index):
    return [
        {
            name: values[getattr(layouts, name)[slot, index]]
            for name, values in world.ATTRIBUTES.items()
        }
        | {"x": int(layouts.x[slot, index]), "y": int(layouts.y[slot, index])}
        for slot in np.flatnonzero(layouts.present[:, index])
    ]


def interpret(nodes, scene):
    """CLEVR's JSON, read one node and one thing at a time."""
    results = []
    for node in nodes:
        a, b, *_ = [results[index] for index in node["inputs"]] + [None, None]
        results.append(apply(node["function"], *node["value_inputs"] or [None], a, b, scene))
    return (
        {True: "yes", False: "no"}[results[-1]]
        if isinstance(results[-1], bool)
        else str(results[-1])
    )


def apply(function, value, a, b, scene):
    verb, _, name = function.partition("_")
    sides = {
        "left": lambda t: t["x"] < a["x"],
        "right": lambda t: t["x"] > a["x"],
        "above": lambda t: t["y"] < a["y"],
        "below": lambda t: t["y"] > a["y"],
    }
    assert verb != "unique" or len(a) == 1
    return {
        "scene": lambda: scene,
        "filter": lambda: [t for t in a if t[name] == value],
        "unique": lambda: a[0],
        "relate": lambda: list(filter(sides[value], scene)),
        "same": lambda: [t for t in scene if t is not a and t[name] == a[name]],
        "count": lambda: len(a),
        "exist": lambda: bool(a),
        "query": lambda: a[name],
        "equal": lambda: a == b,
        "less": lambda: a < b,
        "greater": lambda: a > b,
    }[verb]()


def test_every_answer_agrees_with_a_plain_reading_of_the_clevr_json(rng):
    layouts = world.random_layouts(4000, rng)
    examples = make_training_data(layouts, 400, rng)
    for program, scenes, answers in zip(
        examples.programs, examples.scenes, examples.answers, strict=True
    ):
        for scene, answer in zip(scenes[:4], answers, strict=False):
            assert interpret(to_clevr(program), things(layouts, scene)) == ANSWERS[answer]
    assert {step for program in examples.programs for step in program} == set(STEPS)


def test_two_branches_in_clevr_form():
    program = from_names(["scene", "filter_color[red]", "count", "scene", "count", "less_than"])
    nodes = to_clevr(program)
    assert nodes[1] == {"function": "filter_color", "inputs": [0], "value_inputs": ["red"]}
    assert nodes[5] == {"function": "less_than", "inputs": [2, 4], "value_inputs": []}
    assert [name for name, _ in programs.outline(program)] == ["find", "find", "less_than"]


@pytest.mark.parametrize(
    ("steps", "answer"),
    [
        ("scene filter_color[red] count", "2"),
        ("scene filter_shape[fork] unique relate[above] count", "3"),
        ("scene filter_shape[circle] unique same_color unique query_shape", "cross"),
        ("scene filter_shape[wedge] unique relate[right] filter_color[red] exist", "no"),
    ],
)
def test_known_answers(steps, answer):
    assert truth(from_names(steps.split()), SCENE.layout) == answer


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("scene filter_color[red] unique query_shape", "2 characters fit"),
        ("scene filter_shape[zigzag] unique query_size", "no character fits"),
        ("scene query_size", "lacks its input"),
        ("scene filter_color[red]", "one answer"),
    ],
)
def test_a_question_without_one_answer_is_refused(steps, cause):
    with pytest.raises(InputError, match=cause):
        truth(from_names(steps.split()), SCENE.layout)


def test_level_characters_are_ambiguous_only_where_they_matter():
    row = scene_of("small red circle 20 60", "small red cross 60 62", "small blue fork 100 100")
    start = "scene filter_shape[circle] unique"
    with pytest.raises(InputError, match="level"):
        truth(from_names(f"{start} relate[below] count".split()), row.layout)
    assert truth(from_names(f"{start} relate[below] exist".split()), row.layout) == "yes"
    assert truth(from_names(f"{start} relate[right] count".split()), row.layout) == "2"


@given(st.lists(st.sampled_from(STEPS), max_size=4), st.sampled_from(STEPS))
def test_any_steps_give_an_answer_or_an_input_error(middle, last):
    program = (programs.Step("scene"), *middle, last)
    try:
        answer = truth(program, SCENE.layout)
    except InputError:
        return
    assert answer in programs.choices(program) and execute(program, SCENE.layout).valid.all()
