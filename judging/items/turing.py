"""Makes the items of the Turing tests: people beside a machine, blinded and rendered.

The rendering modules are imported where they are used, so that a web process starts quickly.
"""

import base64
import html
import random
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from django.db import transaction
from django.utils.html import format_html

from generation import registry
from generation.ink import stimuli_2015 as originals
from generation.ink.errors import InputError, naming
from generation.ink.picture import Ink
from generation.models import Sample
from judging import presets
from judging.design import ORIGINAL, PEOPLE, UPLOAD
from judging.items import imitation, uploaded
from judging.items.prompts import Prompt, of_study
from judging.models import Cell, Condition, Item, Study

PERSON, MACHINE = 0, 1  # the options of every item, before a trial shuffles them
CATCH_OPTIONS = [
    "<p class='catch'>Attention check:<br>do not pick this one.</p>",
    "<p class='catch'>Attention check:<br>please pick this one.</p>  ",
]
TEXT_PROMPT = "<p class='text' dir='auto'>{}</p>"
PHOTO_PROMPT = "<img class='photo' alt='The photo' src='data:image/jpeg;base64,{}'>"

Side = Callable[[], list[Sample]]


def makers(condition: Condition) -> dict[str, Callable[[], Item]]:
    """A function for each of the condition's items, which makes and saves it."""
    pairs = _machine_sides(condition, imitation.ready(condition.study, of_study(condition.study)))
    return {prompt.name: partial(_make, condition, prompt, side) for prompt, side in pairs}


def make_catches(condition: Condition) -> None:
    """Items that simply say which side to pick, as recruiting sites require of a check."""
    catches = [
        Item(condition=condition, name=f"catch{n}", is_catch=True, truth=1, options=CATCH_OPTIONS)
        for n in range(1, condition.study.plan.catch_trials + 1)
    ]
    Item.objects.bulk_create(catches, ignore_conflicts=True)


def samples(item: Item) -> tuple[list[Sample], list[Sample], list[Sample]]:
    """The item's prompt, people and machine, as they were stored."""
    found = defaultdict(list)
    for cell in item.cells.select_related("sample"):
        found[cell.option].append(cell.sample)
    return found[None], found[PERSON], found[MACHINE]


def text(item: Item) -> str:
    """The item's prompt, if that is a text."""
    before, after = TEXT_PROMPT.split("{}")
    is_text = item.prompt.startswith(before)
    return html.unescape(item.prompt.removeprefix(before).removesuffix(after)) if is_text else ""


def inks(item: Item) -> tuple[list[Ink], list[Ink], list[Ink]]:
    """The item's prompt, people and machine, as judges see them."""
    shown, people, machine = samples(item)
    return [sample.ink for sample in shown], *_blinded(item.condition, people, machine)


def _machine_sides(condition: Condition, prompts: list[Prompt]) -> Iterator[tuple[Prompt, Side]]:
    """Each prompt, with a function that returns the machine's side."""
    if condition.machine == PEOPLE:
        return _other_people(condition, prompts)
    if condition.machine == UPLOAD:
        return uploaded.sides(condition, prompts)
    side = _original if condition.machine.startswith(ORIGINAL) else _generated
    return ((prompt, partial(side, condition, prompt)) for prompt in prompts)


def _generated(condition: Condition, prompt: Prompt) -> list[Sample]:
    """The model is given the prompt as images alone, as people were, even where it has strokes."""
    from generation.ink.framing import as_image

    shown = [as_image(ink) for ink in prompt.shown]
    test, plan = presets.find_test(condition.study.preset), condition.study.plan
    seed = zlib.crc32(f"{plan.seed}:{prompt.name}".encode())
    model = imitation.model_for(condition.machine, condition.study, prompt)
    made = test.activity.draw(model, shown, plan.cells, np.random.default_rng(seed))
    version = model.version
    if condition.version != version:
        condition.version, imitated = version, registry.can_imitate(condition.machine)
        Condition.objects.filter(pk=condition.pk).update(version=version, imitated=imitated)
    source = {"model": condition.machine, "version": version, "seed": seed}
    return [Sample.of(ink, label=prompt.name, **source) for ink in made]


