"""Real, throw-away processes on loopback: the site, its workers, PostgreSQL and Redis."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

INKLING = (sys.executable, str(Path(__file__).parents[2] / "manage.py"))
PATIENCE = 180  # s; a first start compiles the kernels, perhaps on a busy machine


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def with_open_files(count, is_hard):
    """INKLING, from a shell with this limit. A process may raise a limit that is not hard."""
    return ("sh", "-c", f'ulimit {"-n" if is_hard else "-Sn"} {count} && exec "$@"', "sh", *INKLING)


def until(condition, what, patience=PATIENCE):
    """The first true value that `condition` returns."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.05)
    return value


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Process:
    """A command in a process group of its own, which is ready once it has printed `ready`."""

    def __init__(self, command, ready, folder, **options):
        self.command, self.ready = [str(word) for word in command], ready
        self.options = {"cwd": folder, **options}
        self.popen = None

    def __enter__(self):
        return self.start()

    def __exit__(self, failure, *_):
        self.stop()
        if failure:
            print(self.output[-5000:], file=sys.stderr)

    @property
    def output(self):
        """All that it has printed since it was last started."""
        return os.pread(self._log.fileno(), 2**26, 0).decode()

    def start(self):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        streams = {"stdout": self._log, "stderr": self._log, "stdin": subprocess.DEVNULL}
        self.popen = subprocess.Popen(self.command, process_group=0, **streams, **self.options)
        try:
            until(lambda: self.ready in self.output or self.popen.poll() is not None, self.command)
            assert self.popen.poll() is None, self.output
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self, how=signal.SIGTERM):
        self.popen.send_signal(how)
        with suppress(subprocess.TimeoutExpired):
            self.popen.wait(15)
        self.kill()

    def kill(self):
        """kill -9, of its children too."""
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Site(Process):
    """`inkling serve`, with its state in `home`. Keywords become environment variables."""

    def __init__(self, home, *options, inkling=INKLING, **variables):
        self.inkling, self.home, self.port = inkling, home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if _is_inherited(name)}
        own = {"INKLING_HOME": home, "INKLING_HOSTS": "classroom.test", **variables}
        self.env = inherited | {name: str(value) for name, value in own.items()}
        command = [*inkling, "serve", "--port", self.port, *options]
        super().__init__(command, "Inkling is at", home, env=self.env)

    def run(self, *arguments):
        """What another command prints, run on the same state."""
        done = subprocess.run([*self.inkling, *arguments], capture_output=True, **self.options)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().strip()

    def python(self, code):
        """What `code` prints, run with Django set up and the models imported."""
        return self.run("shell", "--verbosity", "0", "--command", code)

    def sign_in_link(self, name="owner"):
        return re.search(r"http\S+", self.run("invite", name))[0]

    def sign_in(self, client, link=None):
        """Follow a sign-in link with an httpx client, and press its button."""
        page = client.get(link := link or self.sign_in_link())
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
        return client.post(link, data={"csrfmiddlewaretoken": token})

    def owner_cookies(self):
        with httpx.Client() as client:
            self.sign_in(client)
            return client.cookies

    def worker(self, *options):
        return Process([*self.inkling, "worker", *options], "is ready", self.home, env=self.env)


def _is_inherited(name):
    return name == "INKLING_DATA" or not name.startswith(("INKLING_", "DJANGO_"))


class Redis(Process):
    def __init__(self, folder):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        super().__init__(command, "Ready to accept connections", folder)


class Postgres(Process):
    """A new cluster. PostgreSQL refuses to run as root, so root runs it as `postgres`."""

    def __init__(self):
        self.folder, self.port = tempfile.mkdtemp(prefix="inkling-postgres-"), free_port()
        options = {"user": "postgres"} if os.geteuid() == 0 else {}
        if options:
            shutil.chown(self.folder, "postgres")
        address = ["-h", "127.0.0.1", "-p", self.port, "-k", ""]
        command = [self.program("postgres"), "-D", self.folder, *address]
        super().__init__(command, "ready to accept connections", self.folder, **options)
        initdb = [self.program("initdb"), "-U", "inkling", "-A", "trust", "-E", "UTF8", "-N", "."]
        subprocess.run(initdb, check=True, capture_output=True, **self.options)

    def __exit__(self, *_):
        self.stop(signal.SIGINT)
        shutil.rmtree(self.folder)

    @staticmethod
    def program(name):
        return shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))

    def create(self, name):
        """A new, empty database's URL."""
        server = f"postgres://inkling@127.0.0.1:{self.port}"
        command = [self.program("createdb"), f"--maintenance-db={server}/postgres", name]
        subprocess.run(command, check=True)
        return f"{server}/{name}"


@dataclass(frozen=True)
class Deployment:
    postgres: Postgres
    redis: Redis
    site: Site
    workers: list[Process]


@contextmanager
def deployed(home, *options, workers=1, **variables):
    """The site on its own PostgreSQL and Redis, with workers in other processes."""
    with Postgres() as postgres, Redis(home) as redis, ExitStack() as stack:
        servers = {"INKLING_DATABASE_URL": postgres.create("site"), "INKLING_REDIS_URL": redis.url}
        site = stack.enter_context(Site(home, *options, **servers, **variables))
        started = [stack.enter_context(site.worker()) for _ in range(workers)]
        yield Deployment(postgres, redis, site, started)


@contextmanager
def served(home, **variables):
    """The site, run the same way as these tests: deployed under `python -m tests.deployed`."""
    if os.environ.get("INKLING_REDIS_URL"):
        with deployed(home, **variables) as deployment:
            yield deployment.site
    else:
        with Site(home, **variables) as site:
            yield site
