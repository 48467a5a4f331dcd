"""The parts of a download that are an accuracy test's own. Options are numbered from 1."""

import html
import re
from collections.abc import Iterator

from django.utils.html import strip_tags
from django.utils.text import slugify

from judging.downloads import ITEM_BATCH, File, embedded_image, in_batches
from judging.models import Item, Study, Trial
from judging.results.records import Records
from judging.results.tidy import Rows
from judging.runner import trials


def tables(study: Study, records: Records) -> dict[str, Rows]:
    """The rows of each table in `codebook.ACCURACY_COLUMNS`."""
    return {
        "answers.csv": _answers(study, records),
        "items.csv": _items(study),
        "models.csv": _models(study),
    }


def stimuli(study: Study) -> Iterator[File]:
    """Each item's picture, and its options where they are pictures too."""
    for item in _scored(study):
        parts = {f"option-{n}": option for n, option in enumerate(item.options, 1)}
        for part, shown in {"prompt": item.prompt, **parts}.items():
            if still := embedded_image(f"{_folder(item)}/{part}", shown):
                yield still
            elif drawn := re.search(r"<svg.*?</svg>(?=<figcaption)", shown, re.DOTALL):
                yield f"{_folder(item)}/{part}.svg", drawn[0]


def _answers(study: Study, records: Records) -> Rows:
    """Only what `records` holds, though more may have come in since."""
    given = Trial.objects.by_people().filter(participant__study=study)
    orders = {(who, n): o for who, n, o in given.values_list("participant", "position", "order")}
    answers = records.answers
    assert answers.cluster is not None
    for n, row in enumerate(records.rows):
        judge, position, place = (
            int(row["participant_id"]),
            int(row["position"]),
            int(row["choice"]),
        )
        if order := orders.get((judge, position)):
            yield (
                records.judge_names[judge],
                records.item_names[answers.item[n]],
                int(row["correct"]),
                answers.cluster_names[answers.cluster[n]],
                position + 1,
                order[place] + 1,
                place + 1,
                int(row["ms"]),
                int(records.is_catch[n]),
                int(judge in records.exclusions),
            )


def _items(study: Study) -> Rows:
    for item in _scored(study):
        question = " ".join(map(_text, re.findall(r"<p>.*?</p>", item.prompt)))
        fed = re.search(r"<q>(.*?)</q>", item.explanation)
        options = "|".join(filter(None, map(_text, item.options)))
        worded = question, _text(fed[1]) if fed else "", options
        yield item.name, item.cluster, item.truth + 1, *worded, _folder(item)


def _models(study: Study) -> Rows:
    for model, version in trials.model_versions(study).items():
        given = Trial.objects.filter(participant__study=study, participant__model=model)
        rows = given.order_by("item").values_list("item__name", "choice", "correct")
        yield from (
            (model, version, item, (n or 0) + 1, int(bool(right))) for item, n, right in rows
        )


def _scored(study: Study) -> Iterator[Item]:
    return in_batches(Item.objects.filter(condition__study=study, is_catch=False), ITEM_BATCH)


def _folder(item: Item) -> str:
    return f"stimuli/{slugify(item.name)}"


def _text(markup: str) -> str:
    return html.unescape(strip_tags(markup))
