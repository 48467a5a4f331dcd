"""Serves the static files from where they lie, ahead of Django.

ServeStatic's Django middleware is async, which would cost each request a thread and an event loop.
"""

from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from servestatic import ServeStatic


def static_files() -> ServeStatic:
    """A WSGI application, whose `files` has the paths that it serves."""
    application = ServeStatic(None, add_headers_function=_forbid_sniffing)
    storages = [storage for finder in finders.get_finders() for _, storage in finder.list(None)]
    # The last added wins here, and the first found in Django.
    for storage in reversed(dict.fromkeys(storages)):
        application.add_files(storage.location, prefix=settings.STATIC_URL)
    return application


def _forbid_sniffing(headers: Any, path: str, url: str) -> None:
    headers["X-Content-Type-Options"] = "nosniff"
