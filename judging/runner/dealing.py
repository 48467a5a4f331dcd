"""Which items a judge gets, and in what order."""

import random
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from judging.design import Design
from judging.models.item import borrowed_from
from judging.runner import seats


class Card(NamedTuple):
    """What dealing needs of an item."""

    pk: int
    name: str
    cluster: str
    option_count: int
    is_catch: bool
    is_control: bool
    is_retired: bool


Share = Callable[[Sequence[Card], int, int, int], Iterator[Card]]


def overlapping(share_of: Share) -> Share:
    """Each seat has half its cards in common with the one before, so two players can compare."""

    def share(pool: Sequence[Card], seat: int, size: int, seed: int) -> Iterator[Card]:
        half = -(-size // 2)
        common = islice(share_of(pool, seat, half, seed), half)
        return iter(dict.fromkeys(chain(common, share_of(pool, seat + 1, half, seed))))

    return share


def by_cluster(pool: Sequence[Card], seat: int, size: int, seed: int) -> Iterator[Card]:
    """As `seats.share`, but with a card from each cluster in turn."""
    clusters = defaultdict(list)
    for card in pool:
        clusters[card.cluster].append(card)
    shares = [
        seats.share(
            clusters[name], seat, -(-size // len(clusters)), seed + zlib.crc32(name.encode())
        )
        for name in seats.share(sorted(clusters), seat, size, seed)
    ]
    return filter(None, chain.from_iterable(zip_longest(*shares)))


def choose(
    pool: Sequence[Card],
    dealt: Set[int],
    barred: Set[int],
    wanted: int,
    seat: int,
    plan: Design,
    share_of: Share,
) -> list[Card]:
    """Up to `wanted` more: the catch and control trials still due, and the seat's share."""
    usable = [card for card in pool if not card.is_retired]
    gone = dealt | barred
    catches = [c for c in usable if c.is_catch and not c.is_control and c.pk not in gone]
    due = plan.control_trials - sum(card.is_control and card.pk in dealt for card in pool)
    share = share_of([c for c in usable if not c.is_catch], seat, plan.trials, plan.seed)
    room = max(wanted - len(catches) - due, 0)
    chosen = list(islice((card for card in share if card.pk not in gone), room))
    seen = {card.name for card in chosen} | {card.name for card in pool if card.pk in dealt}
    controls = seats.share([c for c in usable if c.is_control], seat, due, plan.seed)
    unseen_first = sorted(controls, key=lambda card: borrowed_from(card.name) in seen)
    return chosen + catches + [card for card in unseen_first if card.pk not in gone][:due]


def shuffled(cards: Sequence[Card], rng: random.Random) -> list[Card]:
    """A control follows the item whose people it borrows, so that it cannot give that one away."""
    order = rng.sample(cards, len(cards))
    for control in [card for card in order if card.is_control]:
        place = {card.name: number for number, card in enumerate(order)}
        own, other = place[control.name], place.get(borrowed_from(control.name), -1)
        if own < other:
            order[own], order[other] = order[other], order[own]
    return order
