"""What every command shares: short help, one-line errors, a seed and a progress bar.

A command imports its library inside `handle`, so that `--help` stays quick.
"""

import argparse
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from django.core.management.base import BaseCommand, CommandError, CommandParser

from generation.ink.errors import InputError, InputWarning
from generation.ink.progress import Progress, silent

if TYPE_CHECKING:
    from generation.registry import Name


class Command(BaseCommand):
    """An InputError ends the command with its message and a failure. A warning is one line."""

    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        def refuse(message: str) -> NoReturn:
            if not parser.called_from_command_line:
                raise CommandError(message)
            parser.exit(2, f"{parser.prog}: {message} (see --help)\n")

        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.error = refuse  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with warnings.catch_warnings(action="default", category=InputWarning):
                warnings.showwarning = lambda message, *_: self.stderr.write(f"Warning: {message}")
                return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(" ".join(str(error).split())) from error


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """An argument type for a whole number within limits."""

    def convert(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most:,}")
        return int(text)

    return convert


def model(text: str) -> "Name":
    """An argument type for a model's name, or a weight file."""
    from generation import registry

    return registry.name_or_path(text)


def add_model(parser: CommandParser, default: str, role: str) -> None:
    parser.add_argument(
        "--model",
        type=model,
        default=default,
        metavar="M",
        help=f"{role}, or the weights that `learn` wrote (default: {default})",
    )


def add_seed(parser: CommandParser, default: int | None = None) -> None:
    """Add `--seed`. With no default, each run differs."""
    parser.add_argument(
        "--seed",
        type=whole_number(0, 2**63 - 1),
        default=default,
        help="the same seed gives the same result",
    )


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar on standard error, shown only in a terminal and gone when the work ends."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
