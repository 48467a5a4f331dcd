"""Findings' words and figures, as template filters."""

from django import template

from judging.results import figures
from judging.stats import text, verdict

register = template.Library()

register.filter(verdict.percent)
register.filter(verdict.counted)
register.filter(text.interval)
register.filter(text.sample)
register.filter(text.details)
register.filter(text.attention)
register.filter("forest_plot", figures.overview)
register.filter("scores_plot", figures.scores)
register.filter("learning_plot", figures.learning)
register.filter("times_plot", figures.response_times)


@register.filter
def seconds(ms: float) -> str:
    return f"{ms / 1000:.1f} s"
