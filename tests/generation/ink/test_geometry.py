import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from generation.ink import geometry

ELL = np.array([[0, 0, 0], [3, 0, 30], [3, 3, 330.0]])


def circle(radius, count):
    return geometry.as_xy(radius * np.exp(2j * np.pi * np.arange(count + 1) / count))


def test_ink_length_leaves_out_the_moves_between_strokes():
    assert geometry.ink_length([ELL, ELL + 50, ELL[:1]]) == 12
    assert geometry.path_length(circle(10, 1000)) == pytest.approx(20 * np.pi, rel=1e-5)


def test_resampling_spaces_points_evenly_and_carries_time():
    even = [[0, 0, 0], [2, 0, 20], [3, 1, 130], [3, 3, 330]]
    assert geometry.resample(ELL, 4).tolist() == geometry.respaced(ELL, 2).tolist() == even


def test_smoothing_is_scipys_away_from_the_ends(rng):
    path = rng.normal(size=(60, 2))
    expected = gaussian_filter1d(path, 2.4, axis=0)
    assert geometry.gaussian_smoothed(path, 2.4)[10:-10] == pytest.approx(expected[10:-10])


@pytest.mark.parametrize("count", [1, 2, 5, 40])
def test_smoothing_keeps_the_ends_and_straight_lines(count, rng):
    path, line = rng.normal(size=(count, 2)), np.linspace((1, 2), (30, -9), count)
    assert geometry.gaussian_smoothed(path, 3)[[0, -1]] == pytest.approx(path[[0, -1]])
    assert geometry.gaussian_smoothed(line, 3) == pytest.approx(line)


@pytest.mark.parametrize("chord", [1, 3])
def test_a_regular_polygon_turns_by_its_exterior_angle(chord):
    path, turn = circle(20, 36), np.radians(10 * chord)
    assert geometry.turning_angles(path, chord)[chord:-chord] == pytest.approx(turn)
    assert geometry.turning_angles(path[::-1], chord)[chord:-chord] == pytest.approx(-turn)


@pytest.mark.parametrize("step", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_a_pen_that_rests_on_a_straight_line_does_not_turn(step):
    steps = np.array([1, 0, 1]) * complex(*step)
    assert not geometry.angle_between(steps[:-1], steps[1:]).any()


def test_joined_paths_part_again(rng):
    paths = [rng.normal(size=(count, 2)) for count in (3, 1, 4)]
    points, bounds = geometry.joined(paths)
    assert bounds.tolist() == [0, 3, 4, 8]
    assert all(map(np.array_equal, geometry.parted(points, bounds), paths))
    assert np.array_equal(geometry.as_xy(geometry.as_points(points)), points)
