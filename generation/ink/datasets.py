"""Omniglot by its parts. Each raises MissingDataError if the part cannot be had."""

from functools import cache
from pathlib import Path

from generation.ink import public_data
from generation.ink.drawing import Drawing
from generation.ink.omniglot import Record, read_images, read_strokes
from generation.ink.picture import Picture

# The two five-alphabet sets of Lake, Salakhutdinov and Tenenbaum (2015).
FIRST_FIVE = ("Balinese", "Early_Aramaic", "Greek", "Korean", "Latin")
SECOND_FIVE = ("Greek", "Japanese_(katakana)", "Latin", "Sanskrit", "Tagalog")
EIGHT = tuple(sorted({*FIRST_FIVE, *SECOND_FIVE}))

_strokes, _images = cache(read_strokes), cache(read_images)


def background_strokes() -> list[Record[Drawing]]:
    """Pen data of the eight alphabets, or of all 30 where the full set is present."""
    return list(_strokes(*public_data.locate(public_data.STROKES)))


def background_images() -> list[Record[Picture]]:
    """Images of the 30 background alphabets."""
    return list(_images(*public_data.locate(public_data.IMAGES)))


def evaluation_strokes() -> list[Record[Drawing]]:
    """Pen data of the 20 evaluation alphabets, on which nothing is fitted."""
    return list(_strokes(*public_data.locate(public_data.EVALUATION_STROKES)))


def evaluation_images() -> list[Record[Picture]]:
    """Images of the 20 evaluation alphabets, on which nothing is fitted."""
    return list(_images(*public_data.locate(public_data.EVALUATION_IMAGES)))


def one_shot_runs() -> Path:
    """The zip or folder of the 400 one-shot trials, which are for scoring only."""
    return public_data.locate(public_data.RUNS)[0]
