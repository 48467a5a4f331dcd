"""A researcher's own people: checking and keeping their drawings, with the prompts beside them."""

import io
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db import transaction

from generation.ink.archive import Member
from generation.ink.entry import Entry
from generation.ink.errors import InputError, naming
from generation.ink.labels import INDEX, spelling
from generation.ink.photos import decoding
from generation.ink.placing import placed
from generation.models import Sample
from judging import presets
from judging.design import UPLOAD
from judging.items import targets
from judging.items.targets import PROMPT_FOLDER
from judging.models import Study, TextPrompt
from judging.stats.verdict import counted
from judging.studies import conditions, lifecycle, upload_files
from judging.studies.upload_files import Problems, Source

LONGEST_TEXT = 300  # characters
LONGEST_DRAWER = 100
PHOTO_SIDE, PHOTO_QUALITY = 512, 85  # px, twice the most that a page shows; about 50 kB


@dataclass(frozen=True)
class People:
    """A checked upload, not yet saved."""

    drawings: list[Sample]
    images: list[Sample]
    texts: dict[str, str]  # by target
    photos: dict[str, bytes]

    def __str__(self) -> str:
        drawers = len({sample.drawer for sample in self.drawings} - {""})
        subjects = counted(len({sample.label for sample in self.drawings}), "target")
        by = f", by {counted(drawers, 'drawer')}" if drawers else ""
        return f"{counted(len(self.drawings), 'drawing')} of {subjects}{by}"


def check(study: Study, name: str, source: Source) -> People:
    """The drawings in a file, folder or zip. Raises FaultyUploadError with all that is wrong."""
    _require_own_people(study)
    test, problems = presets.find_test(study.preset), Problems()
    kind, files = test.prompt_in(study.plan), upload_files.members(name, source)
    prompt_files = [file for file in files if PROMPT_FOLDER in file.path.parts[-3:-1]]
    drawn_files = [file for file in files if PROMPT_FOLDER not in file.path.parts[-3:-1]]
    drawn = [
        replace(entry, target=entry.target or ("" if kind == "none" else _stem(entry)))
        for entry in upload_files.read(name, drawn_files, problems)
        if problems.is_usable(entry, test.layout.plays_movies)
    ]
    for entry in drawn:
        _check_fields(entry, needs_target=kind != "none", problems=problems)
    texts = _texts(drawn, prompt_files, problems)
    pictures = [file for file in prompt_files if file.path.suffix.lower() != ".txt"]
    photos = _photos(pictures, list(texts), problems) if kind == "photo" else {}
    images = [] if kind == "photo" else _images(name, pictures, list(texts), problems)
    counts = Counter(entry.target for entry in images)
    counts.update({target: len(found) for target, found in photos.items()})
    for target in texts:
        if fault := targets.prompt_fault(kind, counts[target], has_text=True):
            problems.note(f"{target}: {fault}")
    problems.refuse_any()
    names = targets.names(dict.fromkeys(entry.target or presets.NO_PROMPT for entry in drawn))
    return People(
        _samples(drawn, names, dataset=UPLOAD),
        _samples(images, names, dataset=""),
        {names[target]: text for target, text in texts.items()},
        {names[target]: photo for target, [photo] in photos.items()},
    )


@transaction.atomic
def store(study: Study, name: str, people: People) -> None:
    """Make these the study's people. Outputs are kept, and the stimuli must be made again."""
    lifecycle.lock_unfrozen(study)
    _require_own_people(study)
    conditions.renew(study, keep_stimuli=False)
    lifecycle.redraft(study)
    before = study.uploaded_people_id
    collection = upload_files.keep(study, name, people.drawings + people.images)
    study.uploaded_people = collection
    study.save(update_fields=["uploaded_people"])
    TextPrompt.objects.bulk_create(
        (
            TextPrompt(label=n, text=text, photo=people.photos.get(n), collection=collection)
            for n, text in people.texts.items()
        ),
        batch_size=100,
    )
    lifecycle.discard_unused([before])


def _require_own_people(study: Study) -> None:
    if not (study.rules.has_trials and study.plan.people == UPLOAD):
        raise InputError(
            'This study takes no upload of people: its design needs people = "upload".'
        )


def _stem(entry: Entry) -> str:
    stem = INDEX.sub("", entry.path.stem)
    return "" if stem.isdecimal() or entry.line else stem


def _check_fields(entry: Entry, needs_target: bool, problems: Problems) -> None:
    if needs_target and not entry.target:
        problems.note(
            f'{entry.place}: It has no "target" or "word". Without prompts it needs none.'
        )
    if len(entry.drawer) > LONGEST_DRAWER or "\0" in entry.drawer:
        problems.note(f"{entry.place}: A drawer is a name of up to {LONGEST_DRAWER} characters.")


def _texts(drawn: Sequence[Entry], files: Sequence[Member], problems: Problems) -> dict[str, str]:
    """Each target's text: that of its file among the prompts, its `word`, or else its name."""
    written = {f.path.stem: f for f in files if f.path.suffix.lower() == ".txt"}
    written = {spelling(stem): file for stem, file in written.items()} | written
    texts = {entry.target: entry.word or entry.target for entry in drawn if entry.target}
    for target in texts:
        if file := written.get(target) or written.get(spelling(target)):
            texts[target] = file.read().decode("utf-8-sig", "replace").strip()
        if not 0 < len(texts[target]) <= LONGEST_TEXT or {"\0", "\ufffd"} & set(texts[target]):
            problems.note(f"{target[:80]}: A text is 1 to {LONGEST_TEXT} characters, in UTF-8.")
    return texts


def _images(
    name: str, files: Sequence[Member], known: Sequence[str], problems: Problems
) -> list[Entry]:
    """The prompts that are ink. Those of targets that nobody drew are passed over."""
    entries = upload_files.read(name, files, problems, known) if files else []
    return [entry for entry in entries if entry.target in known and problems.is_usable(entry)]


def _photos(
    files: Sequence[Member], known: Sequence[str], problems: Problems
) -> dict[str, list[bytes]]:
    """The prompts that are shown as they are, by the target that each file is named for."""
    named = {spelling(target): target for target in known} | {target: target for target in known}
    found = defaultdict(list)
    for file in files:
        if target := named.get(file.path.stem) or named.get(spelling(file.path.stem)):
            found[target].append(_as_jpeg(file, problems))
    return dict(found)


def _as_jpeg(file: Member, problems: Problems) -> bytes:
    """Reduced, and without the camera's record of where it was taken. Empty if it is damaged."""
    try:
        with naming(file.path):
            image = decoding.decode(file.read()).image
    except InputError as error:
        problems.note(str(error))
        return b""
    image.thumbnail((PHOTO_SIDE, PHOTO_SIDE))
    image.save(buffer := io.BytesIO(), "JPEG", quality=PHOTO_QUALITY)
    return buffer.getvalue()


def _samples(entries: Sequence[Entry], names: dict[str, str], dataset: str) -> list[Sample]:
    return [
        Sample.of(
            ink,
            label=names[entry.target or presets.NO_PROMPT],
            drawer=entry.drawer,
            dataset=dataset,
        )
        for entry, ink in zip(entries, placed([entry.ink for entry in entries]), strict=True)
    ]
