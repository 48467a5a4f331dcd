"""Accounts, for the site's owner. `inkling invite` makes them."""

from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from turing.researchers import is_owner

admin.site.unregister([User, Group])


@admin.register(User)
class ResearcherAdmin(ModelAdmin):
    list_display = ["username", "is_active", "is_superuser", "last_login"]
    fields = ["username", "is_active", "is_superuser", "last_login"]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        """Nobody can lock themselves out, or the owner."""
        is_protected = obj is not None and (obj == request.user or is_owner(obj))
        return self.fields if is_protected else ["username", "last_login"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False  # it would take the researcher's studies with it; switch the account off
