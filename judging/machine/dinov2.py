"""The DINOv2 vision transformer (Oquab et al., 2023), run straight from its published weights.

It is a few lines of torch, which spares every user the transformers and torchvision packages.
"""

import time
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import huggingface_hub as hub
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

from generation import pytorch
from generation.ink.arrays import Singles
from generation.ink.errors import MissingDataError
from judging.machine.threads import in_parallel

MODEL, FILE = "facebook/dinov2-small", "model.safetensors"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
RETRY_SECONDS = 300  # after a failed download; a report examines several sets of pairs
PATCH, WIDTH, HEADS, TRAINED_GRID, EPSILON = 14, 384, 6, 37, 1e-6  # from the model's config.json
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet's colours
BATCH_TOKENS = 1024
# Where the processor multiplies in bfloat16, it is three times as fast, and the rounding is a
# thousandth of the features' variance over drawings. Elsewhere it would be slower.
BFLOAT16_FLAGS = ("avx512_bf16", "amx_bf16")

Weights = dict[str, Tensor]


def locate() -> str:
    """The weights' file, downloaded on first use. Raises MissingDataError."""
    if isinstance(path := hub.try_to_load_from_cache(MODEL, FILE, revision=REVISION), str):
        return path
    if path := _download(int(time.monotonic() // RETRY_SECONDS)):
        return path
    raise MissingDataError(
        f"The judge on pretrained image features was left out: its weights, {MODEL} (88 MB), "
        "could not be downloaded from huggingface.co. Run it again with a network."
    )


@lru_cache(maxsize=1)
def _download(period: int) -> str | None:
    """Tried once in each period. The first request has no retries, which would take minutes."""
    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, FILE, revision=REVISION))
        return hub.hf_hub_download(MODEL, FILE, revision=REVISION)
    except Exception:  # the hub's errors, its HTTP client's and the disk's share no other base
        return None


def features(darkness: NDArray[np.uint8], layers: Sequence[int]) -> Singles:
    """For (n, side, side) images: the class token and the mean patch token after each layer.

    Patches of blank paper are left out. That is over three times as fast, and judges as well.
    """
    weights = _weights(locate(), _precision(), max(layers))
    grid = darkness.shape[-1] // PATCH
    patches = torch.from_numpy(darkness).unfold(1, PATCH, PATCH).unfold(2, PATCH, PATCH)
    patches = patches.reshape(len(darkness), grid * grid, -1)
    inked = patches.amax(-1) > 0
    inked[:, 0] |= ~inked.any(1)  # a blank image keeps one patch
    projection, blank, first = _embedding(weights, grid)

    @torch.inference_mode()
    def run(batch: Tensor) -> Singles:
        images, places = inked[batch].nonzero().T
        tokens = patches[batch[images], places].float() @ projection + blank[places]
        tokens = torch.cat([first.expand(len(batch), 1, -1), tokens.view(len(batch), -1, WIDTH)], 1)
        return _pooled(tokens, weights, layers).numpy()

    batches = list(_batches(inked.sum(1)))
    return np.concatenate(in_parallel(run, batches))[torch.cat(batches).argsort().numpy()]


def _batches(counts: Tensor) -> Iterator[Tensor]:
    """Indices of images with equally many patches, which need no padding."""
    for count in counts.unique().tolist():
        yield from (counts == count).nonzero()[:, 0].split(1 + BATCH_TOKENS // count)


def _pooled(tokens: Tensor, weights: Weights, layers: Sequence[int]) -> Tensor:
    found = []
    for index in range(max(layers)):
        tokens = _block(tokens, weights, f"encoder.layer.{index}.")
        if index + 1 in layers:
            normed = _norm(tokens, weights, "layernorm")
            found += [normed[:, 0], normed[:, 1:].mean(1)]
    return torch.cat(found, 1)


def _precision() -> torch.dtype:
    return torch.bfloat16 if pytorch.cpu_has(*BFLOAT16_FLAGS) else torch.float32


@cache
def _weights(path: str, precision: torch.dtype, depth: int) -> Weights:
    """Only the blocks' linear maps are rounded. The tokens that they add to stay in float32.

    One tensor left in the mapped file would keep all that had been read of it in memory.
    """
    weights, is_rounded = {}, precision != torch.float32
    for name, value in load_file(path).items():
        if not name.startswith("encoder.layer.") or int(name.split(".")[2]) < depth:
            is_linear = ".attention." in name or ".mlp." in name
            weights[name] = value.to(precision if is_linear else value.dtype, copy=is_rounded)
    return weights


def _embedding(weights: Weights, grid: int) -> tuple[Tensor, Tensor, Tensor]:
    """The map from a patch's darkness to its token, each place's blank token, and the class's."""
    name = "embeddings.patch_embeddings.projection"
    kernel = weights[f"{name}.weight"].flatten(2) / torch.tensor(DEVIATION)[:, None]
    white = kernel.sum(2) @ (1 - torch.tensor(MEAN)) + weights[f"{name}.bias"]
    positions = weights["embeddings.position_embeddings"][0]
    plane = positions[1:].T.reshape(1, WIDTH, TRAINED_GRID, TRAINED_GRID)
    places = F.interpolate(plane, (grid, grid), mode="bicubic").reshape(WIDTH, -1).T
    return -kernel.sum(1).T / 255, white + places, weights["embeddings.cls_token"] + positions[0]


def _block(tokens: Tensor, weights: Weights, layer: str) -> Tensor:
    def linear(x: Tensor, name: str) -> Tensor:
        weight = weights[f"{layer}{name}.weight"]
        return F.linear(x.to(weight.dtype), weight, weights[f"{layer}{name}.bias"])

    normed = _norm(tokens, weights, f"{layer}norm1")
    query, key, value = (
        linear(normed, f"attention.attention.{part}").unflatten(-1, (HEADS, -1)).transpose(1, 2)
        for part in ("query", "key", "value")
    )
    attended = F.scaled_dot_product_attention(query.float(), key.float(), value.float())
    attended = linear(attended.transpose(1, 2).flatten(2), "attention.output.dense")
    tokens = tokens.addcmul(attended, weights[f"{layer}layer_scale1.lambda1"])
    hidden = F.gelu(linear(_norm(tokens, weights, f"{layer}norm2"), "mlp.fc1"))
    return tokens.addcmul(linear(hidden, "mlp.fc2"), weights[f"{layer}layer_scale2.lambda1"])


def _norm(tokens: Tensor, weights: Weights, name: str) -> Tensor:
    return F.layer_norm(
        tokens, (WIDTH,), weights[f"{name}.weight"], weights[f"{name}.bias"], EPSILON
    )
