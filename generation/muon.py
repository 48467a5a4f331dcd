"""Muon (Jordan et al., 2024): momentum, made orthogonal. Torch's own cannot join a CUDA graph."""

import torch
from torch import Tensor, nn

from generation import pytorch

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # Jordan's coefficients
ITERATIONS = 5
ADAM_RMS = 0.2  # updates are scaled to match AdamW's, so that one rate serves both
ADAM_BETAS = (0.9, 0.98)
NARROWEST = 32  # thinner matrices are inputs and outputs, which AdamW keeps


def hidden_matrices(network: nn.Module) -> list[Tensor]:
    """The parameters that Muon suits. A convolution is a matrix with a row for each output."""
    return [
        parameter
        for name, parameter in network.named_parameters()
        if parameter.ndim > 1
        and min(parameter.flatten(1).shape) >= NARROWEST
        and "weight" in name
        and "embedding" not in name
    ]


class Muon:
    """`rate` is a tensor, and may be changed in place."""

    def __init__(self, matrices: list[Tensor], rate: Tensor, decay: float) -> None:
        self.matrices, self.rate, self.decay = matrices, rate, decay
        self.momenta = [torch.zeros_like(matrix) for matrix in matrices]

    @torch.no_grad()
    def step(self) -> None:
        for matrix, momentum in zip(self.matrices, self.momenta, strict=True):
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 1 - MOMENTUM)
            direction = _orthogonal(matrix.grad.lerp(momentum, MOMENTUM).flatten(1))
            size = ADAM_RMS * max(direction.shape) ** 0.5
            matrix.sub_(self.rate * (self.decay * matrix + size * direction.reshape_as(matrix)))


class MuonAndAdamW:
    """Muon for `matrices`, and AdamW for the rest of the network. Only weight matrices decay."""

    def __init__(
        self, network: nn.Module, matrices: list[Tensor], rate: Tensor, decay: float
    ) -> None:
        taken = set(matrices)
        decayed: list[Tensor] = []
        others: list[Tensor] = []
        for name, parameter in network.named_parameters():
            if parameter not in taken:
                (decayed if parameter.ndim > 1 and "weight" in name else others).append(parameter)
        groups = [{"params": decayed, "weight_decay": decay}, {"params": others, "weight_decay": 0}]
        self.adam = torch.optim.AdamW(groups, rate, ADAM_BETAS, fused=True, capturable=rate.is_cuda)
        self.muon = Muon(matrices, rate, decay)

    def step(self) -> None:
        self.adam.step()
        self.muon.step()


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    a, b, c = NEWTON_SCHULZ
    matrix = matrix.bfloat16() if pytorch.halves(matrix.device.type) else matrix
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
