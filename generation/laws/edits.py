"""The trees one edit away from a fitted tree. Its residual suggests the edits."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from generation.ink.arrays import Floats
from generation.laws import trees
from generation.laws.fitting import Data, Fit, values
from generation.laws.functions import Function
from generation.laws.kernels import ADJOINT, BASE, VALUE
from generation.laws.parts import Dictionary, Parts, orthonormal
from generation.laws.trees import Factor, Sum, Term, applied, constant, replaced

BRACKET_POWERS = (-2.0, -1.5, -1.0, -0.5, 0.5, 1.0, 2.0)
FUNCTION_POWERS = (-2.0, -1.0, 1.0, 2.0)
ALIKE = (
    (Function.SIN, Function.COS),
    (Function.SIN, Function.TANH, Function.ATAN),
    (Function.TAN, Function.ASIN, Function.SINH),
    (Function.EXP, Function.COSH, Function.SINH),
)
NEARLY_STRAIGHT = {*ALIKE[1], *ALIKE[2]}  # near zero
MAX_DEPTH = 3  # factors within factors


@dataclass(frozen=True, eq=False)
class Linearisation:
    """A residual, and the directions in which the present constants could already move it."""

    residual: Floats
    bases: tuple[Floats, Floats]  # with the exponents free, and with them held

    def best(self, dictionary: Dictionary, adjoint: Floats, count: int) -> list[Term]:
        found = [
            t for basis in self.bases for t in dictionary.best(adjoint, basis, self.residual, count)
        ]
        return list({term[1:]: term for term in found}.values())


def edits(fitted: Fit, parts: Parts) -> Iterator[Sum]:
    """Trees to try next, with constants good enough to start a fit from."""
    tree, data = fitted.tree, fitted.data
    bases = (
        orthonormal(fitted.jacobian(fitted.everything)),
        orthonormal(fitted.jacobian(fitted.scales)),
    )
    linearised, work = Linearisation(fitted.residual, bases), fitted.work
    for part in _additions(linearised, parts, data.weights):
        yield (*tree, part)
    for k, (path, node) in enumerate(trees.walk(tree), 1):
        if isinstance(node, Factor):
            for part in _additions(linearised, parts, work[ADJOINT, k]):
                yield replaced(tree, path, node._replace(inner=(*node.inner, part)))
        else:
            grown = _expansions(
                node, work[VALUE, k], work[ADJOINT, k], linearised, parts, len(path) // 2
            )
            yield from (replaced(tree, path, *terms) for terms in grown)
    if len(tree) > 1:
        whole = applied(Function.IDENTITY, tree)
        yield from _expansions(whole, work[BASE, 0], data.weights, linearised, parts, 0)
        yield from _bracketings(tree, work[BASE, 0], data)
    yield from removals(fitted)


def removals(fitted: Fit) -> Iterator[Sum]:
    """The edits that add nothing: a node dropped, or a factor changed."""
    nodes = dict(trees.walk(fitted.tree))
    for k, (path, node) in enumerate(nodes.items(), 1):
        if isinstance(node, Factor) and isinstance(term := nodes[path[:-1]], Term):
            rest = term._replace(factors=term.factors[: path[-1]] + term.factors[path[-1] + 1 :])
            for variant in _variants(node, fitted.data):
                new = values((variant,), fitted.data)
                scale = float(new @ fitted.work[VALUE, k] / (new @ new))
                yield replaced(fitted.tree, path[:-1], rest.times(variant).scaled(scale))
        elif (fitted.nodes[1:, 0] == fitted.nodes[k, 0]).sum() > 1:
            yield replaced(fitted.tree, path)


def _additions(linearised: Linearisation, parts: Parts, adjoint: Floats) -> list[Term]:
    """New terms for the sum by which the output's derivative is `adjoint`."""
    found = [constant(0.0, parts.data.width), *linearised.best(parts.monomials, adjoint, 2)]
    return (
        found
        + linearised.best(parts.specials, adjoint, 1)
        + linearised.best(parts.waves, adjoint, 1)
    )


def _expansions(
    term: Term, value: Floats, adjoint: Floats, linearised: Linearisation, parts: Parts, depth: int
) -> Iterator[Sum]:
    """Terms to put in the place of one: itself with a companion, with a factor, or wrapped."""
    data, effect = parts.data, adjoint * value
    monomials = linearised.best(parts.monomials, effect, 2)
    others = linearised.best(parts.specials, effect, 1) + linearised.best(parts.waves, effect, 2)
    one = constant(1.0, data.width)
    for part in monomials + others:
        yield term, term.times(part)
    if depth >= MAX_DEPTH:
        return
    factors = others + [part for part in monomials if np.any(part.exponents * data.signed)]
    factors += [square for part in others for square in _squares(part)]
    if term.factors:
        factors += [applied(Function.IDENTITY, (one, part)) for part in monomials + others[:1]]
    for part in monomials[:1] + ([] if depth else [*_plainest(monomials[:1]), *others[:1]]):
        factors += _curves(part, data)
    for factor in factors:
        yield (
            _matched(
                term.times(factor), value * values((factor,), data), value, adjoint, linearised
            ),
        )
    if term.factors and 0 < (size := float(np.abs(value).max())) < np.inf:
        for function in (Function.ASIN, Function.TANH, Function.SIN):
            yield (term.scaled(0.8 / size).of(function).scaled(size / 0.8),)


