"""The six networks as the registry offers them. They are given only pixels and words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor

from generation.abilities import Answer, Trace
from generation.ink.archive import check_destination
from generation.ink.errors import InputError
from generation.ink.progress import Progress, silent
from generation.ink.weights import Provenance, version_of
from generation.scenes import train
from generation.scenes.networks.eye import occupied, places
from generation.scenes.networks.network import Network
from generation.scenes.networks.planner import END, Modular
from generation.scenes.networks.reasoner import Reasoning
from generation.scenes.programs import ANSWERS
from generation.scenes.wording import encode, words_of

WEIGHTS = Path(__file__).parent / "weights"
EYE_OWNER = "program-engine"
LEAST_ATTENTION = 0.08  # the least attention on a word for it to be shown as a module's argument


class SceneModel:
    """Answers questions about scenes. Weights load on first use."""

    def __init__(self, name: str, weights: Path) -> None:
        self.name, self.weights = name, weights

    @cached_property
    def version(self) -> str:
        return version_of(__file__, [self.weights], self.name)

    @cached_property
    def network(self) -> Network:
        return Network.load(self.name, self.weights)

    def warm(self) -> None:
        """Load the weights now, so that no answer waits for them."""
        _ = self.network

    def answer(self, pixels: Tensor, question: str, among: Sequence[str] = ANSWERS) -> Answer:
        """The likeliest of `among`, about one scene as `painting.paint` gives it."""
        cells, reasoning = self._reason(pixels, [question])
        probabilities = reasoning.logits[0, 0].softmax(-1)[[ANSWERS.index(text) for text in among]]
        steps = self._traces(reasoning, cells[0], words_of(question))
        return Answer(among[int(probabilities.argmax())], float(probabilities.max()), steps)

    def answers(self, pixels: Tensor, questions: Sequence[str]) -> list[str]:
        """The answer to each question, about the scene in the same place."""
        logits = self._reason(pixels, questions)[1].logits
        return [ANSWERS[index] for index in logits[:, 0].argmax(-1).tolist()]

    def learn(
        self,
        data: Sequence[Path],
        out: Path | None,
        seed: int,
        progress: Progress = silent,
        steps: int | None = None,
        keep_eye: bool = False,
    ) -> Path:
        """Train from scratch. The weights go to `out`, or replace this model's if it is None.

        With `keep_eye` it sees through the eye of EYE_OWNER, and trains none of its own.
        """
        if data:
            raise InputError(f"{self.name} makes its own scenes and questions, and takes no DATA.")
        path = check_destination(out or self.weights)
        provenance = Provenance.of(self.name, data, "generated scenes and questions", seed, steps)
        eye = load(EYE_OWNER).network.eye if keep_eye else None
        if keep_eye:
            provenance = replace(provenance, command=f"{provenance.command} --keep-eye")
        train.train(self.name, seed, progress, steps, eye).save(path, provenance)
        for loaded in ("version", "network"):
            vars(self).pop(loaded, None)
        return path

    @torch.inference_mode()
    def _reason(self, pixels: Tensor, questions: Sequence[str]) -> tuple[Tensor, Reasoning]:
        words = torch.tensor([encode(question) for question in questions])
        cells = self.network.encode_image(pixels)
        return cells, self.network.reasoner(words, cells[:, None])

    def _traces(self, reasoning: Reasoning, cells: Tensor, words: list[str]) -> tuple[Trace, ...]:
        reasoner, traces = self.network.reasoner, []
        if not isinstance(reasoner, Modular):
            return ()
        assert reasoning.steps is not None and reasoning.cell_logits is not None
        for index in (reasoning.steps[0] != END).nonzero()[:, 0].tolist():
            name, attended = reasoner.tokens[reasoning.steps[0, index]], []
            if reasoning.word_attention is not None and name in reasoner.reading:
                weights = reasoning.word_attention[0, index, : len(words)].tolist()
                attended = [
                    word for word, w in zip(words, weights, strict=True) if w >= LEAST_ATTENTION
                ]
            attention = reasoning.cell_logits[0, 0, index, :, None].sigmoid()
            spots = torch.cat([places(cells), attention], -1)[occupied(cells)[:, 0] > 0]
            traces.append(Trace(name, tuple(attended), tuple(map(tuple, spots.tolist()))))
        return tuple(traces)


def load(name: str, weights: Path | None = None) -> SceneModel:
    """The model that the registry calls `name`, with its own weights or with these."""
    return SceneModel(name, weights or WEIGHTS / f"{name}.npz")
