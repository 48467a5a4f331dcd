import re

import pytest

from generation.ink.errors import InputError
from generation.jobs import jobs, worker
from generation.models import Collection, Job, Sample
from judging import presets
from judging.items import makers
from judging.models import Cell, Item, Study, Trial
from judging.runner import scores
from judging.studies import build, games, lifecycle
from tests.judging.playing import Player, Scribe, built, use_scribe
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def scribe(monkeypatch):
    use_scribe(monkeypatch)


def started(path):
    host = Player()
    assert host.post(path).status_code == 302
    run_jobs()
    return host, Study.objects.latest("pk")


def names_a_source(state):
    return "Machine</" in state["html"] or 'id="score"' in state["html"]


def nothing_is_left():
    return not any(model.objects.exists() for model in (Study, Collection, Sample, Item, Trial))


class TestDuel:
    @pytest.fixture
    def duel(self):
        host, study = started("/duel/")
        host.join(study).copy_all()
        run_jobs()
        return host, study

    def test_a_friend_learns_nothing_until_the_host_reveals(self, duel):
        host, study = duel
        friend = Player().join(study)
        assert len(friend.judge(is_right=False)) == 1
        assert not names_a_source(friend.state) and "<img" not in friend.state["html"]
        assert friend.send(f"{friend.home}reveal/").status_code == 404
        assert "fooled 1 of 1 judge" in host.do("reveal")["html"]
        assert "fooled you" in friend.do()["html"] and names_a_source(friend.state)

    @pytest.mark.parametrize("order", [[0, 1], [1, 0]])
    def test_the_reveal_leaves_the_grids_where_a_friend_saw_them(self, duel, order):
        host, study = duel
        friend, undecided = Player().join(study), Player().join(study)
        Trial.objects.update(order=order)
        friend.do()
        [seen] = friend.judge(is_right=False)
        host.do("reveal")
        for player, picks in ((friend, 1), (undecided, 0)):
            sides = re.findall("<figure>.*?</figure>", player.do()["html"], re.DOTALL)
            assert all(grid in side for grid, side in zip(seen["options"], sides, strict=True))
            person, machine = (sides[order.index(option)] for option in (0, 1))
            assert "Machine</" in machine and "0 votes" in machine and "1 vote" in person
            assert person.count("✗ your pick") == player.state["html"].count("your pick") == picks

    def test_the_machine_judge_guesses_after_the_reveal_and_is_not_counted_as_a_friend(self, duel):
        host, _ = duel
        assert 'id="guess"' not in host.do()["html"]
        host.do("reveal")
        run_jobs()
        assert "Its drawings " in host.do()["html"] and "No friend" in host.state["html"]

    def test_an_answer_after_the_reveal_does_not_count(self, duel):
        host, study = duel
        friend = Player().join(study)
        host.do("reveal")
        friend.judge()
        assert not Trial.objects.by_people().exists()

    @pytest.mark.parametrize("step", ["screen", "reveal"])
    def test_the_host_can_take_it_down_before_or_after_the_reveal(self, duel, step):
        host, study = duel
        (friend := Player().join(study)).judge()
        delete = f"/s/{study.key}/delete/"
        assert delete in host.do(step)["html"] and delete not in friend.do()["html"]
        assert friend.post(delete).status_code == 404
        for _ in range(2):
            assert "has been taken down" in host.post(delete, follow=True).text
        run_jobs()
        assert friend.do()["is_lost"] and "taken down" in friend.get(f"/s/{study.key}/").text
        assert nothing_is_left() and not Job.objects.filter(state="failed").exists()

    def test_a_friend_who_comes_early_waits_and_cannot_draw_for_the_host(self):
        _, study = started("/duel/")
        friend = Player().join(study)
        assert friend.state["screen"] == "waiting" and "socket" in friend.state
        friend.state["task"] = 0
        friend.copy()
        assert not Sample.objects.exclude(visitor=None).exists()


def test_practice_is_on_ones_own_drawings():
    player, study = started("/practice/")
    player.join(study).copy_all()
    run_jobs()
    player.do()
    assert len(player.judge()) == 5
    assert "5 of 5" in player.state["html"] and "your own drawings" in player.state["html"]
    assert "dashboard" not in player.state["html"].partition("<main")[2]
    assert set(Cell.objects.filter(option=0).values_list("sample__visitor")) == {(player.id,)}


