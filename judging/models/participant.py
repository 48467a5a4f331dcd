import secrets
from typing import Self
from uuid import UUID

from django.db import models
from django.utils import timezone

from judging.models import prepared
from judging.models.keys import new_key


def new_pseudonym() -> str:
    return f"P{secrets.token_hex(5)}"


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def people(self) -> Self:
        """No models, and no previews."""
        return self.filter(model="", is_preview=False)

    def counted(self) -> Self:
        """The people whose answers and drawings are in the results and the download."""
        return self.people().filter(is_counted=True)

    def in_browser(self, visitor: UUID | None) -> Self:
        """Those who began in this browser, or went on in it."""
        return self.filter(pk__in=seen_in(visitor))

    def machines(self) -> Self:
        return self.filter(model__gt="")  # unlike `exclude`, this uses the index


class Participant(models.Model):
    """A visitor or a model. A visitor gets a condition and a seat on reaching the trials."""

    class Stage(models.TextChoices):
        CONSENT = "consent"
        INSTRUCTIONS = "instructions"
        QUIZ = "quiz"
        DRAWING = "drawing"
        TRIALS = "trials"
        SURVEY = "survey"
        # These end it.
        DONE = "done"
        STOPPED = "stopped"  # the study could use no more of their work, and pays them in full
        DECLINED = "declined"
        FAILED_QUIZ = "failed_quiz"
        # These turn someone away for as long as the reason holds.
        FULL = "full"
        CLOSED = "closed"
        DREW = "drew"  # for the collection that the study judges

    key = models.CharField(max_length=24, unique=True, default=new_key, editable=False)
    pseudonym = models.CharField(max_length=12, default=new_pseudonym, editable=False)
    study = models.ForeignKey("judging.Study", models.CASCADE, related_name="participants")
    condition = models.ForeignKey(
        "judging.Condition", models.CASCADE, null=True, blank=True, related_name="participants"
    )
    seat = models.PositiveIntegerField(null=True, blank=True, help_text="Picks the sample of items")
    quota = models.PositiveIntegerField(default=0, help_text="Trials to be dealt in all")
    round_starts = models.JSONField(
        default=list, blank=True, help_text="The first position of each round after the first"
    )
    visitor = models.ForeignKey(
        "generation.Visitor", models.SET_NULL, null=True, blank=True, related_name="participants"
    )
    other_browsers = models.ManyToManyField(
        "generation.Visitor", blank=True, related_name="+", help_text="Where a recruit resumed"
    )
    model = models.CharField(max_length=80, blank=True)
    is_preview = models.BooleanField(default=False)
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.CONSENT)
    due_stage = models.CharField(
        max_length=12, choices=Stage, blank=True, help_text="Where they were turned away"
    )
    is_counted = models.BooleanField(
        default=True, help_text="Not while they could still return the study to its recruiter"
    )
    quiz_failures = models.PositiveSmallIntegerField(default=0)
    survey = models.JSONField(default=dict, blank=True, help_text="Each question's answer")
    # Prolific's PROLIFIC_PID, STUDY_ID and SESSION_ID: personal data.
    recruiter_id = models.CharField(max_length=64, blank=True)
    recruiter_study = models.CharField(max_length=64, blank=True)
    recruiter_session = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField(default=timezone.now, help_text="To within a minute")
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["stage", "seen_at"]),
            models.Index(fields=["condition", "seat"]),
            models.Index(fields=["study", "model"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "visitor"],
                condition=models.Q(recruiter_id="", is_preview=False),
                name="one_record_for_a_visitor",
            ),
            models.UniqueConstraint(
                fields=["study", "recruiter_id"],
                condition=~models.Q(recruiter_id=""),
                name="one_record_for_a_recruit",
            ),
            models.UniqueConstraint(
                fields=["condition", "model"],
                condition=~models.Q(model=""),
                name="one_record_for_a_model",
            ),
        ]

    def __str__(self) -> str:
        return self.model or self.pseudonym

    @property
    def has_earned_pay(self) -> bool:
        return self.study.rules.recruits and self.stage in PAID

    @property
    def is_host(self) -> bool:
        return self.visitor_id == self.study.host_id


PAID = (Participant.Stage.DONE, Participant.Stage.STOPPED)  # the exits with the completion code


def seen_in(visitor: UUID | None) -> list[int]:
    """The ids of the participants, in any study, who began or went on in this browser."""
    return [pk for (pk,) in _seen_in(visitor)]


@prepared.rows
def _seen_in(visitor: UUID | None) -> models.QuerySet:
    resumed = Participant.other_browsers.through.objects.filter(visitor=visitor)
    began = Participant.objects.filter(visitor=visitor).values_list("pk")
    return began.union(resumed.values_list("participant"), all=True)
