"""New letters for a visitor's alphabet, for one of Omniglot's, or for none."""

from typing import Any

import numpy as np

from generation import registry
from generation.ink import datasets, public_data
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import centred
from generation.ink.geometry import ink_length
from generation.ink.picture import Ink
from generation.jobs import jobs
from generation.models import Job, Sample
from generation.tasks.watch import alphabet_title, unwithheld

MOST_EXAMPLES = 10  # as in the 2015 test
COUNT = 10
LONGEST_LETTER = 1500  # px of line, eight times Omniglot's median
MOST_STROKES, MOST_STROKES_EACH = 120, 20  # in all the letters, and in one; Omniglot's have 2 or 3
LETTER, INVENTION = "letter", "invention"  # samples' labels


def alphabets() -> dict[str, str]:
    """The titles, by name, of the alphabets on offer."""
    names = datasets.EIGHT if public_data.present(public_data.STROKES) else ()
    return {name: alphabet_title(name) for name in names}


def check(letters: list[Drawing]) -> None:
    """Raises InputError for an example that would keep the live queue waiting."""
    if (count := sum(len(letter.strokes) for letter in letters)) > MOST_STROKES:
        raise InputError(
            f"These letters have {count:,} strokes; the limit is {MOST_STROKES}. Remove some."
        )
    for number, letter in enumerate(letters, 1):
        if ink_length(letter.paths) > LONGEST_LETTER:
            raise InputError(f"Letter {number} has far more ink than a letter does. Remove it.")
        if len(letter.strokes) > MOST_STROKES_EACH:
            raise InputError(f"Letter {number} has over {MOST_STROKES_EACH} strokes. Remove it.")


@jobs.job("invent.characters", jobs.LIVE)
def invent(job: Job, letters: list[int], alphabet: str, model: str, seed: int) -> dict[str, Any]:
    """The result lists samples: the examples, if they came from Omniglot, and the inventions."""
    rng = np.random.default_rng(seed)
    borrowed = [Sample.of(ink, dataset="omniglot", label=LETTER) for ink in _some(alphabet, rng)]
    drawn = Sample.objects.filter(pk__in=letters).order_by("pk")
    examples: list[Ink] = [each.ink for each in borrowed] or [centred(each.ink) for each in drawn]
    generator = registry.imitating(model, [[example] for example in examples], writers=1)
    source = {"model": model, "version": generator.version, "seed": seed}
    made = [
        Sample.of(ink, label=INVENTION, **source) for ink in generator.invent(examples, COUNT, rng)
    ]
    Sample.objects.bulk_create(borrowed + made)
    return {"examples": [each.pk for each in borrowed], "inventions": [each.pk for each in made]}


def _some(alphabet: str, rng: np.random.Generator) -> list[Drawing]:
    """Different letters of an alphabet, in one drawer's hand."""
    if not alphabet:
        return []
    records = [record for record in datasets.background_strokes() if record.alphabet == alphabet]
    for drawer in rng.permutation(sorted({record.drawer for record in records})):
        if free := unwithheld([record for record in records if record.drawer == drawer]):
            return [free[n].ink for n in rng.permutation(len(free))[:MOST_EXAMPLES]]
    raise InputError(f"{alphabet_title(alphabet)} is not available just now. Choose another.")
