"""The Relation Network as a classifier: from one example, from several, or from a description."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from generation.bpl.classify.trial import CACHE_SIZE, Bitmap, bitmaps
from generation.ink import public_data
from generation.ink.archive import check_destination
from generation.ink.arrays import Floats
from generation.ink.errors import InputError
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent
from generation.ink.weights import Provenance, version_of
from generation.oneshot import background, description
from generation.oneshot.relation import train
from generation.oneshot.relation.framing import crop, turned
from generation.oneshot.relation.network import RelationNetwork, parts

SHIPPED = Path(__file__).parents[1] / "weights" / "relation.npz"
VIEWS = 0, 3, 5, 6  # the flips and turns under which each pair is compared
CLASSES_AT_ONCE = 32  # bounds the memory of a trial with many classes


class RelationClassifier:
    """Each image is embedded alone, so that no score depends on what else is being classified."""

    def __init__(self, weights: Path = SHIPPED) -> None:
        self.weights = weights
        self._embedded = lru_cache(CACHE_SIZE)(self._embed)

    @cached_property
    def version(self) -> str:
        return version_of(__file__, [self.weights])

    @cached_property
    def network(self) -> RelationNetwork:
        return RelationNetwork.read(self.weights)

    @torch.inference_mode()
    def classify(self, test: Ink, classes: Sequence[Sequence[Ink]]) -> Floats:
        """The logit of the test's relation to each class, whose examples' embeddings are pooled."""
        query, pooled = self._embeddings(test, classes)
        logits = [self.network.relate(query, some) for some in pooled.split(CLASSES_AT_ONCE)]
        return torch.cat(logits).mean(1).double().numpy()

    @torch.inference_mode()
    def cosines(self, test: Ink, classes: Sequence[Sequence[Ink]]) -> Floats:
        """As `classify`, with a fixed distance in place of the learned relation."""
        query, pooled = self._embeddings(test, classes)
        return (parts(query)[0] * parts(pooled)[0]).sum(-1).mean(1).double().numpy()

    @torch.inference_mode()
    def classify_described(self, test: Ink, descriptions: Sequence[Floats]) -> Floats:
        """Zero-shot: each class is given only as `description.describe` of its program."""
        if np.shape(descriptions)[1:] != (description.SIZE,):
            raise InputError(f"Give one vector of {description.SIZE} numbers for each class.")
        module, upright = self.network.zero_shot, self._embedded(Bitmap.of(test))[0]
        classes = module.embed(torch.tensor(np.array(descriptions), dtype=torch.float32))
        return module.relate(parts(upright)[0], classes).double().numpy()

    def learn(
        self,
        data: Sequence[Path],
        out: Path | None,
        seed: int,
        progress: Progress = silent,
        steps: int | None = None,
    ) -> Path:
        """Train from scratch on `data`, or on the public background images."""
        path = check_destination(out or self.weights)
        steps = steps or train.STEPS
        provenance = Provenance.of("relation", data, public_data.IMAGES, seed, steps)
        train.train(background.training_data(data), seed, progress, steps).save(path, provenance)
        for loaded in ("version", "network"):
            vars(self).pop(loaded, None)
        self._embedded.cache_clear()
        return path

    def _embeddings(self, test: Ink, classes: Sequence[Sequence[Ink]]) -> tuple[Tensor, Tensor]:
        image, examples = bitmaps(test, classes)
        pooled = [torch.stack([*map(self._embedded, group)]).mean(0) for group in examples]
        return self._embedded(image), torch.stack(pooled)

    def _embed(self, image: Bitmap) -> Tensor:
        cropped = crop(torch.from_numpy(image.mask[None]).float())
        return self.network.embed(torch.cat([turned(cropped, view) for view in VIEWS]))
