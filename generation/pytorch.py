"""PyTorch is optional, since some computers have no build of it."""

from collections.abc import Callable
from importlib.util import find_spec

from generation.ink.errors import InputError

INSTALL = 'pip install "torch>=2.6"'  # as in requirements.txt
TRIAL_RUNS = 3  # on a side stream, which CUDA asks for before it records a graph


def lacking(what: str) -> str:
    """One line on what to type so that `what` can run, or "" if torch is installed."""
    if find_spec("torch"):
        return ""
    return f"{what} needs PyTorch. To install it, type this in Inkling's environment: {INSTALL}"


def require(what: str) -> None:
    """Raises InputError, with what to type, unless torch is installed."""
    if line := lacking(what):
        raise InputError(line)


def cpu_has(*flags: str) -> bool:
    """Whether the processor has any of these instructions. False if torch is too old to say."""
    import torch

    found: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return any(map(found.get, flags))


def halves(device: str) -> bool:
    """Whether bfloat16 is faster on this type of device. Many only emulate it."""
    import torch

    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return cpu_has("avx512_bf16")


def recorded(step: Callable[[], None]) -> Callable[[], None]:
    """`step` as a CUDA graph. With small networks, a GPU would otherwise wait for Python."""
    import torch

    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(TRIAL_RUNS):
            step()
    with torch.cuda.graph(graph, stream=stream):
        step()
    return graph.replay
