"""The machine's reply to a visitor's character: how it read it, and nine more like it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from generation import registry
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import centred
from generation.ink.picture import Ink
from generation.jobs import jobs, warming
from generation.models import Job, Sample
from generation.web import changes

COUNT = 9
EARLIER = 2  # drawings that show the visitor's hand; each adds about 4 ms to the reply
DEFAULT_MODEL = "bpl"
# What a sample's label says of its part here.
CHARACTER, PARSE, EXEMPLAR = "character", "parse", "exemplar"


@dataclass(frozen=True)
class Reply:
    """One model's answer to a character. Each `take` is a different nine."""

    character: Sample
    model: str = DEFAULT_MODEL
    take: int = 0

    @property
    def seed(self) -> int:
        return self.character.key.int % 2**32 + self.take

    def samples(self, label: str) -> list[Sample]:
        """The parse or the exemplars; none until they have been made."""
        made = self.character.replies.filter(model=self.model, seed=self.seed, label=label)
        return list(made.order_by("pk"))

    @property
    def parsing_key(self) -> str:
        return f"parse.{self.character.pk}.{self.model}.{self.take}"

    def parsing(self) -> Job | None:
        """The job that will add the parse, if the exemplars came ahead of it."""
        return jobs.unfinished(self.parsing_key)

    def ask(self) -> Job | None:
        """The job that makes it, unless it has been made."""
        if self.samples(EXEMPLAR):
            return None
        character, model, take = self.character.pk, self.model, self.take
        key = f"reply.{character}.{model}.{take}"
        return make_reply.submit(key=key, character=character, model=model, take=take)


@jobs.job("draw.reply", jobs.LIVE)
def make_reply(job: Job, character: int, model: str, take: int) -> None:
    if not (sample := Sample.objects.filter(pk=character).first()):
        return
    reply, target = Reply(sample, model, take), centred(sample.ink)
    writer = registry.imitating(model, handwriting(sample), writers=1)
    nine = writer.exemplars(target, COUNT, np.random.default_rng(reply.seed))
    if warming.compiling.is_set():
        add_parse.submit(key=reply.parsing_key, character=character, model=model, take=take)
        _keep(reply, {EXEMPLAR: nine})
    else:
        _keep(reply, {PARSE: _parse(model, target), EXEMPLAR: nine})


@jobs.job("draw.parse", jobs.BULK)
def add_parse(job: Job, character: int, model: str, take: int) -> None:
    """On a first start the nine come at once, and the parse when its kernels have compiled."""
    if sample := Sample.objects.filter(pk=character).first():
        _keep(Reply(sample, model, take), {PARSE: _parse(model, centred(sample.ink))})


def _keep(reply: Reply, made: dict[str, Sequence[Ink]]) -> None:
    """Store the drawings under each label, unless an earlier run has."""
    sample, version = reply.character, registry.load(reply.model, "exemplars").version
    source = {"prompt": sample, "model": reply.model, "version": version, "seed": reply.seed}
    rows = {label: [Sample.of(ink, label=label, **source) for ink in made[label]] for label in made}
    with transaction.atomic():
        if not Sample.objects.select_for_update().filter(pk=sample.pk).values("pk").first():
            return  # it has been taken down meanwhile
        for label in rows:
            if not reply.samples(label):
                Sample.objects.bulk_create(rows[label])
    if sample.collection:
        changes.announce(sample.collection.topic)


def handwriting(character: Sample) -> list[list[Ink]]:
    """A drawing from the pad, and the visitor's last few before it with the same pointer."""
    if not character.pointer:
        return []
    earlier = alike(character).filter(pk__lt=character.pk)[:EARLIER]
    return [[centred(sample.ink)] for sample in (character, *earlier)]


def alike(character: Sample) -> QuerySet[Sample]:
    """Its visitor's other characters with the same pointer, latest first."""
    same = {"visitor": character.visitor_id, "pointer": character.pointer, "label": CHARACTER}
    return Sample.objects.filter(**same).exclude(digest=character.digest).order_by("-pk")


def _parse(model: str, target: Ink) -> list[Drawing]:
    """The one parse that is shown. The hand can copy an image that is too intricate for one."""
    from generation.bpl.parse.parser import QUICK  # brings numba

    if "parse" in registry.find(model).abilities:
        with suppress(InputError):
            [best] = registry.load(model, "parse").parse(target, np.random.default_rng(0), QUICK)
            return [best.drawing]
    return []
