"""Where a study's participants have got to: finished, at work, dropped out or turned away."""

from collections import Counter

from django.db.models import Count

from judging.models import Study
from judging.runner import places


def flow(study: Study) -> list[tuple[str, int]]:
    """How many people have each status, with dropouts by the stage at which they left."""
    counts: Counter[tuple[str, str]] = Counter()
    rows = places.standing(study).values_list("status", "stage").annotate(Count("pk"))
    for status, stage, count in rows:
        counts[status, f" at the {stage}" if status == places.LAPSED else ""] += count
    withdrawn = study.withdrawals.count()
    return [
        (label + where, count)
        for key, label in places.STATUSES.items()
        for (status, where), count in sorted(counts.items())
        if status == key
    ] + ([("Withdrew", withdrawn)] if withdrawn else [])


def uncounted(study: Study) -> int:
    """Recruits who began the trials or the drawing, and whose work does not count as yet."""
    return study.participants.people().filter(is_counted=False, seat__isnull=False).count()
