from django.db import models


class SiteKey(models.Model):
    """One row, which recognises the secret key that this database was last served under."""

    fingerprint = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "The secret key's fingerprint"
