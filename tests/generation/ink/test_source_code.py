import pytest

from generation.ink.source_code import source_hash

MODEL = """\
import generation.plain
from generation.hand import pen, springs
from generation.named import GAIN

def later():
    from judging.lazy import X
"""
IMPORTED = [
    "generation/__init__.py",
    "generation/plain.py",
    "generation/named.py",
    "generation/hand/__init__.py",
    "generation/hand/pen.py",
    "generation/hand/springs/__init__.py",
    "generation/deep.py",
    "judging/lazy.py",
]
FILES = dict.fromkeys([*IMPORTED, "generation/unused.py"], "GAIN = 1\n") | {
    "generation/model.py": MODEL,
    "generation/hand/__init__.py": "from generation import deep, model\n",
}


def hashed(root, edited=None, newline="\n"):
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "GAIN = 2\n" * (name == edited), newline=newline)
    return source_hash(root / "generation/model.py", root)


@pytest.mark.parametrize("name", ["generation/model.py", *IMPORTED])
def test_a_constant_in_any_imported_file_changes_the_hash(name, tmp_path):
    assert hashed(tmp_path / "a") != hashed(tmp_path / "b", name)


def test_place_line_endings_and_unused_files_do_not(tmp_path):
    assert hashed(tmp_path / "a") == hashed(tmp_path / "b", "generation/unused.py", "\r\n")
