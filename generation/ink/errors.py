"""The one error for input that a library cannot use, and the one warning for what it doubts."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_places: ContextVar[str] = ContextVar("places", default="")


class InputError(ValueError):
    """Input that cannot be used. The message is one line for the user, and names the cause."""


class NotInkError(InputError):
    """A file of notes or settings. In a folder or zip, it is passed over."""


class MissingDataError(InputError):
    """Public data that is neither on this machine nor within reach."""


class InputWarning(UserWarning):
    """Input that was skipped, or that may have been misread. Commands print its one line."""


def warn(message: str) -> None:
    """Give an InputWarning, which `naming` names as it does an error."""
    warnings.warn(_places.get() + message, InputWarning, stacklevel=2)


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the file or line at fault before the message of any InputError raised within."""
    outer = _places.get()
    _places.set(f"{outer}{place}: ")
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from error
    finally:
        _places.set(outer)