def test_nobody_else_can_join_a_practice():
    _, study = started("/practice/")
    assert "error" in Player().join(study).state


def test_a_failed_job_tells_the_page_keeps_the_drawings_and_can_be_tried_again(monkeypatch):
    player, study = started("/practice/")
    with monkeypatch.context() as broken:
        broken.setattr(Scribe, "exemplars", lambda *arguments: 1 / 0)
        player.join(study).copy_all()
        run_jobs()
    assert "got stuck" in player.do()["html"]
    player.do("retry")
    run_jobs()
    assert player.do()["total"] == 5


class TestClass:
    def move(self, teacher, study, move):
        reply = teacher.send(f"/class/{study.key}/slide/", move=move).json()
        run_jobs()
        return reply

    def test_students_judge_twelve_of_their_classmates_and_see_scores_at_the_reveal(self):
        teacher, study = started("/class/")
        assert "Nobody has drawn" in self.move(teacher, study, "judge")["error"]
        students = [Player().join(study).copy_all() for _ in range(5)]
        slow = Player().join(study)
        assert '"joined">6<' in teacher.read(f"/class/{study.key}/slide/")["html"]
        self.move(teacher, study, "judge")

        late = Player().join(study)
        for number, student in enumerate([*students, slow, late]):
            student.do()
            assert len(student.judge(is_right=number < 5)) == 12
            assert not names_a_source(student.state)
            assert not Trial.objects.filter(
                participant__visitor=student.id, item__cells__sample__visitor=student.id
            )
        slide = teacher.read(f"/class/{study.key}/slide/")
        assert '"level">71%' in slide["html"] and "<img" not in slide["html"]
        assert names_a_source(self.move(teacher, study, "reveal"))
        assert "12 of 12" in students[0].do()["html"]

    def test_a_large_class_has_its_items_made_from_both_ends(self, monkeypatch):
        teacher, study = started("/class/")
        for _ in range(2):
            Player().join(study).copy_all()
        monkeypatch.setattr(build, "BACKLOG", 5)
        monkeypatch.setattr(build, "CHUNK_SECONDS", 0)
        teacher.send(f"/class/{study.key}/slide/", move="judge")
        run_in_turn = [worker.run_next(queue) for queue in (jobs.LIVE, jobs.BULK)]
        names = list(makers.of_condition(study.conditions.get()))
        assert all(run_in_turn)
        assert {*Item.objects.values_list("name", flat=True)} == {names[0], names[-1]}
        run_jobs()
        assert (Item.objects.count(), Study.objects.get().phase) == (6, "open")

    def test_a_hidden_drawing_leaves_the_trials(self):
        teacher, study = started("/class/")
        Player().join(study).copy_all()
        self.move(teacher, study, "judge")
        judge, rude = Player().join(study), Sample.objects.exclude(visitor=None).first()
        hide = f"/class/{study.key}/drawings/{rude.pk}/hide/"
        assert judge.post(hide).status_code == 404
        assert hide in teacher.get(f"/class/{study.key}/drawings/").text
        teacher.post(hide)
        assert len(judge.join(study).judge()) == 2

    def test_a_hidden_drawing_can_be_put_back_as_it_was_with_its_answers(self):
        teacher, study = started("/class/")
        Player().join(study).copy_all()
        first, second, _ = (
            f"/class/{study.key}/drawings/{sample.pk}/"
            for sample in Sample.objects.exclude(visitor=None)
        )
        teacher.post(f"{first}hide/")  # before the machine has drawn beside it
        self.move(teacher, study, "judge")
        assert len((early := Player().join(study)).judge()) == 2
        before = set(Item.objects.values_list("pk", "prompt", "options__0", "options__1"))
        teacher.post(f"{second}hide/")
        self.move(teacher, study, "reveal")
        assert early.do()["html"].count("your pick") == 1
        assert "1 of your 2 trials is not shown" in early.state["html"]
        for address in (first, second, second):
            assert teacher.post(f"{address}unhide/").json() == {"is_hidden": False}
        run_jobs()
        assert early.do()["html"].count("your pick") == 2 and "not shown" not in early.state["html"]
        assert before < set(Item.objects.values_list("pk", "prompt", "options__0", "options__1"))

    def test_a_drawing_hidden_while_the_machine_draws_beside_it_is_never_dealt(self, monkeypatch):
        teacher, study = started("/class/")
        Player().join(study).copy_all()
        rude, draw = Sample.objects.exclude(visitor=None).first(), Scribe.exemplars
        monkeypatch.setattr(
            Scribe, "exemplars", lambda *given: games.hide(study, rude.pk) or draw(*given)
        )
        self.move(teacher, study, "judge")
        assert len(Player().join(study).judge()) == 2

    def test_a_reveal_marks_nobody_as_finished(self):
        teacher, study = started("/class/")
        drawer = Player().join(study).copy_all()
        self.move(teacher, study, "judge")
        assert "Nothing for you to judge" in drawer.do()["html"]
        idle = Player().join(study)
        self.move(teacher, study, "reveal")
        for student in (drawer, idle, Player().join(study)):
            assert "Judging is over" in student.do()["html"]
        slide = self.move(teacher, study, "reveal")["html"]
        assert "Nobody judged" in slide and '"finished">0 of 3<' in slide

    def test_after_an_undone_reveal_nobody_judges_what_was_shown(self, monkeypatch):
        monkeypatch.setattr(scores, "REVEALED_PAIRS", 1)
        teacher, study = started("/class/")
        for _ in range(2):
            Player().join(study).copy_all()
        self.move(teacher, study, "judge")
        done, halfway, offline = (Player().join(study) for _ in range(3))
        done.answer(done.state["trials"][0], is_right=False)
        done.judge()
        halfway.answer(halfway.state["trials"][0])
        stale = list(offline_trials := Trial.objects.filter(participant__visitor=offline.id))
        slide = self.move(teacher, study, "reveal")["html"]
        shown = {item.pk for item in Item.objects.all() if item.options[1] in slide}
        assert slide.count("fooled 0 of") == 1  # and it is not the most convincing
        assert len(shown) == 2 and "1 of 1" in halfway.do()["html"]
        earlier = list(Trial.objects.answered().values_list("pk", flat=True))

        for _ in range(2):
            assert "answers to 2 pairs" in self.move(teacher, study, "undo")["html"]
        assert not names_a_source(done.do())
        for trial in stale:
            offline.answer({"key": trial.key})
        assert not offline_trials.answered().exists()
        for student in (halfway, offline, late := Player().join(study)):
            student.do()
            student.judge()
        later = Trial.objects.answered().exclude(pk__in=earlier)
        assert not later.filter(item__in=shown).exists()
        assert '"finished">4 of 6<' in self.move(teacher, study, "reveal")["html"]
        assert "4 of 4" in late.do()["html"]

    def test_the_teacher_can_delete_it_while_the_machine_is_drawing(self):
        teacher, study = started("/class/")
        Player().join(study).copy_all()
        run_jobs()
        student = Player().join(study).copy_all()
        assert f"/s/{study.key}/delete/" in teacher.get(f"/class/{study.key}/").text
        teacher.post(f"/s/{study.key}/delete/")
        run_jobs()
        assert student.do()["is_lost"] and nothing_is_left()

    def test_only_the_teacher_has_the_projector_and_anyone_has_the_code(self):
        _, study = started("/class/")
        student = Player()
        for page in ("", "slide/", "drawings/"):
            assert student.get(f"/class/{study.key}/{page}").status_code == 404
        assert student.get(f"/c/{study.collection.code.lower()}/").url == study.get_absolute_url()


