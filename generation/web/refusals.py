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


def refuse(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"error": message}, status=status)
    # Rendered without the request, since the signed-in user would have to come from the database.
    page = render_to_string("refusal.html", {"message": message, "status": status})
    return HttpResponse(page, status=status)


class Refusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        match error:
            case BusyError():
                return refuse(request, str(error), 429)
            case InputError():
                return refuse(request, str(error), 400)
            case RequestDataTooBig():
                return refuse(request, "That is too much to send at once.", 413)
            case InterfaceError() | OperationalError():
                log.warning("Cannot use the database: %s", error)
                disk.note(error)
                return refuse(request, "The site will be back in a moment.", 503)
        return None
