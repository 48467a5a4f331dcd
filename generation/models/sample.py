import hashlib
from functools import cached_property
from typing import Any, Self
from uuid import uuid4

from django.db import models

from generation.ink import store
from generation.ink.picture import Ink
from generation.models import withheld


class SampleQuerySet(models.QuerySet["Sample"]):
    def shown(self) -> Self:
        """What a wall or a shared link may show: not hidden by its host, nor in an open study."""
        return withheld.exclude(self.filter(hidden=False))

    def public(self) -> Self:
        """The public pool: what may be shown, and staff have approved."""
        return self.shown().filter(review=Sample.Review.APPROVED)


class Sample(models.Model):
    """A drawing or a picture, what it answers, and its source: a visitor, data set or model."""

    class Review(models.TextChoices):
        NONE = "none", "Not offered"
        OFFERED = "offered"
        APPROVED = "approved"
        REJECTED = "rejected"

    key = models.UUIDField(default=uuid4, unique=True, editable=False)
    data = models.BinaryField()
    digest = models.CharField(max_length=32, db_index=True, editable=False)
    collection = models.ForeignKey(
        "Collection", models.CASCADE, "samples", null=True, blank=True, db_index=False
    )
    prompt = models.ForeignKey("self", models.CASCADE, "replies", null=True, blank=True)
    label = models.CharField(max_length=200, blank=True)

    visitor = models.ForeignKey(
        "Visitor", models.CASCADE, "samples", null=True, blank=True, db_index=False
    )
    pointer = models.CharField(max_length=10, blank=True)
    submission = models.CharField(
        max_length=64, blank=True, help_text="Chosen by the browser, so that a retry adds nothing."
    )
    dataset = models.CharField(max_length=100, blank=True)
    drawer = models.CharField(max_length=200, blank=True)
    model = models.CharField(max_length=100, blank=True)
    version = models.CharField(max_length=100, blank=True)
    seed = models.BigIntegerField(null=True, blank=True)

    hidden = models.BooleanField(default=False)
    review = models.CharField(max_length=10, choices=Review, default=Review.NONE, db_index=True)
    created = models.DateTimeField(auto_now_add=True)

    objects = SampleQuerySet.as_manager()

    class Meta:
        # Most rows have neither. If those were indexed, SQLite would read them all for a `None`.
        indexes = [
            models.Index(
                fields=[owner],
                condition=models.Q((f"{owner}__isnull", False)),
                name=f"samples_of_a_{owner}",
            )
            for owner in ("collection", "visitor")
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["visitor", "submission"],
                condition=~models.Q(submission=""),
                name="one_sample_for_a_submission",
            )
        ]

    def __str__(self) -> str:
        return self.label or f"Sample {self.pk}"

    @classmethod
    def of(cls, ink: Ink, **fields: Any) -> Self:
        """An unsaved sample that holds `ink`."""
        data = store.to_bytes(ink)
        return cls(data=data, digest=digest(data), **fields)

    @cached_property
    def ink(self) -> Ink:
        return store.from_bytes(bytes(self.data))


class Offer(Sample):
    """A sample as staff see it, once its drawer has offered it to the public pool."""

    class Meta:
        proxy = True
        verbose_name = "drawing offered to the public pool"
        verbose_name_plural = "public pool"


def digest(data: bytes) -> str:
    """The same for two samples that hold the same ink."""
    return hashlib.blake2b(data, digest_size=16).hexdigest()
