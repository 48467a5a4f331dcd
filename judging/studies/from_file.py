"""Making a study from its file, and bringing it into line with a changed one."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction

from generation.ink.errors import InputError
from judging.design import UPLOAD, Codes, Design
from judging.models import Study
from judging.studies import lifecycle
from judging.studies.checks import SettingError
from judging.study_file import StudyFile


def make(owner: User, file: StudyFile) -> Study:
    design = file.plan()
    with _naming_settings():
        _check_collection(owner, file.test, design)
        return lifecycle.create(owner, file.title, file.test, design, file.rules)


@transaction.atomic
def revise(study: Study, file: StudyFile, renames: Mapping[str, str]) -> None:
    """An own model keeps its outputs under the same name, or under the one that `renames` gives."""
    if (file.test, file.rules) != (study.preset, study.rules):
        raise InputError(f"test: This is a {study.kind} of {study.preset}. Make another instead.")
    design = file.plan(study.plan)
    before, after = _own_models(study.plan), _own_models(design)
    for old, new in renames.items():
        if old not in before or new not in after:
            raise InputError(
                f"“{old}” must be one of the study's own models, and “{new}” the file's."
            )
    former = {name: name for name in before - set(renames)} | {v: k for k, v in renames.items()}
    with _naming_settings():
        _check_collection(study.owner, file.test, design)
        lifecycle.revise(study, design, former if renames else None)
    study.title = file.title
    study.save(update_fields=["title"])


def _own_models(design: Design) -> set[str]:
    return {arm.name for arm in design.conditions if arm.machine == UPLOAD}


def _check_collection(owner: User | None, test: str, design: Design) -> None:
    if design.people_collection is None:
        return
    if design.people_collection not in (suitable := lifecycle.collections_for(owner, test)):
        listed = ", ".join(f"{pk} (“{title}”)" for pk, title in suitable.items()) or "none"
        raise SettingError("people_collection", f"Your collections for this test are: {listed}.")


@contextmanager
def _naming_settings() -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        table = "design.codes" if error.setting in Codes.model_fields else "design"
        raise InputError(f"{table}.{error.setting}: {error}") from error
