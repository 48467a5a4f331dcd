"""The people's side of a study: its prompts, each with what people drew for it."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain, zip_longest

import numpy as np
from django.db import transaction
from django.db.models import Count

from generation import registry
from generation.ink import datasets, omniglot, stimuli_2015
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.geometry import ink_length
from generation.ink.picture import Ink
from generation.ink.public_data import EVALUATION_STROKES, present
from generation.models import Sample
from judging import presets
from judging.design import UPLOAD, Design
from judging.items import own_people, targets
from judging.models import Item, Study, TextPrompt
from judging.presets import TuringTest
from judging.runner import drawing_tasks
from judging.stats.level import MIN_CLUSTERS

INVENTOR = "bpl"  # makes up the characters that games ask people to copy
TYPICAL = "-typical"  # ends the name of an Omniglot target that is its most typical drawing
CANDIDATES = 3  # invented for each one kept
TARGET_INK_LENGTH = 190  # px of line in the frame, about that of a capital F or Z


@dataclass(frozen=True, eq=False)
class Prompt:
    """One item's prompt and people. Listing prompts is quick: ink is read when first wanted."""

    name: str
    cluster: str
    subject: str  # prompts that show the same thing have the same subject
    read_shown: Callable[[], Sequence[Ink]]
    read_people: Callable[[], Sequence[Sample]]
    people_count: int
    number: int = 0  # among the 2015 stimuli
    text: str = ""  # shown in place of ink
    read_photo: Callable[[], bytes] = bytes  # a JPEG, likewise
    turn: int | None = None  # which of its subject's sides it is, where those share one target

    @property
    def target(self) -> str:
        """What a researcher's model files its outputs under."""
        return self.name if self.turn is None else self.subject

    @cached_property
    def shown(self) -> tuple[Ink, ...]:
        """What judges see above the sides, and all that the machine is given of this item."""
        return tuple(self.read_shown())

    @cached_property
    def people(self) -> list[Sample]:
        """At least a side's worth, and two sides' where the source has that many."""
        return list(self.read_people())


def of_study(study: Study) -> list[Prompt]:
    """The study's prompts, spread evenly over the clusters, always in the same order."""
    test, plan = presets.find_test(study.preset), study.plan
    match plan.people:
        case "collection":
            return _keeping_earlier(
                study, _interleave_clusters(list(_collected(test, plan)), plan.seed)
            )
        case "upload":
            return _uploaded(study, test, slice(plan.items))
        case "2015" if plan.people in test.activity.people_sources:
            found = _people_of_2015(test)
        case "2015" | "2015-images":
            found = _images_of_2015(test)
        case "omniglot" | "omniglot-background":
            found = _omniglot(test, plan, omniglot_records(test, plan))
    return _interleave_clusters(list(found), plan.seed)[: plan.items]


def left_over(study: Study, count: int) -> list[Prompt]:
    """Up to `count` more of the researcher's own people's sides, which are in no item."""
    test, plan = presets.find_test(study.preset), study.plan
    if plan.people == UPLOAD:
        return _uploaded(study, test, slice(plan.items, plan.items + count))
    if plan.people != "collection":
        return []
    used = {prompt.name for prompt in of_study(study)}
    return [prompt for prompt in _collected(test, plan) if prompt.name not in used][:count]


def store_subjects(study: Study) -> None:
    """Put in a study's collection what its drawers will be shown."""
    if presets.find_test(study.preset).asks_for_words:
        named = targets.names(study.plan.words).items()
        asked = [TextPrompt(collection=study.collection, label=n, text=text) for text, n in named]
        TextPrompt.objects.bulk_create(asked, ignore_conflicts=True)
        return
    every = study.plan.but(items=5_000).model_dump()
    each = {p.subject: p for p in of_study(Study(preset=study.preset, design=every))}
    shown = [(p.subject, ink) for p in list(each.values())[: study.plan.items] for ink in p.shown]
    _store(study, [Sample.of(ink, label=subject) for subject, ink in shown])


def invent_subjects(study: Study) -> None:
    """Put in a game's collection some characters that nobody has seen before."""
    model, seed = registry.load(INVENTOR, "invent"), study.plan.seed
    assert study.rules.game
    count = study.plan.prompts * study.rules.game.subjects_per_prompt
    rng = np.random.default_rng(seed)
    source = {"model": INVENTOR, "version": model.version, "seed": seed}
    # One at a time, so that they share no parts. Keep those of moderate length.
    invented = (model.invent([], 1, rng)[0] for _ in range(CANDIDATES * count))
    tried = [ink.fitted() for ink in invented if isinstance(ink, Drawing)]
    tried.sort(key=lambda drawing: abs(ink_length(drawing.paths) - TARGET_INK_LENGTH))
    made = tried[:count]
    _store(study, [Sample.of(ink, label=f"letter{n}", **source) for n, ink in enumerate(made, 1)])


