"""Makes PNGs equally long, since file size gave the machine away in 2015.

The filler goes inside the compressed stream, so the files also agree in where they end and in the
length of every chunk. To learn more one must decode the picture, which judges see anyway.
"""

import io
from collections.abc import Iterator, Sequence

from PIL.PngImagePlugin import ChunkStream, putchunk

SIGNATURE = 8  # bytes that open a PNG
CHECKSUM = 4  # bytes that close each chunk
ZLIB_HEADER = 2  # bytes
# Deflate blocks that hold nothing (RFC 1951): a stored one, and a fixed one and then a stored one.
FIVE_BYTES = b"\x00\x00\x00\xff\xff"
SIX_BYTES = b"\x02\x00\x00\x00\xff\xff"
LEAST_FILLER = 20  # bytes; from here up, fives and sixes make every length


def equalised(pngs: Sequence[bytes]) -> list[bytes]:
    """The same pictures, which must share a size and a palette, as files of one length."""
    files = [list(_chunks(png)) for png in pngs]
    streams = [b"".join(data for name, data in chunks if name == b"IDAT") for chunks in files]
    length = max(map(len, streams)) + LEAST_FILLER
    return [
        _written(png[:SIGNATURE], dict(chunks) | {b"IDAT": _filled(stream, length)})
        for png, chunks, stream in zip(pngs, files, streams, strict=True)
    ]


def _chunks(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    file = io.BytesIO(png)
    file.seek(SIGNATURE)
    reader = ChunkStream(file)
    while file.tell() < len(png):
        name, _, length = reader.read()
        yield name, file.read(length + CHECKSUM)[:length]


def _filled(stream: bytes, length: int) -> bytes:
    blocks, sixes = divmod(length - len(stream), len(FIVE_BYTES))
    filler = SIX_BYTES * sixes + FIVE_BYTES * (blocks - sixes)
    return stream[:ZLIB_HEADER] + filler + stream[ZLIB_HEADER:]


def _written(signature: bytes, chunks: dict[bytes, bytes]) -> bytes:
    file = io.BytesIO()
    for name, data in chunks.items():
        putchunk(file, name, data)
    return signature + file.getvalue()
