"""Announces a study's changes to the pages that subscribe to them."""

from generation.web import changes
from judging.models import Study

ALL_RESULTS = "results"  # the dashboard's overview


def results_changed(study: Study) -> None:
    """Refresh the pages of hosts and researchers."""
    changes.announce(study.results_topic)
    changes.announce(ALL_RESULTS)


def study_changed(study: Study) -> None:
    """Refresh participants' pages too, as when the phase or the stimuli change."""
    changes.announce(study.topic)
    results_changed(study)
