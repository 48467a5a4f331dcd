from typing import Any

from django.apps import AppConfig


class JudgingConfig(AppConfig):
    name = "judging"

    def ready(self) -> None:
        from generation.jobs import jobs
        from generation.models import withheld
        from judging.runner import withholding

        withheld.register(withholding.withheld_samples)
        jobs.started.connect(_prepare_demonstration)
        jobs.crashed.connect(_report_crash)


def _prepare_demonstration(**signal: object) -> None:
    from generation.ink import public_data
    from judging.studies import games

    if public_data.present(public_data.STIMULI):  # or else a child would start for nothing
        games.prepare_demonstration.submit(key="demonstration")


def _report_crash(sender: Any, reason: str, **signal: object) -> None:
    from judging.studies import crashes

    crashes.report(sender, reason)
