"""A child process that runs functions for a worker, and ends when it has been idle.

Python cannot unload torch, sympy or a compiler, so only a process that ends gives their memory
back. multiprocessing's pools would leave a tracker process behind, and outlive a killed parent.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

import psutil

from generation import heap

Result = TypeVar("Result")

RETURNED, RAISED, ANNOUNCED = "returned", "raised", "announced"  # what a child tells its parent
CLOSED = (EOFError, OSError, pickle.UnpicklingError)  # the other end of a pipe has gone


class DiedError(Exception):
    """The child crashed or was killed before it could answer."""


class Child:
    """Starts on the first call, and takes one call at a time.

    Keywords are environment variables, for those that this process does not set.
    """

    def __init__(self, idle_seconds: float, announce: Callable[[str], None], **variables: str):
        self.idle_seconds, self.announce, self.variables = idle_seconds, announce, variables
        self._process: subprocess.Popen[bytes] | None = None
        self._calling = threading.Lock()
        self._last_call = 0.0
        self._kept_until: dict[Hashable, float] = {}
        self._keeping = threading.Lock()

    @property
    def is_busy(self) -> bool:
        return self._calling.locked()

    @property
    def megabytes(self) -> float:
        """Resident. On Windows, a virtual environment's Python starts the real one as its child."""
        if process := self._process:
            with suppress(psutil.Error):
                own = psutil.Process(process.pid)
                return sum(each.memory_info().rss for each in (own, *own.children())) / 2**20
        return 0.0

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """What `function` returns or raises there, with Django set up. All is pickled."""
        with self._calling:
            try:
                how, value = self._exchange(pickle.dumps((function, arguments)))
            except CLOSED as error:
                self.stop()
                raise DiedError from error
            finally:
                self._last_call = time.monotonic()
        if how == RAISED:
            raise value
        return value

    def keep(self, whom: Hashable, seconds: float) -> None:
        """It is not idle for this long, which replaces any earlier time given for `whom`."""
        with self._keeping:
            self._kept_until[whom] = time.monotonic() + seconds

    def stop_if_idle(self) -> None:
        now = time.monotonic()
        with self._keeping:
            self._kept_until = {whom: end for whom, end in self._kept_until.items() if end > now}
        if not self._kept_until and now - self._last_call >= self.idle_seconds:
            self.stop_unless_busy()

    def stop_unless_busy(self) -> None:
        if self._calling.acquire(blocking=False):
            try:
                self.stop()
            finally:
                self._calling.release()

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _exchange(self, call: bytes) -> tuple[str, Any]:
        if not self._process or self._process.poll() is not None:
            self.stop()
            self._process = _start(self.variables)
        calls, replies = self._process.stdin, self._process.stdout
        assert calls and replies
        _send(calls, call)
        while (reply := pickle.load(replies))[0] == ANNOUNCED:
            self.announce(reply[1])
        return reply


def _start(variables: dict[str, str]) -> subprocess.Popen[bytes]:
    """With this process's import path, and not the working folder, which may hold anything."""
    code = f"import gc; gc.set_threshold{gc.get_threshold()}; import {__name__} as c; c.serve()"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        process_group=0,  # out of reach of Ctrl-C, which is the parent's to act on
        env={**variables, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )


def serve() -> None:
    """The child's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows ignores `process_group`
    heap.share_among_threads()
    incoming, replies = _take_pipes()
    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[incoming, calls], daemon=True).start()

    import django

    django.setup()
    from generation.web import changes

    def reply(how: str, value: object) -> None:
        replies.write(pickle.dumps((how, value)))
        replies.flush()

    changes.divert(lambda topic: reply(ANNOUNCED, topic))
    while True:
        function, arguments = pickle.loads(calls.get())
        try:
            reply(RETURNED, function(*arguments))
        except Exception as error:
            reply(RAISED, error)
        heap.trim()


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Standard input and output, moved to where nothing that a job prints can reach them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


def _send(pipe: IO[bytes], call: bytes) -> None:
    """Pickled twice, so that the child can read it before it has set up what it refers to."""
    pickle.dump(call, pipe)
    pipe.flush()


def _listen(incoming: IO[bytes], calls: SimpleQueue[bytes]) -> None:
    """However the parent ends, its pipe closes, and the child ends too, even in mid-job."""
    with suppress(*CLOSED):
        while True:
            calls.put(pickle.load(incoming))
    os._exit(0)
