"""Refuses a changed secret key: it signs visitors' cookies, and keys the marks of withdrawals."""

from django.conf import settings
from django.utils.crypto import salted_hmac

from generation.ink.errors import InputError
from judging import kinds
from judging.models import Study
from turing.models import SiteKey


def check(accept_new: bool = False) -> None:
    """Remember the key. Raises InputError if it has changed under a study that has opened."""
    fingerprint = salted_hmac(__name__, "", algorithm="sha256").hexdigest()
    known, _ = SiteKey.objects.get_or_create(pk=1, defaults={"fingerprint": fingerprint})
    if known.fingerprint == fingerprint:
        return
    recruiting = Study.objects.filter(kind__in=kinds.where(lambda rules: rules.recruits))
    if not accept_new and recruiting.exclude(opened_at=None).exists():
        raise InputError(
            "This database was served under another secret key, without which people could take "
            "part in its studies twice. Put the old key in INKLING_SECRET_KEY or in "
            f"{settings.HOME / 'secret-key'}, or run `inkling serve --accept-new-key` once."
        )
    SiteKey.objects.update(fingerprint=fingerprint)
