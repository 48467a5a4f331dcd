import json
import weakref

import numpy as np
import pytest

from generation import registry
from generation.ink import stimuli_2015
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.picture import Picture
from generation.ink.progress import silent
from generation.ink.raster import film, rasterize
from judging.blinding import blinding
from judging.machine import controls, guessing, judge, motion, shape, wording
from judging.machine.glyph import look
from judging.machine.report import Report
from judging.machine.sides import Grid, Pair, against, as_shown, pair
from tests.support.letters import LETTERS, handwritten, letter, line, marks, painted


@pytest.fixture(scope="module")
def fair():
    """Both sides by the same simulated hand."""
    rng = np.random.default_rng(1)
    trials = []
    for name in [*LETTERS] * 8:
        prompt, *copies = (handwritten(name, rng) for _ in range(9))
        trials.append(as_shown([prompt], copies[:4], copies[4:], name))
    return trials


def test_the_same_hand_on_both_sides_is_not_told_apart(fair):
    finding = judge.examine(fair)
    assert finding.level.low < 0.5 < finding.level.high
    assert finding.tells == ()


@pytest.mark.pretrained
def test_every_kind_catches_a_small_hand_and_the_tell_is_named(fair):
    small = [
        against(p.people, [ink.moved(0.7, (16, 16)) for ink in p.machine.shown.inks], p.group)
        for p in fair
    ]
    finding = judge.examine(small)
    assert len(finding.levels) == 3 and not finding.missing
    assert min(level.level for level in finding.levels.values()) > 0.9
    assert any("the machine's drawings are smaller (" in tell for tell in finding.tells)


@pytest.mark.parametrize("strength", [0, 3])
def test_affine_copies_are_caught_at_any_strength(fair, rng, strength):
    copies = controls.affine_copies(fair, rng, strength)
    assert judge.examine(copies, network=False).level.level >= 0.9


def test_a_report_carries_its_controls(fair):
    first, *_, last = controls.examine_with_controls(fair[:24])
    names = [controls.PEOPLE, controls.ONE_SPLINE, controls.AFFINE]
    assert first.controls == () and [control.name for control in last.controls] == names
    assert last.controls[0].passed
    assert Report.from_json(json.loads(json.dumps(last.as_json()))) == last


def test_a_fake_that_is_not_caught_fails_its_control(fair, monkeypatch):
    monkeypatch.setattr(controls, "affine_copies", lambda pairs, rng: pairs)
    assert not controls.control(controls.AFFINE, fair[:12]).passed


def test_a_control_is_not_caught_by_its_framing_alone(fair):
    """A study centres and scales people's side, so a perfect fake must be treated alike."""
    raw = []
    for p in fair:
        people, fake = ([i.moved(0.7) for i in side.shown.inks] for side in (p.people, p.machine))
        raw.append(as_shown(p.people.prompt.inks, blinding.blind(people, fake)[0], fake, p.group))
    assert judge.examine(raw, network=False).level.level > 0.9
    assert judge.examine([*map(controls.blinded, raw)], network=False).level.level < 0.7


def test_a_judge_is_scored_only_on_groups_that_it_did_not_learn_from(fair):
    """Two groups have opposite tells, so what is learned on one is wrong on the other."""
    pairs = [
        against(p.people, [ink.moved(0.7, (16, 16)) for ink in p.machine.shown.inks], "small")
        for p in fair[:12]
    ]
    swapped = [Pair(p.machine, p.people, "large") for p in pairs]
    alone = judge.examine(pairs, network=False)
    assert (alone.level.level, alone.across_groups) == (1, False)
    assert judge.examine(pairs * 3 + swapped, network=False).level.level == 0


def test_strokes_drawn_backwards_are_caught_in_a_movie(fair):
    def backwards(drawing):
        return Drawing.from_paths(path[::-1] for path in drawing.paths[::-1])

    movies = [
        as_shown(p.people.prompt.inks, [one], [backwards(other)], p.group, movie=True)
        for p in fair
        for one, other in [p.people.shown.inks[:2]]
    ]
    finding = judge.examine(movies)
    assert finding.level.level > 0.8
    assert "run from left to right less often" in " ".join(finding.tells)


