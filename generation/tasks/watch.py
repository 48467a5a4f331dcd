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
from generation.ink.extent import Extent
from generation.ink.framing import as_image, centred
from generation.ink.look import Look
from generation.ink.omniglot import Record
from generation.ink.picture import Ink
from generation.jobs import jobs
from generation.models import Job, Sample, withheld
from generation.models.sample import digest
from generation.tasks.draw import CHARACTER, DEFAULT_MODEL, alike

CANDIDATES = 30  # records looked at, of which some are withheld or slow
OTHERS = 8  # of the person's drawings, that the machine imitates
LONGEST_MS = 10_000  # some of Omniglot's drawers paused for minutes
SHOWN_SPAN, MOST_ZOOM = 80.0, 3.0  # px of the frame that the larger of a pair takes
NOBODY = "There is no handwriting here yet. Draw a character, then come back to watch it."


@dataclass(frozen=True)
class Writer:
    ink: Ink  # a picture, if it was uploaded
    who: str
    others: list[Ink]  # their drawings of other characters


@jobs.job("watch.write", jobs.LIVE)
def write_beside(
    job: Job,
    visitor: str,
    own: bool,
    seed: int,
    turn: int = 0,
    start: int = 0,
    drawing: int | None = None,
) -> dict[str, Any]:
    """One pair: of this `drawing`, or else the page's `turn` among strangers or its own."""
    rng, viewer = np.random.default_rng(seed), UUID(visitor)
    chosen = drawing or (None if own else _stranger(turn, start, rng)) or _own(viewer, turn)
    writer = chosen if isinstance(chosen, Writer) else _writer(jobs.tie(job, chosen), viewer)
    model = registry.imitating(DEFAULT_MODEL, [[ink] for ink in writer.others], writers=1)
    [machine] = model.exemplars(as_image(writer.ink), 1, rng)
    figures = svg.figures(_enlarged([writer.ink, machine]), coloured=True)
    return {"who": writer.who, "person": figures[0], "machine": figures[1]}


def unwithheld(records: list[Record[Drawing]]) -> list[Record[Drawing]]:
    """Those of a data set's drawings that no open study uses."""
    digests = [digest(store.to_bytes(record.ink)) for record in records]
    hidden = withheld.among(digests)
    return [record for record, own in zip(records, digests, strict=True) if own not in hidden]


def alphabet_title(name: str) -> str:
    return name.replace("_", " ")


def _enlarged(pair: list[Ink]) -> list[Ink]:
    """Both by one factor, to fill their cells. Smoothed first, to hide pixels' steps."""
    drawings = [ink for ink in pair if isinstance(ink, Drawing)]
    if len(drawings) < len(pair):
        return pair  # an upload is fitted already
    spans = [Extent.of(drawing).span for drawing in drawings]
    zoom = min(SHOWN_SPAN / max(*spans, 1.0), MOST_ZOOM)
    if zoom <= 1:
        return pair
    look = Look(Look.shared_by(pair).fineness)
    smooth = [look.inked(drawing)[0] for drawing in drawings]
    return [each.fitted(zoom * span) for each, span in zip(smooth, spans, strict=True)]


def _stranger(turn: int, start: int, rng: np.random.Generator) -> Writer | int | None:
    """One of Omniglot's drawers, or the number of a drawing in the pool.

    The pool, in order from `start`, takes every other turn until the page has seen it all.
    """
    pool = list(Sample.objects.public().order_by("-pk").values_list("pk", flat=True))
    drawer = from_omniglot(rng)
    if not pool or (drawer and (turn % 2 or turn >= 2 * len(pool))):
        return drawer
    return pool[(start + (turn // 2 if drawer else turn)) % len(pool)]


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


def _own(viewer: UUID, turn: int) -> int:
    """Their latest drawing, and on later turns the ones before it."""
    drawn = Sample.objects.filter(visitor=viewer, label=CHARACTER).order_by("-pk")
    if not (count := drawn.count()):
        raise InputError(NOBODY)
    return drawn.values_list("pk", flat=True)[turn % count]


def _writer(sample: Sample, viewer: UUID) -> Writer:
    ink, is_own = centred(sample.ink), sample.visitor_id == viewer
    if not isinstance(ink, Drawing):
        return Writer(ink, "Your upload" if is_own else "A visitor's upload", [])
    others: list[Ink] = [centred(other.ink) for other in alike(sample)[:OTHERS]]
    return Writer(ink, "You" if is_own else "A visitor", others)
