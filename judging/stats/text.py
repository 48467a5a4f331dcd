"""Findings in words, for the terminal, the dashboard and the methods paragraph."""

from judging.stats.level import Level
from judging.stats.report import Finding
from judging.stats.verdict import Verdict, counted, percent

SMALLEST_P = 0.001
LARGEST_FACTOR = 1_000_000


def describe(finding: Finding) -> str:
    """A finding as a few lines of plain text."""
    name = "".join(sign if sign.isprintable() else " " for sign in finding.condition)
    lines = [
        f"{name}: ID level {percent(finding.level.level)} ({interval(finding.level)})",
        finding.sentence,
        attention(finding),
        *finding.notes,
        *(f"{topic}: {said}" for topic, said in details(finding)),
    ]
    return "\n  ".join(" ".join(line.split()) for line in lines)


def attention(finding: Finding) -> str:
    """What is known of whether the judges could have told."""
    if not (found := finding.attention):
        doubt = ", so the judges may have been guessing" * (finding.verdict is Verdict.PASSES)
        return f"Attention was not checked with control trials{doubt}."
    return (
        f"On the control trials {found.attentive:,} of {counted(found.tested, 'judge')} beat "
        f"chance, and {percent(found.level)} of answers were right."
    )


def details(finding: Finding) -> list[tuple[str, str]]:
    """The tests behind a verdict, each as a topic and what it found."""
    level, scores = finding.level, finding.scores
    rows = [("Sample", sample(level))]
    if level.general:
        rows.append(("Against chance", f"{p_value(finding.p_holm)}, after Holm's correction"))
        band = f"within 50 ± {100 * finding.margin:g} points"
        rows.append(("Equivalence", f"{p_value(finding.p_equivalence)}, {band}"))
        judges, items = 100 * finding.spread.judges, 100 * finding.spread.items
        rows.append(("Spread", f"SD {judges:.1f} points between judges, {items:.1f} between items"))
    if gap := finding.difference:
        span = f"95% interval {100 * gap.low:+.1f} to {100 * gap.high:+.1f}"
        rows.append((f"Minus {gap.against}", f"{100 * gap.estimate:+.1f} points ({span})"))
    if test := scores.test:
        result = f"t({test.df}) = {test.t:.2f}, {p_value(test.p)}, {factor(test.bayes_factor)}"
        rows.append(("Over judges, as in 2015", f"mean {percent(scores.mean)}, {result}"))
    rows.append(("Single judges", f"{scores.above:,} above chance, {scores.below:,} below"))
    rows += [
        (f"Group {name}", f"{percent(group.level)} ({interval(group)})")
        for name, group in finding.groups.items()
    ]
    return rows


def interval(level: Level) -> str:
    """The level's interval."""
    return f"95% interval {percent(level.low)} to {percent(level.high)}"


def sample(level: Level) -> str:
    """The size of the sample behind a level."""
    groups = f" in {level.clusters:,} clusters" if level.clusters else ""
    return (
        f"{counted(level.answers, 'answer')} from {counted(level.judges, 'judge')} "
        f"on {counted(level.items, 'item')}{groups}"
    )


def p_value(p: float) -> str:
    """A p value as journals print it."""
    return f"p < {SMALLEST_P}" if p < SMALLEST_P else f"p = {p:.3f}"


def factor(bayes_factor: float) -> str:
    """A Bayes factor for an effect over none."""
    if bayes_factor > LARGEST_FACTOR:
        return f"BF10 > {LARGEST_FACTOR:,}"
    return f"BF10 = {bayes_factor:,.0f}" if bayes_factor >= 100 else f"BF10 = {bayes_factor:.3g}"
