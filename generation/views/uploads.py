"""An uploaded image, read as the commands read it, with what a page shows of that reading."""

import base64
import io
import threading
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from django.http import HttpRequest
from PIL import Image
from pydantic import BaseModel, Field, model_validator

from generation.ink import images, svg
from generation.ink.errors import InputError
from generation.ink.framing import as_image, centred
from generation.ink.photos import decoding
from generation.ink.picture import Picture
from generation.web.payloads import read_form

PREVIEW = 640  # px a side

Share = Annotated[float, Field(ge=0, le=1)]

_decoding = threading.Lock()  # one image at a time, so that WEB_MEMORY bounds the process


class Adjustments(BaseModel):
    """What the visitor has said about the image, having seen how it was read."""

    left: Share = 0
    top: Share = 0
    right: Share = 1
    bottom: Share = 1
    ink: Literal["", "dark", "light"] = ""
    confirmed: bool = False

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if min(self.right - self.left, self.bottom - self.top) < 0.01:
            raise ValueError("the crop is empty")
        return self


@dataclass(frozen=True)
class Upload:
    character: Picture | None  # None if the visitor must first crop, invert or confirm
    reading: dict[str, Any]  # for reading.js


def read_upload(request: HttpRequest) -> Upload:
    """The character in the request's image, cropped to its ink. The photo itself is never kept."""
    if not (file := request.FILES.get("image")):
        raise InputError("Choose an image.")
    asked = read_form(request.POST, Adjustments)
    crop = asked.left, asked.top, asked.right, asked.bottom
    with _decoding:
        decoded = decoding.decode(file.read(), crop, decoding.WEB_MEMORY)
        found = images.examine(decoded, asked.ink == "light" if asked.ink else None)
        refusal = found.refusal or _refusal(found.picture)
        character = centred(found.picture)
    shown = {
        "photo": _preview(decoded.image) if crop == decoding.WHOLE else None,
        "figure": svg.figure(character),
        "ink": "light" if found.light_ink else "dark",
        "refusal": refusal,
        "doubt": "" if refusal or asked.confirmed else found.doubt,
    }
    return Upload(None if refusal or shown["doubt"] else character, shown)


def _refusal(picture: Picture) -> str:
    try:
        as_image(picture)
    except InputError as error:
        return str(error)
    return ""


def _preview(image: Image.Image) -> str:
    """As a data address: a browser cannot show every format, nor pick an animation's frame."""
    small, buffer = image.copy(), io.BytesIO()
    small.thumbnail((PREVIEW, PREVIEW))
    small.save(buffer, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