def test_without_data_nothing_is_made_and_the_page_offers_practice(monkeypatch, tmp_path):
    monkeypatch.setenv("INKLING_DATA", str(tmp_path))
    games.prepare_demonstration.submit()
    run_jobs()
    assert "/practice/" in Player().get("/judge/").text
    assert not Study.objects.exists() and not Job.objects.filter(state="failed").exists()


@pytest.mark.data
class TestDemonstration:
    @pytest.fixture(autouse=True)
    def few_items(self, monkeypatch):
        monkeypatch.setattr(games, "DEMO_ITEMS", 12)

    def test_judging_begins_with_the_first_items_and_goes_on_in_rounds(self, monkeypatch):
        monkeypatch.setattr(build, "CHUNK_SECONDS", 0)
        games.prepare_demonstration.submit()
        for _ in range(3):
            worker.run_next(jobs.BULK)
        player = Player().join(Study.objects.get())
        assert (len(player.judge()), player.state["screen"]) == (2, "waiting")
        run_jobs()
        player.do()
        assert len(player.judge()) == 8 and "Play on" in player.state["html"]
        player.join(Study.objects.get())
        assert len(player.judge()) == 2 and "Play on" not in player.state["html"]
        assert Trial.objects.values("item").distinct().count() == 12

    def test_a_new_version_of_the_model_draws_it_again_and_old_answers_stay_apart(
        self, monkeypatch
    ):
        def restart(version):
            monkeypatch.setattr(Scribe, "version", version)
            games.prepare_demonstration.submit()
            run_jobs()
            return games.demonstration("exemplars")

        monkeypatch.setattr(games, "DEMO_ITEMS", 2)
        first = restart("1")
        Player().join(first).judge()
        stored = set(Sample.objects.values_list("pk", "digest"))
        assert restart("1") == first
        unplayed, current = restart("2").key, restart("3")
        assert not Study.objects.filter(key=unplayed).exists()
        assert set(Sample.objects.exclude(model="").values_list("version", flat=True)) == {"1", "3"}
        assert stored < set(Sample.objects.values_list("pk", "digest"))
        assert len(Player().join(current).judge()) == 2
        first.refresh_from_db()
        assert first.phase == "closed" and "until" in first.title
        for study in (first, current):
            assert Trial.objects.filter(item__condition__study=study).answered().count() == 2

    @pytest.mark.parametrize("preset", ["dynamic", "alphabet", "unconstrained"])
    def test_every_test_can_be_played(self, preset, monkeypatch):
        monkeypatch.setattr(games, "DEMO_ITEMS", 2)
        assert Player().get(f"/play/{preset}/").status_code == 200
        run_jobs()
        assert len(Player().join(Study.objects.get(preset=preset)).judge()) == 2

    def test_it_withholds_what_an_open_study_shows_even_as_images(self, monkeypatch):
        monkeypatch.setattr(games, "DEMO_ITEMS", 3)
        demonstration = games.demonstration("exemplars")
        same_order = {"seed": demonstration.plan.seed, "items": 2, "trials": 2}
        design = presets.EXEMPLARS.replication().but(**same_order)
        study = built("exemplars", design.but(conditions=design.conditions[:1]))
        early, midway, done = (Player().join(demonstration) for _ in range(3))
        done.judge()
        lifecycle.open_study(study)
        assert done.do()["html"].count("your pick") == 1
        assert "2 of your 3 trials are not shown" in done.state["html"]
        done.do("withdraw")
        asked = set(Item.objects.filter(condition__study=study).values_list("name"))
        midway.answer(midway.state["trials"][0])
        waiting = Trial.objects.filter(participant__visitor=midway.id, choice=None)
        assert not asked & set(waiting.values_list("item__name"))
        midway.do("withdraw")
        assert len(early.join(demonstration).judge()) == 1
        assert len(Player().join(demonstration).judge()) == 1
        assert not asked & set(Trial.objects.values_list("item__name"))


