from typing import Self

from django.db import models

from judging.models.keys import new_key


class TrialQuerySet(models.QuerySet["Trial"]):
    def answered(self) -> Self:
        return self.filter(choice__isnull=False)

    def by_people(self) -> Self:
        """Answers that count as people's: those of `Participant.objects.counted()`."""
        return self.answered().filter(
            participant__model="", participant__is_preview=False, participant__is_counted=True
        )


class Trial(models.Model):
    """One item dealt to one participant, and the answer, which is written once."""

    key = models.CharField(max_length=24, unique=True, default=new_key, editable=False)
    participant = models.ForeignKey(
        "judging.Participant", models.CASCADE, related_name="trials", db_index=False
    )
    item = models.ForeignKey("judging.Item", models.CASCADE, related_name="trials")
    position = models.PositiveIntegerField(help_text="From 0")
    order = models.JSONField(help_text="The item's option shown in each place")
    choice = models.PositiveSmallIntegerField(null=True, help_text="The place chosen; 0 is left")
    correct = models.BooleanField(null=True)
    response_ms = models.PositiveIntegerField(null=True, help_text="From when answers opened")
    replays = models.PositiveSmallIntegerField(default=0)
    answered_at = models.DateTimeField(null=True)

    objects = TrialQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "position"], name="one_trial_a_position")
        ]

    def __str__(self) -> str:
        return f"Trial {self.position + 1} of participant {self.participant_id}"
