"""The machine's reply to a visitor's character: how it read it, and nine more like it."""

from dataclasses import dataclass

import numpy as np
from django.db import transaction

from generation import registry
from generation.ink.framing import centred
from generation.ink.picture import Ink
from generation.jobs import jobs
from generation.models import Job, Sample
from generation.web import changes

COUNT = 9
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

    def ask(self) -> Job:
        character, model, take = self.character.pk, self.model, self.take
        key = f"reply.{character}.{model}.{take}"
        return make_reply.submit(key=key, character=character, model=model, take=take)


@jobs.job("draw.reply", jobs.LIVE)
def make_reply(job: Job, character: int, model: str, take: int) -> None:
    if not (sample := Sample.objects.filter(pk=character).first()):
        return
    reply, version = Reply(sample, model, take), registry.load(model, "exemplars").version
    made = _drawn(model, centred(sample.ink), np.random.default_rng(reply.seed))
    source = {"prompt": sample, "model": model, "version": version, "seed": reply.seed}
    rows = [Sample.of(ink, label=label, **source) for label, ink in made]
    with transaction.atomic():
        Sample.objects.select_for_update().values("pk").get(pk=character)  # against a second run
        if not reply.samples(EXEMPLAR):
            Sample.objects.bulk_create(rows)
    if sample.collection:
        changes.announce(sample.collection.topic)


def _drawn(model: str, target: Ink, rng: np.random.Generator) -> list[tuple[str, Ink]]:
    if "parse" not in registry.find(model).abilities:
        made = registry.load(model, "exemplars").exemplars(target, COUNT, rng)
        return [(EXEMPLAR, ink) for ink in made]
    parser = registry.load(model, "parse")
    parses = parser.parse(target, rng)
    made = parser.exemplars_from(parses, COUNT, rng)
    return [(PARSE, parses[0].drawing), *((EXEMPLAR, ink) for ink in made)]
