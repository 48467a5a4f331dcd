"""A stored model's name as its entry, which has the title and the summary that pages show."""

from django import template

from generation import registry

register = template.Library()

register.filter(registry.described)
