"""Which of the people's drawings that a researcher uploaded go into each item."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from django.db.models import QuerySet

from generation.ink.errors import InputError
from generation.ink.labels import spelling
from generation.models import Sample
from judging.design import UPLOAD, Design
from judging.models import Study, TextPrompt


@dataclass(frozen=True)
class Side:
    """As many drawings of one target as a trial shows."""

    target: str
    turn: int  # among the target's sides, from 0
    ids: tuple[int, ...]
    drawers: tuple[str, ...]
    spare: tuple[int, ...] = ()  # a side that no item has, for setting people against people


def drawings(study: Study) -> QuerySet[Sample]:
    return Sample.objects.filter(collection=study.uploaded_people_id or 0, dataset=UPLOAD)


def prompt_images(study: Study) -> dict[str, list[int]]:
    """The ids of each target's images of ink, if it has any."""
    return _by_target(Sample.objects.filter(collection=study.uploaded_people_id or 0, dataset=""))


def prompt_photos(study: Study) -> dict[str, list[int]]:
    """The id of each target's photo, if it has one."""
    prompts = TextPrompt.objects.filter(collection=study.uploaded_people_id or 0)
    return _by_target(prompts.exclude(photo=None))


def photo(ids: Sequence[int]) -> bytes:
    """The JPEG that `prompt_photos` listed; empty if it listed none."""
    found = TextPrompt.objects.filter(pk__in=ids).values_list("photo", flat=True).first()
    return bytes(found or b"")


def _by_target(rows: QuerySet) -> dict[str, list[int]]:
    found = defaultdict(list)
    for target, pk in rows.order_by("pk").values_list("label", "pk"):
        found[target].append(pk)
    return dict(found)


def sides(study: Study) -> list[Side]:
    """Every side: each target's first, then each one's second, and so on.

    The order follows from the upload and the seed alone, so that a design makes the same study
    again. The items are the first of them.
    """
    if study.uploaded_people_id is None:
        raise InputError("Upload your people's drawings first.")
    plan, drawn = study.plan, defaultdict(list)
    for target, pk, drawer in drawings(study).order_by("pk").values_list("label", "pk", "drawer"):
        drawn[target].append((pk, drawer))
    targets = _chosen(study, sorted(drawn))
    random.Random(plan.seed).shuffle(targets)
    cut = {target: _cut(target, drawn[target], plan) for target in targets}
    every = [side for side in chain(*zip_longest(*cut.values())) if side]
    used = Counter(side.target for side in every[: plan.items])
    return [_with_spare(side, cut[side.target], used[side.target]) for side in every]


def _chosen(study: Study, targets: list[str]) -> list[str]:
    """Those that the design's `words` name, or else all."""
    texts = TextPrompt.by_label(study.uploaded_people_id)
    exact = {text: target for target, text in texts.items()} | {name: name for name in targets}
    known = {spelling(name): target for name, target in exact.items()} | exact
    found = {word: known.get(word) or known.get(spelling(word)) for word in study.plan.words}
    if unknown := [word for word, target in found.items() if not target]:
        raise InputError(f"Your people drew no “{unknown[0]}”, which is among the design's words.")
    return sorted(set(filter(None, found.values()))) or targets


def _cut(target: str, rows: Sequence[tuple[int, str]], plan: Design) -> list[Side]:
    """Sides by chance, keeping a drawer's drawings together."""
    rng = random.Random(f"{plan.seed}:{target}")
    by_drawer = sorted(rng.sample(rows, len(rows)), key=lambda row: row[1])
    groups = list(zip(*[iter(by_drawer)] * plan.cells, strict=False))
    rng.shuffle(groups)
    return [Side(target, turn, *zip(*group, strict=True)) for turn, group in enumerate(groups)]


def _with_spare(side: Side, alike: Sequence[Side], used: int) -> Side:
    partner = alike[-1 - side.turn]
    return replace(side, spare=partner.ids) if side.turn < used <= partner.turn else side
