"""What the views behind parts/delete.html share."""

from typing import Any, TypeVar

from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme

Row = TypeVar("Row", bound=Model)


def own_or_gone(own: QuerySet[Row], **key: Any) -> Row | None:
    """The row, or None if a first press has deleted it. Raises Http404 if it is someone else's."""
    found = own.filter(**key).first()
    if not found and own.model._default_manager.filter(**key).exists():
        raise Http404
    return found


def deleted(request: HttpRequest, message: str = "It has been deleted.") -> HttpResponse:
    """Say so on the page of this site that the form names, or else on the home page."""
    messages.success(request, message)
    onward = request.POST.get("next", "")
    is_here = url_has_allowed_host_and_scheme(onward, allowed_hosts=None)
    return HttpResponseRedirect(onward if is_here else "/")
