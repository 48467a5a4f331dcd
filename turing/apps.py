from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created

from turing.celery import make_app

# With its defaults, which suit a spinning disk, PostgreSQL reads every answer to find 200 players'.
# And to join a participant to a study that is newer than its statistics, it walks all the studies.
PLANNER = "SET random_page_cost = 1.1; SET enable_mergejoin = off"


class TuringConfig(AppConfig):
    name = "turing"

    def ready(self) -> None:
        make_app().set_default()  # the app through which every thread wakes the workers
        connection_created.connect(_prefer_indexes)


def _prefer_indexes(connection: Any, **_: Any) -> None:
    if connection.vendor == "postgresql":
        connection.cursor().execute(PLANNER)
