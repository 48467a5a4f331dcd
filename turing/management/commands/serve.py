import os
import socket
import threading
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection
from uvicorn.supervisors import Multiprocess

from generation.ink import public_data
from generation.ink.errors import InputError
from generation.jobs import jobs
from generation.management import base
from turing import database, few_files, listening, researchers, site_key, workers

LONGEST_MESSAGE = 64 * 1024  # bytes, on a socket
KEEP_ALIVE = 130  # s; Caddy keeps an idle connection for 120, and must be the one to close it


class Command(base.Command):
    help = "Run the site. With INKLING_REDIS_URL set, `inkling worker` runs its jobs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens it to the LAN")
        parser.add_argument(
            "--port",
            type=base.whole_number(0, 65535),
            default=listening.PORT,
            help="0 takes any free port",
        )
        parser.add_argument(
            "--processes", type=base.whole_number(1, 64), default=1, help="for a deployed site"
        )
        parser.add_argument(
            "--accept-new-key",
            action="store_true",
            help="start under a changed secret key, although past participants could come again",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["processes"] > 1 and not settings.REDIS_URL:
            raise InputError("Several processes need Redis: set INKLING_REDIS_URL.")
        listening.allow_many_connections()
        listener = listening.listen(options["host"], options["port"])
        if not (settings.PUBLIC_URL or listening.is_loopback(listener)):
            _open_to_network(listening.url(listener))
        database.migrate()
        site_key.check(accept_new=options["accept_new_key"])
        config = _config(options["processes"])
        if config.workers == 1:
            config.load()
        listening.remember(listener)
        self._greet(settings.PUBLIC_URL or listening.url(listener))
        with workers.running([] if settings.REDIS_URL else [jobs.LIVE, jobs.BULK]):
            threading.Thread(target=self._gather_data, name="data", daemon=True).start()
            _serve(config, listener)

    def _greet(self, address: str) -> None:
        """A deployed site's output goes to logs, which must not hold a sign-in link."""
        self.stdout.write(f"Inkling is at {address}/")
        if settings.REDIS_URL:
            self.stdout.write("For a sign-in link, run: inkling invite owner")
        else:
            link = address + researchers.invite(researchers.OWNER)
            self.stdout.write(f"Dashboard (this link signs you in once): {link}")
        self.stdout.flush()

    def _gather_data(self) -> None:
        said = None
        for problem in public_data.attempts():
            if problem != said:
                self.stdout.write(problem or "The public data has arrived.")
                self.stdout.flush()
            jobs.started.send(self)
            connection.close()
            said = problem


def _open_to_network(address: str) -> None:
    """Phones may know this machine by any name. Child processes inherit the environment."""
    os.environ["INKLING_URL"], os.environ["INKLING_HOSTS"] = address, "*"
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = address, ["*"]


def _config(processes: int) -> uvicorn.Config:
    return uvicorn.Config(
        "turing.asgi:application",
        workers=processes,
        lifespan="off",
        log_config=None,
        access_log=False,  # it would record addresses, and sign-in links
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE,
        timeout_graceful_shutdown=2,
        timeout_worker_healthcheck=30,
        ws_max_size=LONGEST_MESSAGE,
        ws_per_message_deflate=False,
    )


def _serve(config: uvicorn.Config, listener: socket.socket) -> None:
    if config.workers > 1:
        Multiprocess(config, [listener]).run()
    elif (files := listening.open_files()) < min(listening.OPEN_FILES):
        few_files.FrugalServer(config, files).run([listener])
    else:
        uvicorn.Server(config).run([listener])
