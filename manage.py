#!/usr/bin/env python
"""The `inkling` command, from a checkout."""

from turing.cli import run

if __name__ == "__main__":
    run()
