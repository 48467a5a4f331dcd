"""Trains the inventor: parses background characters, and fits its critics against proposals."""

from collections.abc import Sequence

import numpy as np
import torch

from generation.bpl.generative.distributions import pick
from generation.bpl.generative.prior import Prior
from generation.bpl.invent.appearance import distances
from generation.bpl.invent.critic import Context, Critic
from generation.bpl.invent.inventor import DONORS, Inventor, Task, mixed_examples, proposals
from generation.bpl.invent.sketch import Sketch, outlines_of
from generation.bpl.parse.parser import QUICK, parse
from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from generation.ink.progress import Progress, silent

Alphabet = Sequence[Sequence[Sketch]]  # several drawings of each character

PARSED, REMEMBERED = 10, 3  # drawings of each character
EPISODES = 800  # sets of examples, for each critic
REAL, PROPOSED = 12, 48  # characters in each episode
FEW_EXAMPLES = 0.2  # the share of episodes with fewer than ten
SKEW = 0.1
HIDDEN_UNITS = 64
PASSES, BATCH = 30, 16  # over the episodes, and episodes in a step
LEARNING_RATE, WEIGHT_DECAY = 3e-3, 0.5
INPUT_NOISE = 0.3  # standard deviations, against overfitting


def train_inventor(
    alphabets: Sequence[Sequence[Sequence[Drawing]]],
    prior: Prior,
    rng: np.random.Generator,
    progress: Progress = silent,
) -> Inventor:
    """From several drawings of each character of each alphabet."""
    usable = [alphabet for alphabet in alphabets if len(alphabet) > 1]
    if not usable:
        raise InputError("Learning needs an alphabet with at least two characters.")
    parsed, critics, steps = [], {}, len(usable) + len(Task)
    for alphabet in usable:
        parsed.append([_sketches(drawings, prior, rng) for drawings in alphabet])
        progress(len(parsed), steps)
    for task in Task:
        critics[task] = _critic([_episode(task, parsed, prior, rng) for _ in range(EPISODES)], rng)
        progress(len(parsed) + len(critics), steps)
    remembered = [[s for character in a for s in _typical(character)] for a in parsed]
    return Inventor(remembered, critics)


def _sketches(drawings: Sequence[Drawing], prior: Prior, rng: np.random.Generator) -> list[Sketch]:
    """Parsed from images, as the examples will be."""
    images = (as_character(drawings[i]) for i in rng.permutation(len(drawings))[:PARSED])
    return [Sketch.of(parse(image, prior, rng, QUICK)[0].token.paths) for image in images]


def _typical(drawings: Sequence[Sketch]) -> list[Sketch]:
    """The few most like the rest, which are the tidiest."""
    outlines = outlines_of(drawings)
    return sorted(drawings, key=lambda one: distances(one.outline, outlines).sum())[:REMEMBERED]


def _episode(
    task: Task, alphabets: Sequence[Alphabet], prior: Prior, rng: np.random.Generator
) -> Floats:
    """The features of some real letters and then some proposals, given the same examples."""
    if task is Task.ALPHABET:
        examples, real = _letters(pick(alphabets, rng), rng)
    else:
        pools = [[pick(character, rng) for character in a] for a in alphabets]
        examples, real = (
            mixed_examples(pools, rng),
            [*mixed_examples(pools, rng), *mixed_examples(pools, rng)],
        )
        real = [sketch for sketch in real if sketch not in examples] or real
    real = [real[i] for i in rng.integers(len(real), size=REAL).tolist()]
    if task is not Task.PRIOR:
        turn, skew = 1j ** int(rng.integers(4)), complex(*rng.normal(0.0, SKEW, 2))
        mirror = bool(rng.integers(2))
        examples, real = (
            [_moved(s, turn, skew, mirror) for s in part] for part in (examples, real)
        )
    return Context(examples).features([*real, *proposals(task, examples, prior, PROPOSED, rng)])


def _letters(alphabet: Alphabet, rng: np.random.Generator) -> tuple[list[Sketch], list[Sketch]]:
    """Examples of an alphabet, and its other letters."""
    letters = [pick(alphabet[i], rng) for i in rng.permutation(len(alphabet)).tolist()]
    count = int(rng.integers(1, DONORS)) if rng.random() < FEW_EXAMPLES else DONORS
    count = min(count, len(letters) - 1)
    return letters[:count], letters[count:]


def _moved(sketch: Sketch, turn: complex, skew: complex, mirror: bool) -> Sketch:
    """Augmentation: the rotation, skew and reflection that an episode's letters share."""
    strokes = (turn * (stroke + skew * stroke.conj()) for stroke in sketch.strokes)
    return Sketch(tuple(stroke.conj() if mirror else stroke for stroke in strokes))


def _critic(episodes: Sequence[Floats], rng: np.random.Generator) -> Critic:
    """Learn to pick each real letter out from among its episode's proposals."""
    rows = np.concatenate(episodes)
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    features = (np.array(episodes) - mean) / spread
    weights = torch.tensor(rng.normal(0.0, 0.02, (len(mean), HIDDEN_UNITS)), requires_grad=True)
    biases = torch.zeros(HIDDEN_UNITS, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.AdamW([weights, biases], weight_decay=WEIGHT_DECAY)
    steps = PASSES * len(episodes) // BATCH
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / steps)
        batch = features[rng.integers(len(features), size=BATCH)]
        noisy = torch.from_numpy(rng.normal(batch, INPUT_NOISE))
        scores = -(noisy @ weights + biases).relu().sum(dim=-1)
        rivals = scores[:, REAL:].logsumexp(dim=1, keepdim=True)
        optimiser.zero_grad()
        torch.nn.functional.softplus(rivals - scores[:, :REAL]).mean().backward()
        optimiser.step()
    unscaled = weights.detach().numpy() / spread[:, None]
    return Critic(unscaled, biases.detach().numpy() - mean @ unscaled)
