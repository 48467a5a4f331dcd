"""How a parse may move when its character is drawn again: a Gaussian over its points' shifts.

The covariance is a sum of terms, one for each of TERMS, and each axis has its own. The type is
integrated out, which widens the 2015 terms by the type's posterior variance.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import block_diag
from scipy.spatial.distance import cdist

from generation.bpl.classify.cloud import Cloud, Frame, bell, evenly_spaced, singles
from generation.bpl.generative import spline
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import Attachment, Parse, Relation, StrokeToken
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.geometry import arc_lengths

TERMS = (
    "shift",
    "stretch",
    "program",  # the 2015 token's noise in control points, scales and starts
    "shear",  # with the stretch, any linear map; this and the rest are the smooth warp
    "broad",
    "narrow",
    "stroke shift",
    "stroke shape",
    "along a stroke",
)
BROAD, NARROW, ALONG = 0.9, 0.35, 0.6  # the widths of the three Gaussian kernels, in radii
MODES = 28  # leading eigenvectors kept on each axis


@dataclass(frozen=True, eq=False)
class Strokes:
    """A parse's strokes as points, and their covariance under each term at a spread of one."""

    lines: list[Floats]
    terms: Floats  # by axis, term, point and point

    @classmethod
    def of(cls, parse: Parse, frame: Frame, prior: Prior) -> Self:
        noise = _program_noise(parse, prior)
        paths = [frame.to_radii(path) for path in parse.token.paths]
        spaced = evenly_spaced([np.hstack(pair) for pair in zip(paths, noise, strict=True)])
        lines, factors = [line[:, :2] for line in spaced], np.concatenate(spaced)[:, 2:]
        places, smooth = np.concatenate(lines), _smooth_terms(lines)
        linear = [np.outer(column, column) for column in places.T]
        program = factors @ factors.T / frame.radii[:, None, None] ** 2
        shift = np.ones_like(linear[0])
        terms = [[shift, linear[axis], program[axis], linear[1 - axis], *smooth] for axis in (0, 1)]
        return cls(lines, np.array(terms))

    def modes(self, spreads: Floats) -> Floats:
        """(axis, mode, point) shifts, whose sum with standard normal weights is a new token."""
        variances, vectors = np.linalg.eigh(np.einsum("t,atij->aij", spreads**2, self.terms))
        kept = slice(-min(MODES, int((variances > 1e-9).sum(axis=1).min())), None)
        return (vectors[..., kept] * np.sqrt(variances[:, None, kept])).mT


@dataclass(frozen=True, eq=False)
class Deformable:
    """A parse ready to be refitted: its points, their modes, and where each stroke begins."""

    cloud: Cloud
    modes: Singles
    breaks: list[int]

    @classmethod
    def of(cls, strokes: Strokes, spreads: Floats) -> Self:
        breaks = np.cumsum([len(line) for line in strokes.lines])[:-1].tolist()
        return cls(Cloud.of(strokes.lines), singles(strokes.modes(spreads)), breaks)


def _smooth_terms(lines: list[Floats]) -> list[Floats]:
    places = np.concatenate(lines)
    squares = cdist(places, places, "sqeuclidean")
    same = block_diag(*(np.ones((len(line), len(line))) for line in lines))
    local = np.concatenate([line - line.mean(axis=0) for line in lines])
    along = np.concatenate([arc_lengths(line) for line in lines])
    apart = (along[:, None] - along) ** 2
    return [
        bell(squares, BROAD),
        bell(squares, NARROW),
        same,
        same * (local @ local.T),
        same * bell(apart, ALONG),
    ]


def _program_noise(parse: Parse, prior: Prior) -> list[Floats]:
    """For each stroke, how far each point moves, in px, for a unit of each noise variable.

    A sub-stroke carries those after it, and a stroke carries those attached to it.
    """
    sizes = [1 + token.shapes[..., 0].size + 2 * len(token.scales) for token in parse.token.strokes]
    firsts = np.cumsum([0, *sizes])
    strokes: list[list[Floats]] = []
    for rank, (kind, token) in enumerate(zip(parse.type.strokes, parse.token.strokes, strict=True)):
        pen, column = _anchor(kind.relation, strokes, firsts[-1]).copy(), firsts[rank] + 1
        pen[firsts[rank]] = prior.spreads.start.mean() * (1 if kind.relation.kind else np.sqrt(2))
        strokes.append([])
        for own in _substroke_noise(kind.primitives, token, prior):
            moved = np.tile(pen, (len(own), 1))
            moved[:, column : (column := column + own.shape[1])] = own
            strokes[-1].append(moved)
            pen = moved[-1]
    return [np.vstack([first, *(other[1:] for other in rest)]) for first, *rest in strokes]


def _anchor(relation: Relation, earlier: list[list[Floats]], variables: int) -> Floats:
    if relation.kind is Attachment.INDEPENDENT:
        return np.zeros(variables)
    if relation.kind is Attachment.ALONG:
        rows = earlier[relation.stroke][relation.substroke]
        return rows[round(relation.spot * (len(rows) - 1))]
    end = 0 if relation.kind is Attachment.START else -1
    return earlier[relation.stroke][end][end]


def _substroke_noise(primitives: Ints, token: StrokeToken, prior: Prior) -> Iterator[Floats]:
    """Each sub-stroke's shifts from its own start: by control point, and by scale on each axis."""
    spreads, ones = prior.spreads, np.ones_like(token.shapes)
    # The type's posterior variance, as a share of the token's, is the slope of its posterior mean.
    means = [
        prior.primitives.likeliest_shapes(primitives, x, spreads.shape) for x in (ones, 0 * ones)
    ]
    deviations = spreads.shape * np.sqrt(1 + (means[0] - means[1]).mean(axis=-1))
    for curve, scale, deviation in zip(token.curves, token.scales, deviations, strict=True):
        basis = spline.basis(len(curve), len(deviation))
        # The scale's prior is nearly flat beside its noise, so the type doubles its variance;
        # that is then shared between the two axes.
        grown = (curve - curve[0]) * spreads.scale / max(scale, spreads.scale)
        yield np.hstack([(basis - basis[0]) * scale * deviation, grown])
