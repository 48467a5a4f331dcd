import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db.models import QuerySet

from generation.ink.errors import InputError
from generation.management import base
from judging import downloads, kinds
from judging.design import UPLOAD
from judging.models import Condition, Study
from judging.results import export, state
from judging.stats.verdict import counted
from judging.studies import build, from_file, lifecycle, people_uploads, uploads
from judging.studies.upload_files import FaultyUploadError
from judging.study_file import StudyFile
from turing import database, listening, researchers, workers

STEPS = {
    "make": "make a study from a .toml file or a download's design.json, and print its number",
    "revise": "change an unopened study to match its file",
    "people": "add your own people's drawings",
    "prompts": "write the prompts for your model, and their manifest",
    "outputs": "add your model's outputs",
    "build": "make the stimuli, and wait for them",
    "open": "freeze the study, admit participants, and print their link",
    "close": "admit nobody new",
    "status": "say where the study stands, with its results so far",
    "export": "write the study's download",
    "list": "list the studies",
}
PROBLEMS_SHOWN = 40


class Command(base.Command):
    help = "Run a study from a file, with or without a running server. The admin shows it too."

    def add_arguments(self, parser: CommandParser) -> None:
        group = parser.add_subparsers(dest="step", required=True, metavar="STEP")
        steps = {n: group.add_parser(n, help=text, description=text) for n, text in STEPS.items()}
        for name in steps.keys() - {"make", "list"}:
            steps[name].add_argument(
                "study", type=base.whole_number(1, 2**31), help="its number, as `make` printed it"
            )
        for name in ("make", "revise"):
            steps[name].add_argument("file", type=Path)
        for name in ("people", "outputs"):
            steps[name].add_argument("source", type=Path, help="a file, folder or zip")
        for name in ("prompts", "export"):
            steps[name].add_argument(
                "--out", type=Path, required=True, help="a new folder or a zip"
            )
        steps["make"].add_argument("--owner", default=researchers.OWNER, help="whose study it is")
        steps["revise"].add_argument(
            "--rename",
            nargs=2,
            action="append",
            default=[],
            metavar=("OLD", "NEW"),
            help="keep a model's outputs under its new name",
        )
        steps["outputs"].add_argument("--model", help="its name, if the study has several")
        steps["status"].add_argument("--json", action="store_true")
        steps["export"].add_argument("--ids", action="store_true", help="with Prolific's ids")

    def handle(self, *args: Any, **options: Any) -> None:
        database.migrate()
        if "study" in options:
            options["study"] = _study(options["study"])
        try:
            self.stdout.write(getattr(self, f"_{options['step']}")(**options))
        except FaultyUploadError as error:
            self.stderr.write("\n".join(error.problems[:PROBLEMS_SHOWN]))
            if (more := len(error.problems) - PROBLEMS_SHOWN) > 0:
                self.stderr.write(f"And {more:,} more.")
            raise

    def _make(self, file: Path, owner: str, **_: Any) -> str:
        read = StudyFile.read(file)
        return str(from_file.make(researchers.account(owner), read).pk)

    def _revise(self, study: Study, file: Path, rename: list[tuple[str, str]], **_: Any) -> str:
        from_file.revise(study, StudyFile.read(file), dict(rename))
        return state.as_text(study, _address())

    def _people(self, study: Study, source: Path, **_: Any) -> str:
        name = source.resolve().name
        people_uploads.store(study, name, people := people_uploads.check(study, name, source))
        return f"Checked and stored {people}."

    def _prompts(self, study: Study, out: Path, **_: Any) -> str:
        _own_model_names(study)
        downloads.save(uploads.prompt_files(study), out)
        return f"Wrote {out}"

    def _outputs(self, study: Study, source: Path, model: str | None, **_: Any) -> str:
        condition, name = _own_model(study, model), source.resolve().name
        uploads.store(condition, name, samples := uploads.check(study, name, source))
        return f"Checked and stored {counted(len(samples), 'output')} for “{condition}”."

    def _build(self, study: Study, **_: Any) -> str:
        lifecycle.make_stimuli(study)
        with base.progress_bar("Making the stimuli") as show:
            workers.finish(build.jobs_of(study), lambda: show(*lifecycle.progress(study)))
        study.refresh_from_db()
        if study.phase not in (Study.Phase.READY, Study.Phase.OPEN):
            raise InputError(study.problem or "The study was changed meanwhile. Build it again.")
        return state.as_text(study, _address())

    def _open(self, study: Study, **_: Any) -> str:
        lifecycle.open_study(study)
        return _address() + study.get_absolute_url()

    def _close(self, study: Study, **_: Any) -> str:
        lifecycle.close(study)
        return f"Closed “{study}” to newcomers."

    def _status(self, study: Study, **options: Any) -> str:
        if options["json"]:
            return json.dumps(state.as_json(study, _address()), indent=2, ensure_ascii=False)
        return state.as_text(study, _address())

    def _export(self, study: Study, out: Path, ids: bool, **_: Any) -> str:
        downloads.save(export.files(study, ids), out)
        return f"Wrote {out}"

    def _list(self, **_: Any) -> str:
        rows = _managed().order_by("pk").values_list("pk", "phase", "owner__username", "title")
        lines = [f"{pk:>4}  {phase:<8}  {owner}  {title}" for pk, phase, owner, title in rows]
        return "\n".join(lines) or "There are no studies yet. Start with: inkling study make FILE"


def _managed() -> QuerySet[Study]:
    return Study.objects.filter(kind__in=kinds.where(lambda rules: rules.is_managed))


def _study(number: int) -> Study:
    if not (found := _managed().filter(pk=number).first()):
        raise InputError(f"There is no study {number} in {settings.HOME}. Try: inkling study list")
    return found


def _own_model_names(study: Study) -> list[str]:
    if not (names := [arm.name for arm in study.plan.conditions if arm.machine == UPLOAD]):
        raise InputError('The study has no model of your own: a condition with machine = "upload".')
    return names


def _own_model(study: Study, name: str | None) -> Condition:
    names = _own_model_names(study)
    if name not in names and (name or len(names) > 1):
        raise InputError(f"Give --model, as one of: {', '.join(names)}.")
    return study.conditions.get(name=name or names[0])


def _address() -> str:
    return settings.PUBLIC_URL or listening.last_url()
