"""What a model may see of the people that it stands beside: their drawings of other prompts.

It never sees a drawing of its own item, nor anyone's drawing of the same prompt.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from statistics import mean

import numpy as np
from django.db.models import Count, Q, QuerySet

from generation import registry
from generation.abilities import Generator
from generation.ink import stimuli_2015, store
from generation.ink.drawing import Drawing
from generation.ink.picture import Ink
from generation.models import Sample
from generation.models.sample import digest
from generation.tasks.draw import CHARACTER
from judging import kinds, presets
from judging.design import UPLOAD
from judging.items import own_people, prompts
from judging.items.prompts import Prompt
from judging.models import Study
from judging.presets import TuringTest
from judging.runner import drawing_tasks

Group = Sequence[Ink]  # drawings for one prompt

MOST_GROUPS, MOST_DRAWINGS = 12, 54  # more would slow the making of stimuli, and add little
MOST_REMEMBERED = 16
FLUENT_POINTERS, STAND_INS = {"touch", "pen"}, 8
# Of x, y and time. Lines that run exactly along the axes would be taken for a mouse's.
TILT = np.array([[1, 0.1, 0], [-0.1, 1, 0], [0, 0, 1]])

# Neighbouring items often have the same people. The keys are digests, so no drawing is kept.
_remembered: dict[tuple[object, ...], Generator] = {}


def model_for(name: str, study: Study, prompt: Prompt) -> Generator:
    """The model, writing like the prompt's people and as that many, if it can imitate."""
    test, people = presets.find_test(study.preset), prompt.people[: study.plan.cells]
    if not registry.can_imitate(name):
        return registry.imitating(name, [])
    most = min(MOST_GROUPS, MOST_DRAWINGS // len(people))
    like = list(islice(filter(None, _others(study, test, prompt, people)), most))
    if not test.activity.repeats_one_thing:
        like = [[ink] for group in like for ink in group]
    if not like and {sample.pointer for sample in people} <= FLUENT_POINTERS:
        like = _stand_ins()
    writers = _writers(test, people)
    digests = (tuple(digest(store.to_bytes(ink)) for ink in group) for group in like)
    key = (registry.load(name), writers, *digests)
    if not (model := _remembered.get(key)):
        if len(_remembered) >= MOST_REMEMBERED:
            _remembered.clear()
        model = _remembered[key] = registry.imitating(name, like, writers)
    return model


def ready(study: Study, found: list[Prompt]) -> list[Prompt]:
    """While people are drawing, the sides of those who have finished, and so can be imitated."""
    if study.phase != Study.Phase.DRAWING:
        return found
    counts = drawing_tasks.drawings_in(study.collection_id).values_list("drawer")
    each = study.plan.prompts * study.plan.copies
    finished = {drawer for drawer, count in counts.annotate(Count("pk")) if count >= each}
    return [prompt for prompt in found if prompt.cluster in finished]


@cache
def _stand_ins() -> list[Group]:
    """Doodles as a finger would draw them, for people of whom only that much is known."""
    from generation.bpl import model  # brings numba
    from generation.bpl.hand.fluency import FLUENCY, SAMPLING, fluent

    doodles = model.load("bpl").invent([], STAND_INS, np.random.default_rng(0))
    tilted = (Drawing(tuple(stroke @ TILT for stroke in doodle.strokes)) for doodle in doodles)
    return [[fluent(doodle, mean(FLUENCY), mean(SAMPLING))] for doodle in tilted]


def _writers(test: TuringTest, people: Sequence[Sample]) -> int:
    """The 2015 images do not say who drew each; a grid has one inventor, or nine copiers."""
    unnamed = 1 if test.activity.drawer_fills_side else len(people)
    return len({sample.drawer for sample in people} - {""}) or unnamed


def _others(
    study: Study, test: TuringTest, prompt: Prompt, people: Sequence[Sample]
) -> Iterable[Group]:
    drawers = {sample.drawer for sample in people}
    match people[0].dataset:
        case "omniglot":
            return _in_omniglot(study, test, prompt, drawers)
        case "2015":
            return _in_images(test, prompt) if prompt.number else _in_2015(prompt, drawers)
    return _collected(study, prompt, people)


def _in_omniglot(
    study: Study, test: TuringTest, prompt: Prompt, drawers: set[str]
) -> Iterator[Group]:
    characters = defaultdict(list)
    for record in prompts.omniglot_records(test, study.plan):
        if record.alphabet == prompt.cluster and prompts.drawer_of(record) in drawers:
            characters[prompts.omniglot_name(record, study.plan)].append(record)
    del characters[prompt.subject]
    return ([record.ink for record in drawn] for drawn in characters.values())


def _in_2015(prompt: Prompt, drawers: set[str]) -> Iterator[Group]:
    for target in stimuli_2015.targets():
        if f"target{target.number}" != prompt.subject:
            pairs = zip(target.copies, target.drawers, strict=True)
            yield [ink for ink, drawer in pairs if str(drawer) in drawers]


def _in_images(test: TuringTest, prompt: Prompt) -> Iterator[Group]:
    """Other items of the same 2015 test, and first those of the same panel."""
    numbers = range(1, stimuli_2015.COUNTS[test.stimuli] + 1)
    others = [
        (labels.cluster != prompt.cluster, number)
        for number in numbers
        if (labels := test.label_stimulus(number))
        and number != prompt.number
        and (labels.subject != prompt.subject or not prompt.shown)
    ]
    for _, number in sorted(others):
        yield stimuli_2015.side(test.stimuli, stimuli_2015.PEOPLE, number)


def _collected(study: Study, prompt: Prompt, people: Sequence[Sample]) -> list[Group]:
    """From the same collection or upload. A game with no other prompt looks to the whole site."""
    drawn = drawing_tasks.drawings_in(study.plan.people_collection)
    if study.plan.people == UPLOAD:
        drawn = own_people.drawings(study)
    others = drawn.filter(drawer__in={sample.drawer for sample in people}).order_by("label", "pk")
    if prompt.shown:
        others = others.exclude(label=prompt.subject)
    if study.rules.game and not others.exists():
        others = _elsewhere(study, people)
    groups = defaultdict(list)
    for sample in others.exclude(digest__in=[s.digest for s in people])[:MOST_DRAWINGS]:
        thing = sample.pk if sample.label == CHARACTER else (sample.collection_id, sample.label)
        groups[thing].append(sample.ink)
    return list(groups.values())


def _elsewhere(study: Study, people: Sequence[Sample]) -> QuerySet[Sample]:
    """What they drew on the drawing pages or in other games, but never for a researcher."""
    in_a_game = Q(collection__studies__kind__in=kinds.where(lambda rules: bool(rules.game)))
    own = Sample.objects.filter(
        in_a_game | Q(label=CHARACTER),
        visitor__in={sample.visitor_id for sample in people},
        pointer__in={sample.pointer for sample in people} - {""},
        hidden=False,
    )
    return own.exclude(collection=study.collection_id).order_by("-pk")
