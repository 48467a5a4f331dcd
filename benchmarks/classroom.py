"""A class of 120 phones on an embedded server: `python -m benchmarks.classroom [soft] [hard]`.

The server may open 256 files. That limit is `soft`, as in a Mac's terminal, or `hard`, as after
`ulimit -n 256`. The site has a year's rows, and 50 people play its public games.

The hardest case: all phones load the page in the same instant, each sends its three drawings as
fast as it can, and the teacher closes the drawing phase the moment the last is in. Before the
reveal a real browser, as a latecomer, times how long each next trial takes to appear.
"""

import random
import re
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.trials import Rows, aged, family, run, spread
from tests.support import crowd, hands, judges
from tests.support.letters import LETTERS, handwritten
from tests.support.phone import Phone
from tests.support.processes import Site, until, with_open_files

PHONES, TRIALS, FILES = 120, 12, 256
# From the key press to the end of the frame that paints the next trial's decoded pictures.
NEXT_TRIAL = """async () => {
    const choices = document.querySelector("[data-choices]");
    const [key, began] = [choices.dataset.key, performance.now()];
    dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
    do await new Promise(requestAnimationFrame);
    while (choices.dataset.key === key || !choices.querySelector("img").complete);
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - began;
}"""


def hand_in(visitor, home, screen):
    """Draw for as long as the game asks, and return the screen that follows."""
    while screen["screen"] == "drawing":
        letter = handwritten(random.choice(list(LETTERS)), np.random.default_rng())
        strokes = [stroke.tolist() for stroke in letter.strokes]
        sent = {"strokes": strokes, "key": "k", "task": screen["task"]}
        screen = visitor.request("drawing", f"{home}drawing/", sent).json()
    return screen


class Student(Phone):
    """Each method takes the student through one phase of the class."""

    def draw(self, path):
        self.load("page", path)
        self.screen = self.request("join", path, {}).json()
        self.home, self.socket = self.screen["home"], self.screen["socket"]
        self._refresh()
        self.screen = hand_in(self, self.home, self.screen)

    def judge(self):
        """Returns when the first trial came."""
        self._wait_for("trials")
        dealt_at, screen = time.perf_counter(), {**self.screen, "home": self.home}
        self.screen = crowd.answer_all(self, "answer", screen, random.uniform(1, 3))
        return dealt_at

    def see_score(self):
        """Returns how many trials the score is out of."""
        self._wait_for("score")
        self.close_socket()
        return int(re.search(r'id="score">\d+ of (\d+)', self.screen["html"])[1])

    def _wait_for(self, screen):
        while self.screen["screen"] != screen:
            assert not self.crowd.leaving.is_set(), self.screen
            self._refresh()

    def _refresh(self):
        self.await_change(self.socket)
        self.screen = self.request("screen", f"{self.home}screen/", {}).json()


def soft(home: Path, quick: bool) -> Rows:
    return _lesson(Site(home, inkling=with_open_files(FILES, is_hard=False)), "a soft", quick)


def hard(home: Path, quick: bool) -> Rows:
    return _lesson(Site(home, inkling=with_open_files(FILES, is_hard=True)), "a hard", quick)


def _lesson(site: Site, limit: str, quick: bool) -> Rows:
    with site, aged(site) as room:
        teacher, students = Phone(room), [Student(room) for _ in range(PHONES)]
        path, move = _start_class(site, teacher)

        def everyone(phase, *arguments):
            return [room.add(phase, *arguments, visitor=student) for student in students]

        for drawn in everyone(Student.draw, path):
            drawn.result()
        files, judging = family(site)[0].num_fds(), everyone(Student.judge)
        closed_at = move("judge")
        dealt_after = [judged.result() - closed_at for judged in judging]
        times = [] if quick else _next_trial_ms(site.url + path)
        scores = everyone(Student.see_score)
        revealed_at = move("reveal")
        finished = [score.result() for score in scores].count(TRIALS)
        scored_after = time.perf_counter() - revealed_at
    yield f"Under {limit} limit of {FILES} files", f"the server held {files}", ""
    yield "  phones with a score out of twelve", str(finished), str(PHONES)
    for what in ("page", "drawing", "answer"):
        yield f"  {what}", spread(room.times(what)), ""
    yield "  first and last phone to get a trial", _range(dealt_after), "30 s"
    yield "  the last score, after the reveal", f"{scored_after:.1f} s", ""
    yield "  errors", str(dict(room.errors) or 0), "0"
    if times:
        yield "  next trial on screen", spread(np.array(times) / 1000), "100 ms"


def _start_class(site: Site, teacher: Phone):
    """The students' address, and a function that moves the class on and says when it did."""
    teacher.load("teacher", "/class/")
    projector = teacher.request("teacher", "/class/", {}, expect=302).headers["Location"]
    socket = re.search(r'data-socket="(.+?)"', teacher.load("teacher", projector))[1]
    phase = "SELECT phase FROM judging_study WHERE kind = 'class'"
    until(lambda: judges.query(site, phase) == [("drawing",)], "the characters")

    def project(_):
        while not teacher.crowd.leaving.is_set():
            teacher.await_change(socket)
            teacher.request("slide", f"{projector}slide/", connection=teacher.connections[1])

    def move(name):
        began = time.perf_counter()
        teacher.request("teacher", f"{projector}slide/", {"move": name})
        return began

    teacher.crowd.add(project)
    return re.sub("^/class/", "/s/", projector), move


def _next_trial_ms(url: str) -> list[float]:
    with sync_playwright() as playwright:
        page, times = hands.launch(playwright).new_page(**hands.PHONE), []
        page.goto(url)
        for number in range(1, TRIALS):
            judges.trial_on(page, number)
            times.append(page.evaluate(NEXT_TRIAL))
    return times


def _range(seconds: list[float]) -> str:
    return f"{min(seconds):.1f} s, {max(seconds):.1f} s"


if __name__ == "__main__":
    run(__doc__, soft, hard)
