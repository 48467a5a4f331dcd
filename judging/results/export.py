"""A study's download: tidy tables with a codebook, the design, figures, methods and stimuli."""

import codecs
import json
from collections.abc import Iterator
from itertools import chain

from django.db.models import QuerySet
from django.utils.text import slugify

from generation.ink import ndjson, sheets
from generation.ink.drawing import Drawing
from generation.models import Sample
from judging import presets
from judging.downloads import ITEM_BATCH, File, embedded_image, in_batches, table
from judging.items import turing
from judging.models import Condition, Item, Study, TextPrompt
from judging.results import accuracy, accuracy_export, codebook, figures, methods, tidy
from judging.results.flow import flow
from judging.results.records import Records
from judging.results.summary import Summary, summarise
from judging.runner import drawing_tasks, trials

PARTS = ("prompt", "people", "machine")


def files(study: Study, with_ids: bool = False) -> Iterator[File]:
    """Each file's name and content. Tables, figures and text all use one read of the answers."""
    records = Records.of(study)
    yield from _tables(study, records, with_ids)
    yield "design.json", _json(_design(study))
    if not study.rules.has_trials:
        yield from _collected(study)
        return
    if test := presets.accuracy_test(study.preset):
        found = accuracy.summarise(study, test, records)
        yield "results.json", _json([each.as_json() for each in found.comparisons])
        yield "methods.txt", methods.write_accuracy(study, test, found)
        yield from accuracy_export.stimuli(study)
        return
    summary = summarise(study, records)
    yield "results.json", _json(summary.as_json())
    if examined := {c.name: c.examination for c in study.conditions.all() if c.examination}:
        yield "machine_judge.json", _json(examined)
    yield "methods.txt", methods.write(study, summary)
    yield from _figures(summary)
    for condition in study.conditions.all():
        for item in in_batches(_items(condition).filter(is_retired=False), ITEM_BATCH):
            yield from _stimulus(_folder(condition, item), item)


def _tables(study: Study, records: Records, with_ids: bool) -> Iterator[File]:
    rows = {
        "participants.csv": tidy.participants(study, records, with_ids),
        "survey.csv": tidy.survey(study),
        "flow.csv": iter(flow(study)),
    }
    known = codebook.COLUMNS
    if presets.accuracy_test(study.preset):
        known, rows = codebook.ACCURACY_COLUMNS, rows | accuracy_export.tables(study, records)
    elif study.rules.has_trials:
        rows["answers.csv"] = tidy.answers(study, records)
        rows["items.csv"] = _item_rows(study)
    columns = {name: dict(known[name]) for name in rows}
    if with_ids:
        columns["participants.csv"] |= codebook.RECRUITER_COLUMNS
    for name in rows:
        # Excel misreads typed accents without this mark; elsewhere it would only trip up scripts.
        mark = [codecs.BOM_UTF8] if name == "survey.csv" else []
        yield name, chain(mark, table(columns[name], rows[name]))
    meanings = [(name, *pair) for name in columns for pair in columns[name].items()]
    yield "codebook.csv", table(("file", "column", "meaning"), meanings)


def _design(study: Study) -> dict[str, object]:
    """Completion codes stay out: whoever has them can claim to have taken part."""
    return {
        "title": study.title,
        "test": study.preset,
        "kind": study.kind,
        "frozen_at": study.opened_at and study.opened_at.isoformat(timespec="seconds"),
        "versions": dict(study.conditions.exclude(version="").values_list("name", "version"))
        | {model: version for model, version in trials.model_versions(study).items() if version},
        "design": study.plan.model_dump(mode="json", exclude={"codes"}),
    }


def _figures(summary: Summary) -> Iterator[File]:
    yield "figures/forest.svg", figures.overview(summary)
    for outcome in summary.outcomes:
        if behaviour := outcome.behaviour:
            stem = f"figures/{_stem(outcome.condition)}"
            yield f"{stem}-scores.svg", figures.scores(behaviour)
            yield f"{stem}-learning.svg", figures.learning(behaviour)
            yield f"{stem}-response-times.svg", figures.response_times(behaviour)


def _items(condition: Condition) -> QuerySet[Item]:
    return condition.items.filter(is_catch=False)


def _item_rows(study: Study) -> tidy.Rows:
    for arm in study.conditions.all():
        for item in in_batches(_items(arm).defer("prompt", "options")):
            folder = "" if item.is_retired else _folder(arm, item)
            yield arm.name, item.name, item.cluster, arm.machine, arm.version, folder


def _stimulus(folder: str, item: Item) -> Iterator[File]:
    """What judges saw, and under `sources` the ink that it was made from."""
    for part, html in zip(PARTS, (item.prompt, *item.options), strict=True):
        if part == "prompt" and (text := turing.text(item)):
            yield f"{folder}/{part}.txt", text
        elif still := embedded_image(f"{folder}/{part}", html):
            yield still
        elif html:
            yield f"{folder}/{part}.svg", html.rstrip()
    if turing.movie_ms(item.condition.study):
        for part, side in zip(PARTS[1:], turing.inks(item)[1:], strict=True):
            yield f"{folder}/{part}.gif", sheets.gif(side)
    for part, samples in zip(PARTS, turing.samples(item), strict=True):
        yield from _ink_files(f"{folder}/sources/{part}", samples)


def _collected(study: Study) -> Iterator[File]:
    samples = Sample.objects.filter(collection=study.collection_id or 0)
    drawings = in_batches(drawing_tasks.handed_in(study.collection_id))
    words = {k: {"word": text} for k, text in TextPrompt.by_label(study.collection_id).items()}
    lines = (_line(s, review=s.review, **words.get(s.label, {})) for s in drawings)
    yield "drawings.ndjson", (line.encode() for line in lines)
    shown = samples.filter(visitor=None).order_by("pk")
    for label in shown.order_by("label").values_list("label", flat=True).distinct():
        yield from _ink_files(f"prompts/{slugify(label)}", list(shown.filter(label=label)))


def _ink_files(stem: str, samples: list[Sample]) -> Iterator[File]:
    if lines := [_line(sample) for sample in samples if isinstance(sample.ink, Drawing)]:
        yield f"{stem}.ndjson", "".join(lines)
    for number, sample in enumerate(samples, 1):
        if not isinstance(sample.ink, Drawing):
            yield f"{stem}-{number}.png", sheets.plain_png(sample.ink)


def _line(sample: Sample, **more: str) -> str:
    assert isinstance(sample.ink, Drawing)
    fields = ("drawer", "pointer", "dataset", "model", "version", "seed")
    known = {name: value for name in fields if (value := getattr(sample, name)) not in ("", None)}
    return ndjson.write_line(sample.label, sample.ink, **known, **more)


def _folder(condition: Condition, item: Item) -> str:
    return f"stimuli/{_stem(condition)}/{slugify(item.name, allow_unicode=True)}"


def _stem(condition: Condition) -> str:
    """The id keeps apart names that differ only in their punctuation."""
    return f"{slugify(condition.name) or 'condition'}-{condition.pk}"


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
