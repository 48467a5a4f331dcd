"""`request|public_url:path` is an address that works from anywhere."""

from django import template

from generation.web.addresses import public_url

register = template.Library()

register.filter(public_url)