def _original(condition: Condition, prompt: Prompt) -> list[Sample]:
    test, source = presets.find_test(condition.study.preset), condition.machine
    cells = originals.side(test.stimuli, source.removeprefix(ORIGINAL), prompt.number)
    return [Sample.of(cell, model=source, label=prompt.name) for cell in cells]


def _other_people(condition: Condition, prompts: list[Prompt]) -> Iterator[tuple[Prompt, Side]]:
    """A prompt's further people or, where prompts share a subject, the next one's people."""
    cells, subjects = condition.study.plan.cells, defaultdict(list)
    for prompt in prompts:
        if prompt.people_count >= 2 * cells:
            yield prompt, partial(_people, prompt, cells, cells)
        else:
            subjects[prompt.subject].append(prompt)
    for alike in subjects.values():
        for prompt, partner in zip(alike[::2], alike[1::2], strict=False):
            yield prompt, partial(_people, partner, 0, cells)


def _people(prompt: Prompt, start: int, count: int) -> list[Sample]:
    return prompt.people[start : start + count]


def _make(condition: Condition, prompt: Prompt, machine_side: Side) -> Item:
    cells = condition.study.plan.cells
    with naming(prompt.name):
        people, machine = _people(prompt, 0, cells), machine_side()
        if not len(people) == len(machine) == cells:
            raise InputError(
                f"each side needs {cells} drawings, but the people have {len(people)} and "
                f"“{condition.name}” has {len(machine)}."
            )
        if not condition.machine.startswith(ORIGINAL):  # a model may put its best first
            people, machine = (
                random.Random(prompt.name).sample(s, cells) for s in (people, machine)
            )
        sides = _blinded(condition, people, machine)
    item = Item(condition=condition, name=prompt.name, cluster=prompt.cluster)
    shown = [Sample.of(ink, label=prompt.subject) for ink in prompt.shown]
    item.prompt = prompt_html(prompt, prompt.shown)
    return save(item, sides, {None: shown, PERSON: people, MACHINE: machine})


def movie_ms(study: Study) -> int | None:
    """How long each side plays, where the test shows movies."""
    return study.plan.movie_ms if presets.find(study.preset).layout.plays_movies else None


def _blinded(
    condition: Condition, people: Sequence[Sample], machine: Sequence[Sample]
) -> tuple[list[Ink], list[Ink]]:
    from judging.blinding import blinding

    return blinding.blind(
        [sample.ink for sample in people],
        [sample.ink for sample in machine],
        movie_ms(condition.study),
        made_alike=condition.machine == PEOPLE or condition.machine.startswith(ORIGINAL),
    )


def prompt_html(prompt: Prompt, shown: Sequence[Ink]) -> str:
    """The prompt's photo or its text, or else the ink that is `shown` for it."""
    from judging.blinding import blinding

    if photo := prompt.read_photo():
        return PHOTO_PROMPT.format(base64.b64encode(photo).decode())
    return format_html(TEXT_PROMPT, prompt.text) if prompt.text else blinding.prompt(shown)


def save(
    item: Item, sides: tuple[list[Ink], list[Ink]], places: dict[int | None, list[Sample]]
) -> Item:
    """Render an item's blinded sides, and store it with the samples in each place."""
    item.truth, item.options = MACHINE, _options(item, sides)
    cells = [(option, sample) for option, samples in places.items() for sample in samples]
    stored = [sample.pk for _, sample in cells if sample.pk]
    with transaction.atomic():
        # A teacher may have hidden the drawing while the machine drew beside it.
        item.is_retired = Sample.objects.filter(pk__in=stored, hidden=True).exists()
        item.save()
        Sample.objects.bulk_create(sample for _, sample in cells if sample.pk is None)
        Cell.objects.bulk_create(Cell(item=item, option=n, sample=sample) for n, sample in cells)
    return item


def restore(item: Item) -> None:
    """Render a game's retired item again, from its samples."""
    from judging.blinding import blinding

    shown, people, machine = inks(item)
    item.prompt, item.options = blinding.prompt(shown), _options(item, (people, machine))
    item.is_retired = False
    item.save(update_fields=["prompt", "options", "is_retired"])


def _options(item: Item, sides: tuple[list[Ink], list[Ink]]) -> list[str]:
    from judging.blinding import blinding

    return blinding.options(sides, as_movies=bool(movie_ms(item.condition.study)))
