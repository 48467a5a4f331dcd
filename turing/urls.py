from django.contrib import admin
from django.urls import include, path, re_path

from turing.views import errors, health, home, joining, mine, signing_in

urlpatterns = [
    *home.urlpatterns,
    *mine.urlpatterns,
    *health.urlpatterns,
    *joining.urlpatterns,
    *signing_in.urlpatterns,
    path("", include("judging.urls")),
    path("", include("generation.urls")),
    # The admin's shortcut would give any researcher the link to anyone's study.
    re_path(r"^admin/(?:r|password_change)/", errors.not_found),
    path("admin/", admin.site.urls),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
