"""A side whose sizes were lost in capture is not given away by the other side's."""

import numpy as np
import pytest

from generation.ink.extent import Extent
from generation.ink.raster import rasterize
from judging.blinding import blinding
from tests.support.letters import LETTERS, handwritten

VARIED, EQUAL = (50, 60, 70, 80), (70, 70, 70, 70)


def side(spans, rng):
    return [handwritten(name, rng).fitted(span) for name, span in zip(LETTERS, spans, strict=False)]


def unevenness(inks):
    spans = np.array([Extent.of(ink).span for ink in inks])
    return spans.max() / spans.min()


@pytest.mark.parametrize("as_images", [False, True])
@pytest.mark.parametrize(("ours", "theirs"), [(VARIED, EQUAL), (EQUAL, VARIED)])
def test_neither_side_is_the_more_even(ours, theirs, as_images, rng):
    machine = [rasterize(ink) if as_images else ink for ink in side(theirs, rng)]
    people, machine = blinding.blind(side(ours, rng), machine)
    assert unevenness(people) == pytest.approx(unevenness(machine), abs=0.1)


def test_one_models_lost_sizes_leave_anothers_alone(rng):
    machines = [side(EQUAL, rng), side(VARIED, rng)]
    lost, kept = blinding.blind_each(side(VARIED, rng), machines)
    assert list(map(unevenness, (*lost, *kept))) == pytest.approx([1, 1, 1.6, 1.6], abs=0.05)
