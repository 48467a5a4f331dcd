"""Signing in by link, and out."""

from django.conf import settings
from django.contrib.auth import authenticate, login
from django.contrib.auth.views import LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from generation.web import rates

ATTEMPTS = "10/minute"


@never_cache
@require_http_methods(["GET", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    """Only a post spends the link, since mail and chat programs fetch links to preview them."""
    if not (token := request.GET.get("sesame")):
        if request.user.is_staff:
            return redirect(settings.LOGIN_REDIRECT_URL)
        return render(request, "sign_in.html")
    rates.spend(request, "sign-in", ATTEMPTS, crowd=3)
    if not (invited := authenticate(request, sesame=token)):
        return render(request, "sign_in.html", {"refused": True}, status=403)
    if request.method == "GET":
        return render(request, "sign_in.html", {"invited": invited})
    login(request, invited)
    return redirect(settings.LOGIN_REDIRECT_URL)


urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("admin/login/", sign_in),  # the admin's own page asks for a password, and there are none
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
]
