"""The Celery app."""

from celery import Celery


def make_app() -> Celery:
    app = Celery("inkling", include=["generation.jobs.worker"], fixups=[], set_as_current=False)
    app.config_from_object("django.conf:settings", namespace="CELERY")
    return app
