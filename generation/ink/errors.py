"""The one error that every library raises for input it cannot use."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Input that cannot be used. The message is one line for the user, and names the cause."""


class NotInkError(InputError):
    """A file of notes or settings. In a folder or zip, it is passed over."""


class MissingDataError(InputError):
    """Public data that is neither on this machine nor within reach."""


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the file or line at fault before the message of any InputError raised within."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from error
