"""Tells browsers apart by a signed cookie. No address or other trait is kept."""

from collections.abc import Callable
from contextvars import ContextVar
from uuid import UUID, uuid4

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponseBase

from generation.models import Visitor

COOKIE = "visitor"
COOKIE_AGE = 365 * 24 * 3600
KEY = "inkling.visitor"  # where a request's META holds the id

Handler = Callable[[HttpRequest], HttpResponseBase]

served: ContextVar[UUID | None] = ContextVar("served", default=None)  # whose request this is


def visitor_id(request: HttpRequest) -> UUID:
    """This browser's id, without a query. Its row may not exist."""
    return request.META[KEY]


def visitor(request: HttpRequest) -> Visitor:
    """This browser's row, made when first needed."""
    return Visitor.objects.get_or_create(pk=visitor_id(request))[0]


def cookie_for(visitor: UUID) -> str:
    return signing.Signer(salt=COOKIE).sign(visitor.hex)


def from_cookies(cookies: dict[str, str]) -> UUID | None:
    try:
        return UUID(signing.Signer(salt=COOKIE).unsign(cookies.get(COOKIE, "")))
    except signing.BadSignature:
        return None


def sign_for(request: HttpRequest, purpose: str, value: str) -> str:
    """A token that carries `value`, and is good only for this purpose in this browser."""
    return signing.Signer(salt=f"{purpose}:{visitor_id(request)}").sign(value)


def unsign(visitor: UUID | None, purpose: str, token: str) -> str | None:
    """The value in a token from `sign_for`, or None if it was made for something else."""
    try:
        return signing.Signer(salt=f"{purpose}:{visitor}").unsign(token)
    except signing.BadSignature:
        return None


def set_cookie(response: HttpResponseBase, name: str, value: str) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, COOKIE_AGE, secure=secure, httponly=True, samesite="Lax")


def remember_visitor(get_response: Handler) -> Handler:
    """Middleware that gives each new browser its id."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        known = from_cookies(request.COOKIES)
        request.META[KEY] = known or uuid4()
        outer = served.set(visitor_id(request))
        try:
            response = get_response(request)
        finally:
            served.reset(outer)
        if not known:
            set_cookie(response, COOKIE, cookie_for(visitor_id(request)))
        return response

    return handle
