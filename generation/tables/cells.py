"""What one cell's text means: a number, true or false, nothing, or a column's name."""

import math
import re
import unicodedata
from typing import Literal

Mark = Literal[".", ","]

# As R, Python, JavaScript, SAS, Excel and people write a missing value.
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "undefined", ".", "-", "–", "?"}
MISSING |= {"n.a.", "..", "--", "—", "#div/0!", "#value!", "#num!", "#ref!", "#null!"}
TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "correct"), True),
    **dict.fromkeys(("false", "f", "no", "n", "incorrect", "wrong"), False),
    # As German, French, Spanish, Italian and Dutch spreadsheets write them.
    **dict.fromkeys(("wahr", "vrai", "verdadero", "vero", "waar"), True),
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar"), False),
}
# pandas would read 1,5 as 15 once told of thousands, since it does not check the groups.
_THOUSANDS = {".": ", '’", ",": ". '’"}
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{others}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d+)?"
    )
    for mark, others in _THOUSANDS.items()
}


def trimmed(cell: str) -> str:
    """Without padding, which fixed-width exports make of NULs, and with its accents composed."""
    return unicodedata.normalize("NFC", cell.strip("\0").strip())


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def is_number(cell: str) -> bool:
    """Whether it is written as one, with either decimal mark."""
    return any(pattern.fullmatch(_plain(cell)) for pattern in _NUMBER.values())


def number(cell: str, mark: Mark) -> float | None:
    """A finite number, NaN for a missing one, and None for anything else."""
    if is_missing(cell):
        return math.nan
    if not _NUMBER[mark].fullmatch(text := _plain(cell)):
        return None
    value = float(re.sub(f"[{_THOUSANDS[mark]}]", "", text).replace(",", "."))
    return value if math.isfinite(value) else None


def truth(cell: str) -> bool | None:
    value = number(cell.replace(",", "."), ".")
    return bool(value) if value in (0, 1) else TRUTHS.get(_plain(cell).casefold())


def key(name: str) -> str:
    """What a column's name has in common with its other spellings."""
    return re.sub(r"[\s_-]+", "", _plain(name).casefold())


def _plain(cell: str) -> str:
    """Ordinary digits, spaces and minus signs in place of typographic ones."""
    return cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")
