"""The error pages that Django calls for, with this site's messages."""

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse

from generation.web.refusals import refuse


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return refuse(request, "The site does not know this address. Set INKLING_URL to it.", 400)
    return refuse(request, "The request could not be read.", 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, "This is not yours to see or change.", 403)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, "This site needs its cookies. Allow them, and reload the page.", 403)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return refuse(request, "There is nothing here. It may have been hidden or deleted.", 404)


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(request, "Something went wrong on the server. Its log says what.", 500)
