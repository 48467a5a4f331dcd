"""Keeps an open study's drawings off public pages, where a judge could learn their source."""

from collections.abc import Callable
from typing import TypeVar

from django.db.models import Exists, OuterRef, QuerySet

Samples = TypeVar("Samples", bound=QuerySet)

_sources: list[Callable[[], QuerySet]] = []


def register(source: Callable[[], QuerySet]) -> None:
    """Withhold the samples that `source` returns, and any others that hold the same ink.

    It is always narrowed by digest, so it must test each sample by itself, through an index.
    """
    _sources.append(source)


def exclude(samples: Samples) -> Samples:
    """`samples` without those now withheld."""
    for source in _sources:
        samples = samples.exclude(Exists(source().filter(digest=OuterRef("digest"))))
    return samples


def among(digests: list[str]) -> set[str]:
    """Those of `digests` that are now withheld: for ink read straight from a data set."""
    matches = (source().filter(digest__in=digests) for source in _sources)
    return {digest for match in matches for digest in match.values_list("digest", flat=True)}
