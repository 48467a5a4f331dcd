"""Turns a refusal into its response: JSON for a script, and a page for a person."""

import logging

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from generation.ink.errors import InputError
from generation.web import disk

log = logging.getLogger(__name__)


class BusyError(InputError):
    """A sound request that must wait: too many have come, or the queue is full."""


class UnknownCodeError(InputError):
    """A mistyped code. Its page offers it for correction."""

    def __init__(self, kind: str, typed: str) -> None:
        super().__init__(f"No {kind} has that code. It may be mistyped, or have been deleted.")
        self.typed = typed


def refuse(request: HttpRequest, message: str, status: int, **shown: str) -> HttpResponse:
    """`shown` may give the page its own `heading`, or a code that was `typed`."""
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"error": message}, status=status)
    # Rendered without the request, since the signed-in user would have to come from the database.
    page = render_to_string("refusal.html", {"message": message, "status": status, **shown})
    return HttpResponse(page, status=status)


class Refusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        match error:
            case BusyError():
                return refuse(request, str(error), 429)
            case UnknownCodeError():
                return refuse(request, str(error), 404, typed=error.typed)
            case InputError():
                return refuse(request, str(error), 400)
            case RequestDataTooBig():
                return refuse(request, "That is too much to send at once.", 413)
            case InterfaceError() | OperationalError():
                log.warning("Cannot use the database: %s", error)
                disk.note(error)
                return refuse(request, "The site will be back in a moment.", 503)
        return None