def test_an_unknown_test_is_not_found():
    assert Player().get("/play/nothing/").status_code == 404
    with pytest.raises(InputError, match="Choose from"):
        presets.find("nothing")


def test_practice_reaches_the_dashboard_marked_as_practice(admin_client):
    player, study = started("/practice/")
    player.join(study).copy_all()
    run_jobs()
    player.do()
    player.judge()
    page = admin_client.get("/dashboard/").text
    assert "Practice on their own drawings" in page and "100.0%" in page


def riddles(condition):
    def maker(name):
        words = {"options": ["no", "yes"], "explanation": f"Because of {name}"}
        return lambda: Item.objects.create(condition=condition, name=name, truth=1, **words)

    return {name: maker(name) for name in ("rain", "wind")}


RIDDLES = presets.AccuracyTest(
    "riddles", "Riddles", "Is it?", "", explains=True, needs=None, game_items=2, study={}, method=""
)


def test_a_game_can_explain_each_answer_but_not_before_it(monkeypatch):
    monkeypatch.setitem(presets.PRESETS, "riddles", RIDDLES)
    monkeypatch.setitem(makers.BY_SOURCE, RIDDLES.item_source, riddles)
    study = games.demonstration("riddles")
    run_jobs()
    player = Player().join(study)
    assert "Because" not in str(player.state)
    first, last = (player.answer(player.state["trials"][0], right) for right in (True, False))
    assert "✓ Right" in first["feedback"] and first["feedback"].count("Because") == 1
    assert "✗ Not that one" in last["feedback"] and "Because" not in str(first["trials"])
    assert "1 of 2" in player.do()["html"]