def test_groups_that_agree_by_luck_do_not_make_a_level_near_chance_significant(fair, monkeypatch):
    """Each of 12 groups has 5 of 8 right, but for one with 4."""
    scores = np.r_[-1, np.tile([1, 1, 1, 1, 1, -1, -1, -1], 12)[1:]]
    monkeypatch.setattr(judge, "_held_out", lambda *args: scores)
    pairs = [Pair(fair[0].people, fair[0].machine, str(n // 8)) for n in range(96)]
    assert not judge.examine(pairs, network=False).is_caught


def test_too_few_items_are_refused(fair):
    with pytest.raises(InputError, match="needs 12 items; there are 5"):
        judge.examine(fair[:5])


def test_statistics_count_what_the_eye_counts():
    found = shape.alone(look(Drawing.from_paths([*letter("P").paths, [[85, 85]]])))
    assert np.expm1([found["loops"], found["dots"]]) == pytest.approx([1, 1])
    upright, leaning = (Drawing.from_paths([line((x, 20), (50, 80))]) for x in (50, 80))
    assert shape.alone(look(upright))["line along the axes"] > 0.95
    assert shape.alone(look(leaning))["slant"] == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize(
    "ink",
    [
        Picture(np.zeros((64, 64), np.uint8)),
        Picture(np.full((105, 105), 255, np.uint8)),
        Drawing(([[50, 50, 0]],)),
        Drawing(([[0, 0, 0], [104, 104, 0]], [[500, 500, 0]])),
    ],
)
def test_whatever_a_generator_makes_has_finite_statistics(ink):
    measures = as_shown([letter()], [ink], [ink], movie=True).machine.measures
    assert np.isfinite(list(measures.values())).all()


def test_a_movie_of_pixels_is_followed_like_its_strokes():
    movie = film(letter("T"))
    framed = Picture(movie.pixels, movie.arrival // 100 * 100, movie.stroke)
    for seen, drawn in zip(motion.watch(framed).paths, letter("T").paths, strict=True):
        assert seen[[0, -1]] == pytest.approx(drawn[[0, -1]], abs=5)


def test_the_guess_does_not_depend_on_the_side(rng):
    person = [handwritten("P", rng) for _ in range(4)]
    machine = registry.load("bpl").exemplars(letter("P"), 4, rng)
    left, right = (
        guessing.guess(letter("P"), *grids) for grids in [(machine, person), (person, machine)]
    )
    assert left.side != right.side
    assert (left.confidence, left.reason) == (pytest.approx(right.confidence), right.reason)


def test_the_duels_judge_can_be_learned_again(tmp_path, monkeypatch, rng):
    monkeypatch.setattr(guessing, "TRAINING_PAIRS", judge.FEWEST_PAIRS)
    for number, name in enumerate([*LETTERS] * 2):
        folder = tmp_path / "Letters" / f"character{number}"
        folder.mkdir(parents=True)
        for drawer in range(guessing.COPIES + 1):
            strokes = handwritten(name, rng).strokes
            rows = ("".join(f"{x},{-y},{t}\n" for x, y, t in stroke) for stroke in strokes)
            (folder / f"{number}_{drawer}.txt").write_text("BREAK\n".join(rows))
    path = guessing.learn([tmp_path], tmp_path / "judge.npz", 0, silent)
    with np.load(path) as learned, np.load(guessing.WEIGHTS) as shipped:
        assert learned["measures"].tolist() == shipped["measures"].tolist()
        assert np.abs(learned["weights"]).max() > 0


@pytest.mark.data
def test_the_2015_bpl_is_caught():
    pairs = [
        as_shown([t.image], t.copies, stimuli_2015.side("exemplars", "bpl", t.number), str(t.panel))
        for t in stimuli_2015.targets()
    ]
    assert judge.examine(pairs, network=False).level.level >= 0.85


def test_every_measure_has_plain_words_both_ways():
    side = as_shown([letter()], [letter(), letter("T")], [], movie=True).people
    invented = as_shown([letter(), letter("P")], [letter()], []).people
    for measure in [*side.measures, *side.structure_measures, *invented.measures]:
        more, less = (wording.clause(measure, way) for way in (True, False))
        assert more != less and not set(more + less) & set("{|}<") and not more.endswith(" ")


@pytest.mark.parametrize("name", "CZ")
def test_matching_a_finer_pen_breaks_no_line(name):
    coarse, fine = (
        Picture(255 - np.asarray(painted(name, size, width, mode="L")))
        for size, width in [(105, 3), (400, 5)]
    )
    sides = pair([], [coarse], [fine])
    for side in (sides.people, sides.machine):
        assert marks(side.shown.inks[0].mask)[0] == marks(side.shown.glyphs[0].mask)[0] == 1


def test_a_grid_of_pictures_is_freed_without_waiting_for_the_collector():
    grid = Grid([rasterize(letter("P"))])
    assert grid.pictures is grid
    seen = weakref.ref(grid)
    del grid
    assert seen() is None
