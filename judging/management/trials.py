"""The arguments with which `judge` and `sheets` make trials from files."""

from pathlib import Path

from django.core.management.base import CommandParser

from generation.management import base
from generation.management.drawing import FILE_HELP

MODEL_HELP = "a model's name, or files like PEOPLE"


def add_people(parser: CommandParser) -> None:
    parser.add_argument(
        "people", type=Path, metavar="PEOPLE", help=f"{FILE_HELP}; by target, word or folder"
    )


def add_options(parser: CommandParser) -> None:
    parser.add_argument(
        "--prompts",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="what each group was drawn from: an image, several images, or a line of a .txt file",
    )
    parser.add_argument(
        "--test",
        choices=("exemplars", "alphabet", "unconstrained"),
        help="what a group is, without --prompts (default: exemplars, if there are groups)",
    )
    parser.add_argument(
        "-n",
        dest="cells",
        type=base.whole_number(1, 9),
        help="drawings on each side (default: what most groups can fill)",
    )
