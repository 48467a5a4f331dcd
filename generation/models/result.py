from uuid import uuid4

from django.db import models
from django.urls import reverse

from generation.models.sample import Sample


class Result(models.Model):
    """A job that a visitor asked for, kept at an address. Only they see it until they share it."""

    key = models.UUIDField(default=uuid4, unique=True, editable=False)
    visitor = models.ForeignKey("Visitor", models.CASCADE, "results")
    submission = models.CharField(
        max_length=32, help_text="A digest of what was asked, so that a retry adds nothing."
    )
    job = models.OneToOneField("Job", models.CASCADE, related_name="kept")
    drawings = models.ManyToManyField(Sample, "results", help_text="What the visitor drew for it")
    is_shared = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["visitor", "submission"], name="one_result_for_a_submission"
            )
        ]

    def __str__(self) -> str:
        return f"Result of {self.job}"

    def get_absolute_url(self) -> str:
        return reverse("generation:made", args=[self.key])
