"""The participants in a researcher's own studies, for finding one who asks to withdraw."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from judging import access
from judging.admin.base import ResearchersAdmin
from judging.models import Participant
from judging.studies import withdrawal


@admin.register(Participant)
class ParticipantAdmin(ResearchersAdmin):
    list_display = ("pseudonym", "recruiter_id", "study", "condition", "stage", "created_at")
    list_filter = ("stage",)
    list_select_related = ("study", "condition")
    search_fields = ("=pseudonym", "=recruiter_id", "study__title")
    fields = (*list_display, "finished_at", "quiz_failures", "survey")
    ordering = ("-pk",)
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Participant]:
        return Participant.objects.people().filter(study__in=access.owned(request))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_staff

    def get_deleted_objects(self, objs: list[Participant], request: HttpRequest) -> tuple:
        return list(map(_consequence, objs)), {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Participant) -> None:
        withdrawal.withdraw(obj)


def _consequence(person: Participant) -> str:
    pay = " They are still owed their pay, and the pay list will say so without their id."
    return f"{person}, with their answers and drawings.{pay if person.has_earned_pay else ''}"
