from django.db import models
from django.utils.crypto import salted_hmac

from judging.models.study import Study


def identity_hash(study: Study, identity: object) -> str:
    """A keyed hash, which matches this person in this study and nothing else."""
    return salted_hmac(study.key, str(identity), algorithm="sha256").hexdigest()


class Withdrawal(models.Model):
    """Hashes of a withdrawn participant's ids, kept so that they cannot take part again."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="withdrawals")
    browser = models.CharField(max_length=64)
    other_browsers = models.TextField(blank=True, help_text="Their hashes, with spaces between")
    recruit = models.CharField(max_length=64)
    is_owed = models.BooleanField(default=False, help_text="They had earned the completion code")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "browser", "recruit"], name="one_withdrawal")
        ]

    def __str__(self) -> str:
        return f"A withdrawal from study {self.study_id}"