@transaction.atomic
def _store(study: Study, shown: list[Sample]) -> None:
    Study.objects.select_for_update().get(pk=study.pk)
    if not Sample.objects.filter(collection=study.collection_id, visitor=None).exists():
        for sample in shown:
            sample.collection_id = study.collection_id
        Sample.objects.bulk_create(shown)


def _interleave_clusters(found: list[Prompt], seed: int) -> list[Prompt]:
    clusters = defaultdict(list)
    for prompt in random.Random(seed).sample(found, len(found)):
        clusters[prompt.cluster].append(prompt)
    return [prompt for prompt in chain(*zip_longest(*clusters.values())) if prompt]


def _people_of_2015(test: TuringTest) -> Iterator[Prompt]:
    """Timed strokes. A grid takes its target's panel; a movie takes one drawer after another."""
    is_movie = test.layout.plays_movies
    for target in stimuli_2015.targets():
        name, drawers = f"target{target.number}", len(target.copies)
        for turn in range(drawers if is_movie else 1):
            drawer = f"drawer{target.drawers[turn]}"
            yield Prompt(
                name=f"{name}-{drawer}" if is_movie else name,
                cluster=drawer if is_movie else f"panel{target.panel + 1}",
                subject=name,
                read_shown=partial(list, [target.image]),
                read_people=partial(_copies, target, turn, 1 if is_movie else drawers),
                people_count=1 if is_movie else drawers,
            )


def _copies(target: stimuli_2015.Target, first: int, count: int) -> list[Sample]:
    pairs = list(zip(target.copies, target.drawers, strict=True))[first : first + count]
    label = f"target{target.number}"
    return [Sample.of(ink, dataset="2015", drawer=str(who), label=label) for ink, who in pairs]


def _images_of_2015(test: TuringTest) -> Iterator[Prompt]:
    for number in range(1, stimuli_2015.COUNTS[test.stimuli] + 1):
        if labels := test.label_stimulus(number):
            shown = partial(stimuli_2015.prompt, test.stimuli, number)
            people = partial(_grid, test, number, labels.name)
            yield Prompt(*labels, shown, people, test.cells, number)


def _grid(test: TuringTest, number: int, label: str) -> list[Sample]:
    cells = stimuli_2015.side(test.stimuli, stimuli_2015.PEOPLE, number)
    return [Sample.of(cell, dataset="2015", label=label) for cell in cells]


Records = Sequence[omniglot.Record]


def omniglot_records(test: TuringTest, plan: Design) -> Records:
    """Pen data if it is here or has been added by hand. Otherwise images, which download."""
    if plan.people == "omniglot-background":
        return datasets.background_strokes()
    if test.layout.plays_movies or present(EVALUATION_STROKES):
        return datasets.evaluation_strokes()
    return datasets.evaluation_images()


def _omniglot(test: TuringTest, plan: Design, records: Records) -> Iterator[Prompt]:
    if plan.people not in test.activity.people_sources:
        raise InputError(
            "Omniglot's drawers copied letters and invented none. For this test take the 2015 "
            "people's images, or run a collection."
        )
    for drawn in omniglot.by_character(records).values():
        if len(drawn) > plan.cells:
            name = omniglot_name(drawn[0], plan)
            ordered = cache(partial(_prompt_first, drawn, plan))
            shown, people = partial(_image_of, ordered), partial(_records, ordered, name)
            yield Prompt(name, drawn[0].alphabet, name, shown, people, len(drawn) - 1)


def omniglot_name(record: omniglot.Record, plan: Design) -> str:
    """The prompt follows from the name alone, so outputs made for one study suit any other."""
    ending = TYPICAL if plan.omniglot_prompt == "typical" else ""
    return f"{record.alphabet}-{record.character}{ending}"


def _prompt_first(drawn: Records, plan: Design) -> Records:
    """A character's prompt, and then two sides' worth of its other drawings."""
    from generation.ink.typical import most_typical  # slow to import

    name, others = omniglot_name(drawn[0], plan), sorted(drawn, key=lambda record: record.drawer)
    if plan.omniglot_prompt == "typical":
        prompt = others.pop(most_typical([record.ink for record in others]))
    else:
        prompt = others.pop(zlib.crc32(name.encode()) % len(others))
    random.Random(f"{plan.seed}:{name}").shuffle(others)
    return [prompt, *others[: 2 * plan.cells]]


def _image_of(ordered: Callable[[], Records]) -> list[Ink]:
    from generation.ink.framing import as_character  # slow to import

    return [as_character(ordered()[0].ink)]


def _records(ordered: Callable[[], Records], label: str) -> list[Sample]:
    _, *others = ordered()
    return [Sample.of(r.ink, dataset="omniglot", drawer=drawer_of(r), label=label) for r in others]


def drawer_of(record: omniglot.Record) -> str:
    return f"{record.alphabet}-{record.drawer}"


