"""Expression trees as SymPy formulas, and formulas as text."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from itertools import count

import sympy
from sympy.printing.str import StrPrinter

from generation.laws.functions import Function
from generation.laws.trees import EXPONENT_COSTS, Sum

# Writes a constant, given its value, its node's number, and its column: 0 for a term's scale, or
# j for its exponent of the jth variable.
Constant = Callable[[float, int, int], sympy.Expr]


class _Printer(StrPrinter):
    digits = 11

    def _print_Float(self, number: sympy.Float) -> str:
        return f"{float(number):.{self.digits}g}"


class _ReadablePrinter(_Printer):
    digits = 15  # a line in Unix time needs them all

    def _print_Symbol(self, symbol: sympy.Symbol) -> str:
        return symbol.name if _is_plain(symbol.name) else f"Symbol({symbol.name!r})"


def _is_plain(name: str) -> bool:
    """Whether SymPy reads the bare name as a variable: not so `E`, `lambda` or `mass (kg)`."""
    taken = keyword.iskeyword(name) or hasattr(sympy, name) or hasattr(builtins, name)
    is_word = name.isidentifier() and re.fullmatch(r"\w+", name) is not None
    return is_word and not taken and unicodedata.is_normalized("NFKC", name)


def for_sympy(formula: sympy.Expr) -> str:
    """Text that `sympy.sympify` turns back into the formula, whatever its variables' names."""
    return _ReadablePrinter().doprint(formula)


def for_people(formula: sympy.Expr) -> str:
    return _Printer().doprint(formula)


def labels(names: Sequence[str], origins: Sequence[float]) -> list[str]:
    """Variables as people read them: `[mass (kg)]` if of several words, or `(year - 1990)`."""
    words = [name if name.isidentifier() else f"[{name}]" for name in names]
    return [f"({w} - {o:.15g})" if o else w for w, o in zip(words, origins, strict=True)]


def from_origins_for_people(formula: sympy.Expr, origins: Mapping[str, float]) -> str:
    """A formula in variables that are measured from origins, as text in the table's own."""
    written = map(sympy.Symbol, labels(list(origins), list(origins.values())))
    return for_people(formula.xreplace(dict(zip(map(sympy.Symbol, origins), written, strict=True))))


def from_origins(formula: sympy.Expr, origins: Mapping[str, float]) -> sympy.Expr:
    """The same as an expression. Rates become fractions, or SymPy would split exp(0.01*(t - 1e9))
    into two factors that overflow."""
    moves = {sympy.Symbol(n): sympy.Symbol(n) - _exact(o) for n, o in origins.items() if o}
    growths = [growth for growth in formula.atoms(sympy.exp) if growth.has(*moves)]
    exact = {g: g.xreplace({f: _exact(f) for f in g.atoms(sympy.Float)}) for g in growths}
    return formula.xreplace(exact).xreplace(moves)


def _exact(number: float) -> sympy.Rational:
    return sympy.Rational(f"{float(number):.15g}")


def factored_brackets(formula: sympy.Expr) -> sympy.Expr:
    """With each inner sum factored where that is shorter, and not led by a needless minus."""

    def shortest(bracket: sympy.Expr) -> sympy.Expr:
        is_plain = bracket.is_polynomial() and not bracket.has(sympy.Float)
        factored = sympy.factor(bracket) if is_plain else bracket
        if sympy.count_ops(factored) < sympy.count_ops(bracket):
            return factored
        negatives = sum(term.could_extract_minus_sign() for term in bracket.args)
        is_negative = 2 * negatives > len(bracket.args)
        return sympy.Mul(-1, -bracket, evaluate=False) if is_negative else bracket

    return formula.replace(lambda part: part.is_Add and part != formula, shortest)


def open_form(tree: Sum, names: Sequence[str]) -> str:
    """A tree with its scales left open, as c1, c2 and so on."""
    unused = (f"c{n}" for n in count(1) if f"c{n}" not in names)
    return for_people(_rounded(tree, names, lambda _: sympy.Symbol(next(unused))))


def rounded_form(tree: Sum, names: Sequence[str]) -> sympy.Expr:
    """A tree with its scales to three digits."""
    return _rounded(tree, names, lambda scale: 1 if scale == 1 else sympy.Float(scale, 3))


def to_sympy(tree: Sum, symbols: Sequence[sympy.Symbol], constant: Constant) -> sympy.Expr:
    """The tree as a formula. Nodes are numbered depth first, as in a fit, with the root as 0."""
    nodes = count(1)

    def write(terms: Sum) -> sympy.Expr:
        total = sympy.S.Zero
        for term in terms:
            node = next(nodes)
            pieces = [constant(term.scale, node, 0)]
            for column, (symbol, power) in enumerate(zip(symbols, term.exponents, strict=True), 1):
                pieces.append(symbol ** constant(power, node, column))
            for function, inner, power in term.factors:
                next(nodes)
                pieces.append(_applied(function, write(inner)) ** fraction(power))
            total += sympy.Mul(*pieces)
        return total

    return write(tree)


def fraction(value: float) -> sympy.Expr:
    """A simple exponent, or the ±1 that leads a bracket, exactly."""
    return sympy.Rational(round(value * 12), 12) if value in EXPONENT_COSTS else sympy.S(value)


def _applied(function: Function, inner: sympy.Expr) -> sympy.Expr:
    if function == Function.EXP:
        return _exponential(inner)
    return inner if function == Function.IDENTITY else getattr(sympy, function.name.lower())(inner)


def _exponential(exponent: sympy.Expr) -> sympy.Expr:
    """With exp(a*log(b)) as b**a."""
    powers, rest = [], []
    for term in sympy.Add.make_args(exponent):
        if log := next((f for f in sympy.Mul.make_args(term) if isinstance(f, sympy.log)), None):
            powers.append(log.args[0] ** (term / log))
        else:
            rest.append(term)
    return sympy.Mul(*powers, sympy.exp(sympy.Add(*rest)))


def _rounded(tree: Sum, names: Sequence[str], scale: Callable[[float], sympy.Expr]) -> sympy.Expr:
    """With exponents to three digits, and each scale as `scale` writes it."""

    def constant(value: float, node: int, column: int) -> sympy.Expr:
        if column == 0:
            return scale(value)
        return fraction(value) if value in EXPONENT_COSTS else sympy.Float(value, 3)

    return to_sympy(tree, [sympy.Symbol(name) for name in names], constant)
