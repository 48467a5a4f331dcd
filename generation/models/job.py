from typing import Any

from django.db import models
from django.utils import timezone

UNFINISHED = ["queued", "running"]


class Job(models.Model):
    """Work for a worker. Its state lives in this row, which `generation.jobs` changes."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Queue(models.TextChoices):
        LIVE = "live"
        BULK = "bulk"

    kind = models.CharField(max_length=200, help_text="The name given to `jobs.job`.")
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=4, choices=Queue)
    key = models.CharField(max_length=200, blank=True, db_index=True)
    topic = models.CharField(max_length=80, blank=True, db_index=True)
    asker = models.UUIDField(null=True, help_text="The visitor, until a live job has finished.")
    state = models.CharField(max_length=7, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    claim = models.UUIDField(null=True, help_text="Known only to the worker that runs the job.")
    lease = models.DateTimeField(null=True, help_text="When that worker is presumed dead.")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    result = models.JSONField(null=True)
    shows = models.ForeignKey(
        "Sample", models.CASCADE, "+", null=True, help_text="The drawing that its result copies."
    )
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    queued = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "queued"])]
        constraints = [
            models.UniqueConstraint(
                fields=["key"],
                condition=models.Q(state__in=UNFINISHED) & ~models.Q(key=""),
                name="one_unfinished_job_for_a_key",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def news(self) -> str:
        """The topic on which this job's changes are announced."""
        return self.topic or f"job.{self.pk}"

    def status(self) -> dict[str, Any]:
        """What a waiting page is told."""
        return {"state": self.state, "done": self.done, "total": self.total, "error": self.error}
