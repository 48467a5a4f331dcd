"""Who is told of what. Participants hear of phases; hosts and researchers hear of everything."""

from generation.web import changes
from judging.models import Study

ALL_RESULTS = "results"  # the dashboard's overview


def tell_watchers(study: Study) -> None:
    changes.announce(study.results_topic)
    changes.announce(ALL_RESULTS)


def tell_everyone(study: Study) -> None:
    changes.announce(study.topic)
    tell_watchers(study)
