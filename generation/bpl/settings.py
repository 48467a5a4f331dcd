"""What distinguishes BPL from each of its lesions and controls."""

from dataclasses import dataclass, replace
from typing import Literal

HIGH_TOKEN_SPREAD = 3.0  # our reading: the paper does not give the multiplier


@dataclass(frozen=True)
class Settings:
    """One variant of BPL. The defaults are our best model.

    prior: the alphabets that the prior was learned from.
    token: how an example varies: as learned from people, as in 2015, or by its affine alone.
        The first classifies by a fitted score, and the others by the paper's rule.
    token_spread: multiplies the token's learned standard deviations.
    type_learning: false flattens the prior over types, so that primitives vanish.
    compositional: false makes every character one stroke of one spline.
    order: what happens to the strokes' order and direction in each new example.
    invention: where new characters come from. The paper's reuse whole strokes.
    """

    prior: Literal["background", "five-a", "five-b"] = "background"
    token: Literal["learned", "2015", "affine"] = "learned"
    token_spread: float = 1.0
    type_learning: bool = True
    compositional: bool = True
    order: Literal["natural", "random", "reversed"] = "natural"
    invention: Literal["motifs", "reuse", "prior", "warped-copies", "other-alphabet"] = "motifs"


_PAPER = Settings(token="2015", invention="reuse")

VARIANTS = {
    "bpl": Settings(),
    "bpl-2015": _PAPER,
    "bpl-no-type-learning": replace(_PAPER, type_learning=False),
    "bpl-no-token-learning": replace(_PAPER, token_spread=HIGH_TOKEN_SPREAD),
    "bpl-one-spline": replace(_PAPER, compositional=False),
    "bpl-2015-five-a": replace(_PAPER, prior="five-a"),
    "bpl-2015-five-b": replace(_PAPER, prior="five-b"),
    "bpl-affine": Settings(token="affine"),
    "bpl-random-order": Settings(order="random"),
    "bpl-reversed": Settings(order="reversed"),
    "bpl-five-a": Settings(prior="five-a"),
    "bpl-five-b": Settings(prior="five-b"),
    "bpl-no-reuse": Settings(invention="prior"),
    "bpl-novelty-control": Settings(token="affine", invention="warped-copies"),
    "bpl-style-control": Settings(invention="other-alphabet"),
}
