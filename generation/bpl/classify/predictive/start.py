"""Where a refit begins: the token whose lines lie on those that they match in the new image.

Pixels pull only on ink within 10 px, and on any line alike. A match also heeds a line's direction
and its surroundings. It only chooses the start, and is no part of a score.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from generation.bpl.classify import matching
from generation.bpl.classify.cloud import SPACING, Cloud, Frame, singles
from generation.bpl.classify.predictive import pen
from generation.bpl.classify.predictive.objective import Tokens, clipped
from generation.bpl.classify.reading import Reading
from generation.bpl.classify.warp import MODES
from generation.bpl.generative.program import Token
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.geometry import path_length

ROUNDS = 2  # of Gauss-Newton, since a sub-stroke's points are its shape times its scale


@dataclass(frozen=True, eq=False)
class Outline:
    """A token's points, and how they move under the token model, to first order.

    bounds: which points are each sub-stroke's.
    modes: (axis, mode, point), as `matching.refit` takes them.
    solver: takes the points' wanted shifts, each good to 1 px, to the vector's likeliest change.
    """

    tokens: Tokens
    bounds: Ints
    cloud: Cloud
    modes: Singles
    solver: Floats

    @classmethod
    def of(cls, token: Token, vector: Floats, tokens: Tokens, axes: Floats, frame: Frame) -> Self:
        """`vector` is the token's, and it may move along `axes`, each one deviation long."""
        lengths = [path_length(frame.to_radii(c)) for stroke in token.substrokes for c in stroke]
        bounds = np.cumsum([0, *(max(2, round(length / SPACING) + 1) for length in lengths)])
        points = frame.to_radii(pen.points_of(vector, tokens.parents, bounds))
        moves = pen.moves(vector, tokens.parents, bounds, axes)
        _, sizes, ways = np.linalg.svd(np.moveaxis(moves / frame.radii, -1, 0), full_matrices=False)
        modes, flat = (sizes[..., None] * ways)[:, :MODES], moves.reshape(len(axes), -1)
        solver = np.linalg.solve(flat @ flat.T + np.eye(len(axes)), flat).T @ axes
        return cls(tokens, bounds, Cloud.of(np.split(points, bounds[1:-1])), singles(modes), solver)

    def bent(self, vector: Floats, target: Reading) -> Floats:
        """`vector`, whose affine has laid it over the target, with its lines on their matches."""
        places = matching.refit(self.cloud, self.modes, target.ink, self.cloud.places).places
        wanted = target.frame.to_pixels(places.T)
        for _ in range(ROUNDS):
            shifts = (wanted - pen.points_of(vector, self.tokens.parents, self.bounds)) / vector[
                -4:-2
            ]
            vector = clipped(vector + shifts.ravel() @ self.solver, self.tokens)
        return vector
