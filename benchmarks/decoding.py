"""The time and memory that reading a large image takes, each in a process of its own (Linux).

python -m benchmarks.decoding [FORMAT...]
"""

import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from PIL import Image

from generation.ink import images
from generation.ink.errors import InputError
from generation.ink.photos import decoding
from tests.support import photos
from tests.support.letters import letter, painted, saved

# The format, megapixels, mode and options of each. The first two are photos of squared paper.
FILES = [
    ("JPEG", 12, "photo", {"quality": 92}),
    ("HEIF", 12, "photo", {"quality": 50, "enc_params": {"preset": "ultrafast"}}),
    ("JPEG", 108, "RGB", {}),
    ("JPEG", 108, "RGB", {"progressive": True, "subsampling": 0}),
    ("JPEG", 24, "RGB", {"progressive": True, "subsampling": 0}),
    ("PNG", 108, "RGBA", {"compress_level": 1}),
    ("PNG", 36, "RGBA", {"compress_level": 1}),
    ("GIF", 24, "P", {}),
    ("TIFF", 12, "RGBA", {"compression": "tiff_adobe_deflate", "strip_size": 2**30}),
    ("WEBP", 11, "RGBA", {"method": 0}),
    ("AVIF", 11, "RGBA", {"speed": 10}),
    ("JPEG2000", 6, "RGBA", {}),
]


def made(kind: str, megapixels: int, mode: str, options: dict) -> bytes:
    size = tuple(round(side * (megapixels / 12) ** 0.5) for side in (4000, 3000))
    if mode != "photo":
        return saved(
            painted().convert(mode).resize(size, Image.Resampling.NEAREST), kind, **options
        )
    rng = np.random.default_rng(0)
    image = decoding.decode(photos.scene(letter(), "squared on a desk", rng).content).image
    noise = Image.effect_noise(size, 40).convert("RGB")
    return saved(Image.blend(image.resize(size), noise, 0.1), kind, **options)


def measured(content: bytes, memory: int) -> str:
    """The growth of the process's peak memory, and the least processor time of three readings."""
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, times = _peak(), []
    try:
        for _ in range(3):
            start = time.process_time()
            images.examine(decoding.decode(content, memory=memory))
            times.append((time.process_time() - start, _peak() - before))
    except InputError as error:
        return f"refused at {_peak() - before:.0f} MB: {error}"
    return f"{times[0][1]:.0f} MB, {min(times)[0]:.2f} s"


def _peak() -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def main() -> None:
    context = get_context("forkserver")
    context.set_forkserver_preload(["__main__", "generation.ink.images"])
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for file in (each for each in FILES if each[0] in sys.argv[1:] or not sys.argv[1:]):
            content = made(*file)
            result = pool.submit(measured, content, decoding.WEB_MEMORY).result()
            print(*file, f"({len(content) / 1e6:.1f} MB): {result}", flush=True)


if __name__ == "__main__":
    main()
