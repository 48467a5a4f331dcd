"""What each rule of the grammar means. A function is named for its rule, and takes its parts.

It returns a list where English allows several readings, and an empty one where it allows none.
"""

from generation.scenes.language.rules import counts, phrases, properties, queries, statements, words
from generation.scenes.language.rules.parts import RULES

__all__ = ["RULES", "counts", "phrases", "properties", "queries", "statements", "words"]
