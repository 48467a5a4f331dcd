import io
import struct
import zipfile

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from PIL import Image, ImageOps

from generation.ink import files, sheets
from generation.ink.errors import InputError, InputWarning
from generation.ink.framing import as_character
from generation.ink.images import read_image
from generation.ink.photos.decoding import FORMATS, WEB_MEMORY, decode, opened
from tests.support.letters import letter, marks, overlap, painted, saved

SMALL = painted("F", 96, 6)
INK = np.asarray(SMALL.convert("L")) < 128


def zipped(path, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("kind", sorted({*FORMATS} - {"PSD"}))  # Pillow writes no PSD
def test_an_image_is_known_by_its_content(kind):
    [named] = files.decode("letter.txt", saved(SMALL, kind))
    assert overlap(named.ink.mask, INK) > 0.9


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_crop_is_of_the_image_as_it_is_shown(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    noise = np.random.default_rng(0).integers(0, 255, (40, 80, 3), np.uint8)
    content = saved(Image.fromarray(noise), exif=exif)
    shown = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
    crop = (0.125, 0.25, 0.5, 0.875)
    assert np.array_equal(
        decode(content, crop).image, shown.crop(np.multiply(crop, shown.size * 2).tolist())
    )


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animation_is_its_finished_drawing_even_if_it_ends_blank(kind):
    blank, begun = Image.new("RGB", SMALL.size, "white"), SMALL.copy()
    begun.paste("white", (40, 0, 96, 96))
    content = saved(begun, kind, save_all=True, append_images=[SMALL, blank], lossless=True)
    assert (read_image(content).mask == INK).all()


def test_our_own_movie_reads_back():
    assert marks(as_character(read_image(sheets.gif([letter("P")]))).mask) == (1, 1)


def test_later_pages_are_not_dropped_in_silence():
    with pytest.warns(InputWarning, match=r"scan\.tif: Only the first of its 2 pages"):
        files.decode("scan.tif", saved(SMALL, "TIFF", save_all=True, append_images=[SMALL]))


def claiming_108_megapixels(**options):
    content = bytearray(saved(SMALL, "JPEG", **options))
    at = content.index(struct.pack(">BHH", 8, *SMALL.size))
    content[at : at + 5] = struct.pack(">BHH", 8, 9000, 12000)
    return bytes(content)


def test_a_huge_jpeg_is_decoded_small_or_else_refused():
    with opened(claiming_108_megapixels(), WEB_MEMORY) as image:
        assert image.size == (1500, 1125)
    plain = claiming_108_megapixels()
    at = plain.index(b"\xff\xda")
    channel_by_channel = plain[:at] + b"\xff\xda\0\x08\x01\x01\0\0\x3f\0" + plain[at + 14 :]
    for content in (claiming_108_megapixels(progressive=True), channel_by_channel):
        with pytest.raises(InputError, match=r"progressive JPEG .* 200 MB: 108 .* limit is \d\d\."):
            decode(content, memory=WEB_MEMORY)


def test_a_command_names_what_a_zip_had_that_it_skipped(tmp_path, capsys):
    contents = {
        "a.HEIC": saved(SMALL, "JPEG"),
        "b": saved(SMALL),
        "README.txt": "Mine",
        "c.pdf": "%",
    }
    path = zipped(tmp_path / "some.zip", contents)
    with pytest.warns(InputWarning):
        assert [named.name for named in files.read(path)] == ["a", "b"]
    with pytest.raises(CommandError, match="nobody"):  # it stops before it loads a model
        call_command("exemplars", path, model="nobody", out=tmp_path / "x.png")
    assert f"Warning: {path}: Skipped README.txt, c.pdf." in capsys.readouterr().err


def test_files_with_one_stem_get_names_of_their_own(tmp_path):
    names = ("a/1.png", "b/1.png", "b/2.png", "b/3.gif", "b/3.png")
    path = zipped(tmp_path / "some.zip", dict.fromkeys(names, saved(SMALL)))
    assert [named.name for named in files.read(path)] == ["a/1", "b/1", "2", "b/3.gif", "b/3.png"]


@pytest.mark.parametrize(
    ("raw", "name"), [("あ".encode(), "あ"), ("e\u0301".encode(), "é"), (b"\x82t\x82", "été")]
)
def test_a_name_in_a_zip_is_utf_8_if_it_can_be(tmp_path, raw, name):
    path = zipped(tmp_path / "mac.zip", {"QQQ.png": saved(SMALL)})
    path.write_bytes(path.read_bytes().replace(b"QQQ.png", raw + b".png"))
    assert [named.name for named in files.read(path)] == [name]
