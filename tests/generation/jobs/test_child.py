import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from generation.ink.errors import InputError
from generation.jobs.child import Child, DiedError
from generation.registry import find
from tests.support.processes import has_ended, until

ANNOUNCING = "from generation.web import changes; changes.announce('news'); print('noise')"
WAITING = """
import time
from generation.web import changes
changes.announce("waiting")
while not signal.exists():
    time.sleep(0.01)
"""
ORPHANING = """
import os, time
from generation.jobs.child import Child
child = Child(60, print)
print(child.call(os.getpid), flush=True)
child.call(time.sleep, 600)
"""


def test_a_child_answers_until_it_dies_or_is_idle_and_then_another_does(tmp_path):
    signal = tmp_path / "signal"
    child = Child(60, (announced := []).append, OWN="given", PATH="overruled")
    assert not child.megabytes
    first = child.call(os.getpid)
    assert [child.call(os.getenv, name) for name in ("OWN", "PATH")] == ["given", os.getenv("PATH")]
    assert child.megabytes
    child.call(exec, ANNOUNCING, {})
    with pytest.raises(InputError, match="No model called"):
        child.call(find, "nobody")
    child.stop_if_idle()
    assert (announced, child.call(os.getpid)) == (["news"], first) and first != os.getpid()

    with pytest.raises(DiedError):
        child.call(os._exit, 1)
    second = child.call(os.getpid)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(child.call, exec, WAITING, {"signal": signal})
        until(lambda: "waiting" in announced, "the call to begin")
        child.stop_unless_busy()
        signal.touch()
        answer.result()
    assert child.call(os.getpid) == second
    child.idle_seconds = 0
    child.stop_if_idle()
    assert second != first and has_ended(first) and has_ended(second)


def test_a_busy_child_ends_with_a_parent_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", ORPHANING], stdout=subprocess.PIPE) as parent:
        child = int(parent.stdout.readline())
        time.sleep(0.05)
        parent.kill()
    until(lambda: has_ended(child), "the child to end", 30)