def _plainest(monomials: list[Term]) -> Iterator[Term]:
    """Each monomial's variables to the first power, either way up."""
    for monomial, way in product(monomials, (1, -1)):
        exponents = tuple((way * np.sign(monomial.exponents) + 0.0).tolist())
        if exponents != monomial.exponents:
            yield Term(1.0, exponents)


def _matched(
    term: Term, new: Floats, old: Floats, adjoint: Floats, linearised: Linearisation
) -> Term:
    """The term, scaled to do what `old` did and to make up the residual."""
    effect = adjoint * new
    return term.scaled(float(effect @ (adjoint * old + linearised.residual) / (effect @ effect)))


def _squares(part: Term) -> Iterator[Term]:
    """A cosine is also the square of a wave at half the rate, less a constant."""
    function, inner, power = part.factors[0]
    if function == Function.COS and power == 1:
        half = tuple(term.scaled(0.5) for term in inner)
        yield applied(Function.SIN if part.scale < 0 else Function.COS, half, 2.0)


def _curves(part: Term, data: Data) -> Iterator[Term]:
    """Smooth functions of a part, each bent noticeably over the data's range."""
    sizes = np.abs(values((part,), data))
    largest, usual = float(sizes.max()), float(np.median(sizes))
    if part.is_constant or not 0 < usual <= largest < np.inf:
        return
    one, sign = constant(1.0, data.width), np.sign(part.scale)
    small, middling = part.scaled(sign * 0.6 / largest), part.scaled(sign / usual)
    for power in (-1.0, -0.5, 0.5):
        yield applied(Function.IDENTITY, (one, middling), power)
        yield applied(Function.IDENTITY, (one, small.scaled(-1)), power)
    yield part.scaled(sign * np.sign(part.scale) / largest).of(Function.EXP)
    yield middling.scaled(-1).of(Function.EXP)
    if part.factors:
        return
    for rate, (offset, power) in product((-1, 1), ((-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0))):
        growth = middling.scaled(rate).of(Function.EXP)
        yield applied(Function.IDENTITY, (one, growth.scaled(offset)), power)
    slow = middling.scaled(0.2).of(Function.EXP)  # u/(1 - exp(u)) barely bends a power law
    yield applied(Function.IDENTITY, (one, slow.scaled(-1.0)), -1.0).times(middling)
    yield from (middling.of(Function.LOG), middling.of(Function.TANH), small.of(Function.ASIN))
    yield from (applied(Function.LOG, (one, middling)), middling.of(Function.COSH, -1.0))


def _variants(factor: Factor, data: Data) -> Iterator[Term]:
    """What might stand in a factor's place: nothing, another power, or another function."""
    function, inner, power = factor
    one = constant(1.0, data.width)
    if function == Function.IDENTITY:
        # Written as lead × (1 + rest), a bracket keeps its slope at any power.
        lead = max(inner, key=lambda term: float(np.median(np.abs(values((term,), data)))))
        if lead.scale and not lead.factors:
            rest = [term.times(lead.raised(-1)) for term in inner if term is not lead]
            yield lead.raised(power)
            for other in BRACKET_POWERS:
                bracket = (one, *(term.scaled(power / other) for term in rest))
                yield applied(function, bracket, other).times(lead.raised(power))
    yield one
    if function in NEARLY_STRAIGHT:
        yield applied(Function.IDENTITY, inner, power)
    for group in ALIKE:
        yield from (applied(other, inner, power) for other in group if function in group)
    if function != Function.EXP:
        yield from (applied(function, inner, other) for other in FUNCTION_POWERS if other != power)
    if function in (Function.SIN, Function.COS) and power == 2:  # the double-angle rule
        double = applied(Function.COS, tuple(term.scaled(2) for term in inner))
        yield applied(
            Function.IDENTITY, (one, double.scaled(1 if function == Function.COS else -1))
        )


def _bracketings(tree: Sum, output: Floats, data: Data) -> Iterator[Sum]:
    """The whole sum under a root, a square or an exponential, which its terms may be imitating."""
    usual = float(np.median(output))
    if (output * usual > 0).all():
        one = constant(1.0, data.width)
        for power in (0.5, 2.0, -1.0):
            inner = (one.scaled(1 - 1 / power), *(t.scaled(1 / (usual * power)) for t in tree))
            yield (applied(Function.IDENTITY, inner, power).scaled(usual),)
        yield (
            applied(Function.EXP, tuple(t.scaled(1 / usual) for t in tree)).scaled(usual / np.e),
        )
