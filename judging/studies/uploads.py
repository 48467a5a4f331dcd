"""A researcher's own model: the prompts to download, and checking its uploaded outputs."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from pathlib import PurePosixPath

from django.db import transaction

from generation.ink import sheets
from generation.ink.entry import Entry
from generation.ink.errors import InputError
from generation.ink.framing import as_image
from generation.ink.labels import INDEX
from generation.ink.placing import placed
from generation.models import Sample
from judging import presets
from judging.design import UPLOAD
from judging.downloads import File, table
from judging.items import prompts
from judging.items.targets import PROMPT_FOLDER
from judging.models import Condition, Item, Study, TextPrompt
from judging.stats.verdict import counted
from judging.studies import build, conditions, lifecycle, upload_files
from judging.studies.upload_files import Problems, Source

MANIFEST_COLUMNS = ("target", "outputs", "prompt_files", "image_names", "text")


def prompt_files(study: Study) -> Iterator[File]:
    """The manifest and the prompts, without anything that people drew in answer."""
    waiting = {prompt.target: prompt for prompt in prompts.of_study(study)}
    needed, manifest = _needed(study), []
    while waiting:
        target, prompt = waiting.popitem()  # a prompt keeps its ink once read, so let each one go
        files = dict(_files_of(prompt))
        yield from files.items()
        images = " ".join(f"{target}_{n}.png" for n in range(1, needed[target] + 1))
        manifest.append((target, needed[target], " ".join(files), images, prompt.text))
    yield "manifest.csv", table(MANIFEST_COLUMNS, sorted(manifest))


def check(study: Study, name: str, source: Source) -> list[Sample]:
    """The outputs in a file, folder or zip. Raises FaultyUploadError with all that is wrong."""
    needed, problems = _needed(study), Problems()
    known = _known(study, needed)
    needs_strokes = presets.find_test(study.preset).layout.plays_movies
    # How many of their own people's drawings a study uses can change, so more outputs are welcome.
    takes_more = study.plan.people == UPLOAD
    files = [each for each in upload_files.members(name, source) if _is_output(each.path, known)]
    counts: Counter[str] = Counter()
    kept = []
    for entry in upload_files.read(name, files, problems, known):
        if not (target := _target(entry, known)):
            problems.note(f"{entry.place}: {_unknown(entry, known)}")
            continue
        counts[target] += 1
        if counts[target] > needed[target] and not takes_more:
            has = counted(needed[target], "output")
            problems.note(f"{entry.place}: {target} already has its {has}.")
        elif problems.is_usable(entry, needs_strokes):
            kept.append((target, entry.ink))
    _note_missing(needed, counts, problems)
    if takes_more and not needed.keys() <= counts.keys():
        problems.note("To use only some of your people's targets, list them in the design's words.")
    problems.refuse_any()
    inks = placed([ink for _, ink in kept])
    return [
        Sample.of(ink, label=label, model=UPLOAD)
        for (label, _), ink in zip(kept, inks, strict=True)
    ]


@transaction.atomic
def store(condition: Condition, name: str, samples: list[Sample]) -> None:
    """Make checked `samples` the condition's outputs. Its stimuli must then be made again."""
    study = condition.study
    lifecycle.lock_unfrozen(study)
    if not (current := study.conditions.filter(name=condition.name, machine=UPLOAD).first()):
        raise InputError(f"The design no longer has a model called “{condition.name}”.")
    conditions.renew(study, keep_stimuli=True)
    build.discard(Item.objects.filter(condition__study=study, condition__name=condition.name))
    lifecycle.redraft(study)
    collection = upload_files.keep(study, name, samples)
    study.conditions.filter(name=condition.name).update(outputs=collection, examination=None)
    lifecycle.discard_unused([current.outputs_id])


def _files_of(prompt: prompts.Prompt) -> Iterator[File]:
    stem = f"{PROMPT_FOLDER}/{prompt.target}"
    if prompt.text:
        yield f"{stem}.txt", prompt.text
    if photo := prompt.read_photo():
        yield f"{stem}.jpg", photo
    for number, ink in enumerate(prompt.shown, 1):
        name = f"{stem}.png" if len(prompt.shown) == 1 else f"{stem}/example-{number:02}.png"
        yield name, sheets.plain_png(as_image(ink))


def _needed(study: Study) -> Counter[str]:
    """How many outputs each target needs."""
    return Counter([prompt.target for prompt in prompts.of_study(study)] * study.plan.cells)


def _known(study: Study, needed: Mapping[str, int]) -> dict[str, str]:
    """The target for each name that an output may go by: its own, or its word."""
    texts = TextPrompt.by_label(study.uploaded_people_id if study.plan.people == UPLOAD else None)
    return {text: label for label, text in texts.items()} | {n: n for n in (*texts, *needed)}


def _target(entry: Entry, known: Mapping[str, str]) -> str | None:
    """Where people drew from no target, an output needs none."""
    return presets.NO_PROMPT if set(known) == {presets.NO_PROMPT} else known.get(entry.target)


def _unknown(entry: Entry, known: Container[str]) -> str:
    if entry.line and not entry.text("target", "word", "key_id"):
        return 'It has no "target".'
    name = entry.text("target", "word", "key_id") or INDEX.sub("", entry.path.stem)
    name = entry.path.parent.name if name.isdecimal() and entry.path.parent.name else name
    fault = f"No target in the manifest is called {name[:80]!r}."
    if name + prompts.TYPICAL in known:
        return f"{fault} That is the character's arbitrary prompt, which the design can choose."
    return fault


def _note_missing(needed: Mapping[str, int], counts: Counter[str], problems: Problems) -> None:
    """A target with a damaged file is not also called short."""
    faults = "\n".join(line.partition(": ")[0] for line in problems.lines)
    for target, count in sorted(needed.items()):
        if counts[target] < count and target not in faults:
            has = f"{counted(counts[target], 'output')} in place of {count}"
            problems.note(f"{target}: {has if counts[target] else 'missing'}.")


def _is_output(path: PurePosixPath, targets: Container[str]) -> bool:
    """Outputs may lie beside the prompts."""
    is_numbered = re.search(r"_\d+$", path.stem) and path.stem not in targets
    return PROMPT_FOLDER not in path.parts[-3:-1] or bool(is_numbered)
