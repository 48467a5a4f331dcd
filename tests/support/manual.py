"""Reads the examples out of a page of Markdown."""

import re

FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def code_blocks(text, language):
    return [code for kind, code in FENCED.findall(text) if kind == language]
