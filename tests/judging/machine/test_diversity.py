import numpy as np
import pytest

from judging.machine import diversity


def test_diversity_is_the_standard_deviation_of_a_prompt_s_features():
    groups = [np.array([[0.0, 0], [6, 8]]), np.array([[1.0, 1], [1, 1]]), np.array([[9.0, 9]])]
    assert diversity.diversity(groups) == pytest.approx(np.sqrt(50) / 2)


@pytest.mark.parametrize("pool", [200, 30])
def test_recognisability_agrees_with_drawing_20_way_trials(rng, monkeypatch, pool):
    monkeypatch.setattr(diversity, "MOST_RIVALS", pool)
    prompts = rng.normal(size=(40, 1, 6))
    prompts /= np.linalg.norm(prompts, axis=-1, keepdims=True)
    groups = prompts + rng.normal(0, 0.4, (40, 3, 6))
    right = []
    for own, cell in rng.integers((40, 3), size=(4000, 2)):
        rivals = rng.permutation(np.delete(np.arange(40), own))[:19]
        right.append((prompts[[own, *rivals], 0] @ groups[own, cell]).argmax() == 0)
    found = diversity.recognisability(groups, prompts, groups)
    assert found == pytest.approx(np.mean(right), abs=0.025)


def test_a_drawing_is_never_its_own_prototype(rng):
    noise = rng.normal(size=(20, 5, 200))
    assert diversity.recognisability(noise, [[]] * 20, noise) < 0.15
