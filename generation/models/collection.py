import re

from django.conf import settings
from django.db import models
from django.utils.crypto import get_random_string

CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike on a projector
CODE_LENGTH = 6


def join_code() -> str:
    return get_random_string(CODE_LENGTH, CODE_LETTERS)


def as_code(typed: str) -> str:
    """A code as it is stored, whatever the case and spacing in which it was typed."""
    return re.sub(r"[^A-Z0-9]", "", typed.upper())


class Collection(models.Model):
    """Samples that belong together. Its prompts are those of its samples that others answer."""

    class Kind(models.TextChoices):
        ROOM = "room"
        STUDY = "study"
        UPLOAD = "upload"
        DATASET = "dataset", "Data set"

    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=200, blank=True)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, "collections", null=True, blank=True
    )
    host = models.ForeignKey("Visitor", models.SET_NULL, "hosted", null=True, blank=True)
    code = models.CharField(max_length=CODE_LENGTH, unique=True, default=join_code)
    is_open = models.BooleanField(default=True, help_text="Whether it takes new drawings.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name or f"{self.get_kind_display()} {self.code}"

    @property
    def topic(self) -> str:
        """Where changes to its samples are announced."""
        return f"collection.{self.pk}"
