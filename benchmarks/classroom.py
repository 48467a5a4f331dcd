"""A class of simulated phones on one embedded server: `python -m benchmarks.classroom [PHONES]`.

The hardest case: every phone sends its three drawings as fast as it can, and the teacher closes
the drawing phase the moment the last is in. Then one real browser, as a latecomer, times how long
each next trial takes to appear.
"""

import argparse
import random
import re
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from tests.support import hands, judges
from tests.support.crowd import Crowd, Visitor
from tests.support.letters import LETTERS, handwritten
from tests.support.processes import Site, until

TRIALS = 12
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


def draw(phone, path):
    phone.request("page", path)
    screen = phone.request("join", path, {}).json()
    home = screen["home"]
    while screen["screen"] == "drawing":
        letter = handwritten(random.choice(list(LETTERS)), np.random.default_rng())
        sent = {"strokes": [s.tolist() for s in letter.strokes], "key": "k", "task": screen["task"]}
        screen = phone.request("drawing", f"{home}drawing/", sent).json()
    return phone, home


def judge(phone, home):
    """Returns when the phone got its first trial, and how many it answered."""
    screen = phone.request("screen", f"{home}screen/", {}).json()
    dealt_at, answered = time.perf_counter(), 0
    while "trials" in screen:
        time.sleep(random.uniform(1, 3))
        answer = {"key": screen["trials"][0]["key"], "choice": 0, "response_ms": 900}
        screen, answered = phone.request("answer", f"{home}answer/", answer).json(), answered + 1
    return dealt_at, answered


def next_trial_ms(url):
    with sync_playwright() as playwright:
        page, times = hands.launch(playwright).new_page(**hands.PHONE), []
        page.goto(url)
        for number in range(1, TRIALS):
            judges.trial_on(page, number)
            times.append(page.evaluate(NEXT_TRIAL))
    return times


def run(site, phones):
    with Crowd(site.url) as room:
        teacher = Visitor(room)
        teacher.request("page", "/class/")
        projector = teacher.request("start", "/class/", {}, expect=302).headers["Location"]
        slide, path = f"{projector}slide/", re.sub("^/class/", "/s/", projector)

        def wait_for(phase):
            until(
                lambda: judges.query(site, "SELECT phase FROM judging_study") == [(phase,)], phase
            )

        wait_for("drawing")
        drawn = [done.result() for done in [room.add(draw, path) for _ in range(phones)]]
        closed_at = time.perf_counter()
        teacher.request("move", slide, {"move": "judge"})
        wait_for("open")
        yield "Judging opens after", f"{time.perf_counter() - closed_at:.1f} s", "30 s"
        judging = [room.add(lambda _, each=each: judge(*each)) for each in drawn]
        dealt_at, answered = zip(*(done.result() for done in judging), strict=True)
    yield "The last phone has its first trial", f"{max(dealt_at) - closed_at:.1f} s", "30 s"
    yield "Phones that got twelve trials", str(answered.count(TRIALS)), str(phones)
    yield "Answer, p95", f"{1000 * np.percentile(room.times('answer'), 95):.0f} ms", ""
    yield "Errors", str(room.errors.total()), "0"
    times = next_trial_ms(site.url + path)
    yield "Next trial on screen", f"{np.median(times):.0f} ms (worst {max(times):.0f})", "100 ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("phones", type=int, nargs="?", default=120)
    phones = parser.parse_args().phones
    with tempfile.TemporaryDirectory() as home, Site(Path(home), INKLING_DATA=home) as site:
        print(f"{f'{phones} phones':<38}{'Measured':<22}Target")
        for what, measured, target in run(site, phones):
            print(f"{what:<38}{measured:<22}{target}", flush=True)


if __name__ == "__main__":
    main()
