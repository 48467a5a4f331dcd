"""Which studies a researcher or a host may see. There is no exception for superusers."""

from typing import cast

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from generation.web.visitors import visitor_id
from judging import kinds
from judging.models import Study


def owned(request: HttpRequest) -> QuerySet[Study]:
    """The studies and collections that the researcher owns, and may download."""
    return Study.objects.filter(owner=cast(User, request.user))


def managed(request: HttpRequest) -> QuerySet[Study]:
    """Those that are set up in the admin. A class is run from its own page."""
    return owned(request).filter(kind__in=kinds.where(lambda rules: rules.is_managed))


def hosted(request: HttpRequest) -> QuerySet[Study]:
    """The duels, practice and classes started in this browser, or under this account."""
    mine = Q(host=visitor_id(request), owner=None) | Q(owner=request.user.pk or 0)
    return Study.objects.filter(mine, kind__in=kinds.where(lambda rules: rules.game is not None))


def readable(request: HttpRequest) -> QuerySet[Study]:
    """The studies whose results the researcher may read."""
    shared = kinds.where(lambda rules: rules.is_shared_with_staff)
    visible = Q(pk__in=owned(request)) | Q(owner=None, kind__in=shared)
    return Study.objects.filter(visible)
