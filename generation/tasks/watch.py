"""A person and the machine write the same character.

The machine sees only the image of that drawing, and learns the person's hand from their others.
"""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np

from generation import registry
from generation.ink import datasets, public_data, store, svg
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import as_image, centred
from generation.ink.omniglot import Record
from generation.ink.picture import Ink
from generation.jobs import jobs
from generation.models import Job, Sample, withheld
from generation.models.sample import digest
from generation.tasks.draw import CHARACTER, DEFAULT_MODEL, alike

CANDIDATES = 30  # records looked at, of which some are withheld or slow
OTHERS = 8  # of the person's drawings, that the machine imitates
LONGEST_MS = 10_000  # some of Omniglot's drawers paused for minutes
POOL_SHARE = 0.25  # of the turns, at most, go to the public pool
NOBODY = "There is no handwriting here yet. Draw a character, then come back to watch it."


@dataclass(frozen=True)
class Writer:
    drawing: Drawing
    who: str
    others: list[Ink]  # their drawings of other characters


@jobs.job("watch.write", jobs.LIVE)
def write_beside(job: Job, visitor: str, own: bool, seed: int) -> dict[str, Any]:
    rng = np.random.default_rng(seed)
    writer = (None if own else _stranger(rng)) or _oneself(UUID(visitor), rng)
    model = registry.imitating(DEFAULT_MODEL, [[ink] for ink in writer.others], writers=1)
    [machine] = model.exemplars(as_image(writer.drawing), 1, rng)
    figures = svg.figures([writer.drawing, machine], coloured=True)
    return {"who": writer.who, "person": figures[0], "machine": figures[1]}


def unwithheld(records: list[Record[Drawing]]) -> list[Record[Drawing]]:
    """Those of a data set's drawings that no open study uses."""
    digests = [digest(store.to_bytes(record.ink)) for record in records]
    hidden = withheld.among(digests)
    return [record for record, own in zip(records, digests, strict=True) if own not in hidden]


def alphabet_title(name: str) -> str:
    return name.replace("_", " ")


def _stranger(rng: np.random.Generator) -> Writer | None:
    pool = list(Sample.objects.public().exclude(pointer="").values_list("pk", flat=True))
    drawer = from_omniglot(rng)
    if pool and (not drawer or rng.random() < min(POOL_SHARE, len(pool) / 100)):
        return _writer(pool, "A visitor", rng)
    return drawer


def from_omniglot(rng: np.random.Generator) -> Writer | None:
    """A drawing that may be shown, if the site has the pen data."""
    records = datasets.background_strokes() if public_data.present(public_data.STROKES) else []
    for record in (records[n] for n in rng.permutation(len(records))[:CANDIDATES]):
        if record.ink.duration <= LONGEST_MS and unwithheld([record]):
            hand = (record.alphabet, record.drawer)
            own = [r for r in records if (r.alphabet, r.drawer) == hand and r is not record]
            who = f"A person ({alphabet_title(record.alphabet)})"
            return Writer(record.ink, who, [each.ink for each in own[:OTHERS]])
    return None


def _oneself(visitor: UUID, rng: np.random.Generator) -> Writer:
    drawn = Sample.objects.filter(visitor=visitor, label=CHARACTER).exclude(pointer="")
    if not (latest := list(drawn.order_by("-pk").values_list("pk", flat=True)[:10])):
        raise InputError(NOBODY)
    return _writer(latest, "You", rng)


def _writer(choices: list[int], who: str, rng: np.random.Generator) -> Writer:
    sample = Sample.objects.get(pk=int(rng.choice(choices)))
    drawing = centred(sample.ink)
    assert isinstance(drawing, Drawing)  # only the pad records a pointer
    return Writer(drawing, who, [centred(other.ink) for other in alike(sample)[:OTHERS]])
