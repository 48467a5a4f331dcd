"""BPL's three levels as a model's methods, named and ordered as in pyBPL."""

from abc import ABC, abstractmethod
from functools import cached_property

from generation.bpl.generative import image, token_level, type_level
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import CharacterType, Token
from generation.ink.arrays import Floats, Mask
from generation.ink.errors import InputError
from generation.ink.picture import Ink, Picture
from generation.ink.seeds import Seed, generator


class Levels(ABC):
    """The generative model of 2015. Scores are natural logs of densities."""

    @cached_property
    @abstractmethod
    def prior(self) -> Prior: ...

    def sample_type(self, k: int | None = None, seed: Seed = None) -> CharacterType:
        """A new character, of `k` strokes if that is given."""
        return type_level.sample(self.prior, generator(seed), k)

    def score_type(self, character: CharacterType) -> float:
        """log P(type)."""
        _expect(CharacterType, character)
        return float(type_level.log_prob(self.prior, character))

    def sample_token(self, character: CharacterType, seed: Seed = None) -> Token:
        """A new example of the character."""
        _expect(CharacterType, character)
        return token_level.sample(self.prior.spreads, character, generator(seed))

    def score_token(self, character: CharacterType, token: Token) -> float:
        """log P(token | type)."""
        _expect(CharacterType, character)
        _expect(Token, token)
        return float(token_level.log_prob(self.prior.spreads, character, token))

    def sample_image(self, token: Token, seed: Seed = None) -> Picture:
        """A 105×105 image of the token."""
        _expect(Token, token)
        return Picture.from_mask(image.sample(token, generator(seed)))

    def score_image(self, token: Token, ink: Ink | Mask) -> float:
        """log P(image | token)."""
        _expect(Token, token)
        return image.log_prob(ink, token)

    def get_pimg(self, token: Token) -> Floats:
        """Each pixel's probability of being inked."""
        _expect(Token, token)
        return image.probabilities(token)


def _expect(kind: type, value: object) -> None:
    if not isinstance(value, kind):
        raise InputError(f"Expected a {kind.__name__}, not a {type(value).__name__}.")