def _collected(test: TuringTest, plan: Design) -> Iterator[Prompt]:
    """Each subject's drawings, a side at a time, keeping a drawer's together.

    A side is named for its first and last drawing, so its name changes if its drawings do.
    """
    shown = drawing_tasks.subjects(plan.people_collection)
    drawings = drawing_tasks.drawings_in(plan.people_collection).order_by("drawer", "pk")
    drawn, texts = defaultdict(list), TextPrompt.by_label(plan.people_collection)
    for subject, pk, drawer in drawings.values_list("label", "pk", "drawer"):
        drawn[subject].append((pk, drawer))
    for subject, rows in drawn.items():
        inks = partial(_inks, shown.get(subject, []))
        for side in zip(*[iter(rows)] * plan.cells, strict=False):
            ids, drawers = zip(*side, strict=True)
            cluster = subject if test.clusters_by_subject else _panel(drawers)
            name = "-".join(map(str, dict.fromkeys([subject, ids[0], ids[-1]])))
            people, text = partial(_stored, sorted(ids)), texts.get(subject, "")
            yield Prompt(name, cluster, subject, inks, people, plan.cells, text=text)


def _uploaded(study: Study, test: TuringTest, part: slice) -> list[Prompt]:
    kind, sides = test.prompt_in(study.plan), own_people.sides(study)[part]
    texts = TextPrompt.by_label(study.uploaded_people_id) if kind == "text" else {}
    images = own_people.prompt_images(study) if kind in ("image", "images") else {}
    photos = own_people.prompt_photos(study) if kind == "photo" else {}
    for side in sides:
        count = len((photos or images).get(side.target, ()))
        if fault := targets.prompt_fault(kind, count, side.target in texts):
            raise InputError(f"{side.target}: {fault} Upload your people's drawings again.")
    return [
        Prompt(
            name=_side_name(side),
            cluster=cluster,
            subject=side.target,
            read_shown=partial(_stored_inks, images.get(side.target, ())),
            read_people=partial(_stored, side.ids + side.spare),
            people_count=len(side.ids + side.spare),
            text=texts.get(side.target, ""),
            read_photo=partial(own_people.photo, photos.get(side.target, ())),
            turn=side.turn,
        )
        for side, cluster in zip(sides, _clusters(sides), strict=True)
    ]


def _side_name(side: own_people.Side) -> str:
    return f"{side.target}-{side.turn + 1}"


def _clusters(sides: Sequence[own_people.Side]) -> list[str]:
    """By drawer or by target: whichever makes fewer groups, so long as they are enough."""
    by_target = [_side_name(s) if s.target == presets.NO_PROMPT else s.target for s in sides]
    if not all(all(side.drawers) for side in sides):
        return by_target
    by_drawer = [_panel(side.drawers) for side in sides]
    return min(by_drawer, by_target, key=lambda c: (len(set(c)) < MIN_CLUSTERS, len(set(c))))


def subject_of_side(name: str, subjects: Container[str]) -> str:
    """Which of `subjects` a side that `_collected` named was drawn for; empty if none."""
    while name and name not in subjects:
        name = name.rpartition("-")[0]
    return name


def leftovers(study: Study) -> str:
    """What to do about collected drawings that are too few to fill a side; empty if none are."""
    drawings, cells = drawing_tasks.drawings_in(study.plan.people_collection), study.plan.cells
    counts = drawings.values_list("label").annotate(Count("pk"))
    if not (spare := sum(count % cells for _, count in counts)):
        return ""
    return (
        f"A side takes {cells} drawings of one prompt, which leaves {spare} of the collection's "
        "unused. Open it again for more drawers, or lower the drawings on each side or the trials."
    )


def _keeping_earlier(study: Study, found: list[Prompt]) -> list[Prompt]:
    """As many sides as the design asks for, favouring those with outputs or stimuli already."""
    if len(found) <= study.plan.items:
        return found
    uploads = Sample.objects.filter(collection__in=study.conditions.values("outputs"))
    made = Item.objects.filter(condition__study=study, is_catch=False)
    earlier = {*uploads.values_list("label", flat=True)} or {*made.values_list("name", flat=True)}
    subjects, names = {p.subject for p in found}, {p.name for p in found}
    vacant = Counter(subject_of_side(name, subjects) for name in earlier - names)
    for prompt in found:
        if prompt.name not in earlier and vacant[prompt.subject]:
            vacant[prompt.subject] -= 1
            earlier.add(prompt.name)
    kept = set(sorted(found, key=lambda prompt: prompt.name not in earlier)[: study.plan.items])
    return [prompt for prompt in found if prompt in kept]


def _panel(drawers: Sequence[str]) -> str:
    first, *others = sorted(set(drawers))
    return f"panel-{zlib.crc32(' '.join([first, *others]).encode()):08x}" if others else first


def _inks(samples: list[Sample]) -> list[Ink]:
    return [sample.ink for sample in samples]


def _stored(ids: Sequence[int]) -> list[Sample]:
    found = Sample.objects.in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def _stored_inks(ids: Sequence[int]) -> list[Ink]:
    return _inks(_stored(ids))
