"""What a model is given, in every kind of study: never a drawing of the item that it stands in."""

import pytest

from generation import registry
from generation.bpl.hand.style import Style
from generation.ink import store
from generation.ink.picture import Picture
from generation.models import Sample
from generation.models.sample import digest
from judging import presets
from judging.blinding import blinding
from judging.design import Arm
from judging.items import imitation, turing
from judging.models import Item, Study
from judging.results import methods, records, summary
from tests.judging.playing import Player, Scribe, built, collected
from tests.support.letters import handwritten
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db


class Witness(Scribe):
    """Notes what it was given for each of its drawings, by that drawing's digest."""

    def __init__(self, notes, groups=(), writers=None):
        self.notes, self.groups, self.writers = notes, groups, writers

    def like(self, groups, writers=None):
        return Witness(self.notes, groups, writers)

    def exemplars(self, target, count, rng):
        assert target is None or isinstance(target, Picture)
        made = super().exemplars(target, count, rng)
        seen = [[digest(store.to_bytes(ink)) for ink in group] for group in self.groups]
        self.notes |= {digest(store.to_bytes(ink)): (seen, self.writers) for ink in made}
        return made


@pytest.fixture(autouse=True)
def given(monkeypatch):
    """For each item: its people, the digests that the model saw in groups, and its writers."""
    witness = Witness({})
    monkeypatch.setattr(blinding, "GRID_PIXELS", 150)
    monkeypatch.setattr(registry, "_load", lambda entry: witness)

    def of_items(study):
        items = Item.objects.filter(condition__study=study, is_catch=False)
        assert items
        for item in items:
            shown, people, machine = turing.samples(item)
            groups, writers = witness.notes[machine[0].digest]
            assert not {s.digest for s in shown + people} & {d for group in groups for d in group}
            yield people, groups, writers

    return of_items


def strokes(rng):
    return [stroke.tolist() for stroke in handwritten("Z", rng).strokes]


def play(path, rng, players, pointer="pen"):
    players[0].post(path)
    run_jobs()
    study = Study.objects.latest("pk")
    for player in players:
        player.join(study)
        while player.state["screen"] == "drawing":
            player.copy(strokes(rng), pointer=pointer)
            run_jobs()
    return study


@pytest.mark.parametrize(("path", "players", "others"), [("/practice/", 1, 4), ("/class/", 2, 2)])
def test_a_game_imitates_each_players_other_drawings(given, rng, path, players, others):
    study = play(path, rng, [Player() for _ in range(players)])
    found = list(given(study))
    assert len(found) == players * (others + 1)
    for [person], groups, writers in found:
        own = Sample.objects.filter(visitor=person.visitor_id).exclude(pk=person.pk)
        assert sorted(groups) == sorted([sample.digest] for sample in own)
        assert (len(groups), writers) == (others, 1)


def test_a_duel_imitates_what_its_host_drew_elsewhere_and_nobody_else(given, rng):
    host = Player()
    Player().draw(strokes=strokes(rng))
    [(first, groups, writers)] = given(play("/duel/", rng, [host]))
    assert not Sample.objects.filter(digest__in=[digest for [digest] in groups])
    assert writers == 1
    host.draw(strokes=strokes(rng)), host.draw(strokes=strokes(rng), pointer="mouse")
    [(_, groups, _)] = given(play("/duel/", rng, [host]))
    assert [len(group) for group in groups] == [1, 4]
    assert set(groups[1]) == {sample.digest for sample in first}


@pytest.mark.parametrize(("pointer", "is_mouse"), [("mouse", True), ("touch", False)])
def test_a_first_duel_is_drawn_with_its_hosts_instrument(monkeypatch, rng, pointer, is_mouse):
    styles = []
    monkeypatch.setattr(Witness, "like", lambda own, like, _: styles.append(Style.of(like)) or own)
    play("/duel/", rng, [Player()], pointer)
    assert [style.mousiness > 0.5 for style in styles] == [is_mouse]


def test_inventions_from_nothing_imitate_the_drawers_other_inventions(given):
    design = collected("unconstrained", drawers=2, copies=8).but(trials=2)
    for people, groups, writers in given(built("unconstrained", design)):
        own = Sample.objects.filter(drawer=people[0].drawer).values_list("digest", flat=True)
        assert (len(groups), writers) == (4, 1) and {d for [d] in groups} < set(own)


def test_other_drawings_of_the_same_prompt_are_not_shown_to_it(given):
    design = collected("exemplars", drawers=2, copies=4).but(cells=2, trials=2)
    seen = {d for _, groups, _ in given(built("exemplars", design)) for g in groups for d in g}
    assert not Sample.objects.filter(digest__in=seen)


@pytest.mark.data
@pytest.mark.parametrize(
    ("preset", "people", "writers", "sizes"),
    [
        ("exemplars", "2015", 9, [9] * 6),
        ("dynamic", "2015", 1, [1] * 12),
        ("exemplars", "omniglot-background", 9, [9] * 6),
        ("exemplars", "2015-images", 9, [9] * 6),
        ("alphabet", "2015-images", 1, [1] * 48),
    ],
)
def test_a_study_imitates_a_data_sets_people(given, preset, people, writers, sizes):
    study = built(
        preset,
        presets.find_test(preset).design().but(people=people, items=2, trials=2, control_trials=0),
    )
    for _, groups, count in given(study):
        assert ([len(group) for group in groups], count) == (sizes, writers)


@pytest.mark.parametrize(("machine", "imitates"), [("bpl", True), ("bpl-2015", False)])
def test_the_methods_say_what_the_model_was_given(machine, imitates):
    arms = [Arm(name="Model", machine=machine)]
    study = built("exemplars", collected("exemplars", 2).but(cells=1, trials=2, conditions=arms))
    text = methods.write(study, summary.summarise(study, records.Records.of(study)))
    assert "as an image" in text
    assert (f"up to {imitation.MOST_DRAWINGS} drawings" in text) == imitates
