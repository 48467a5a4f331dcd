"""The manual's links lead somewhere, and its examples run."""

import re
import shlex
import sys
from pathlib import Path

import nbformat
import pytest

from tests.support.manual import FENCED, code_blocks
from turing import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
# The studies page's two programs are run by the tests of uploads and of installed generators.
WITH_PYTHON = [p for p in PAGES if "```python" in p.read_text() and p.name != "studies.md"]
NOTEBOOK_CELLS = [cell.source for cell in nbformat.read(ROOT / "docs/tour.ipynb", 4).cells]


def name(page):
    return str(page.relative_to(ROOT))


def blocks(page, language):
    return code_blocks(page.read_text(), language)


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in re.findall(r'(?:\]\(|src=")(?!\w+:)([^\s)"]+)', text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def test_broken_links_are_noticed(tmp_path):
    (page := tmp_path / "a.md").write_text(
        "# It's `here`\n[a](#its-here) [b](a.md#gone) ![c](c.png) [d](https://example.org)"
    )
    assert list(broken_links(page)) == ["a.md#gone", "c.png"]


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_and_images_resolve(page):
    assert list(broken_links(page)) == []


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where a reader is after the first commands of docs/commands.md."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(made := tmp_path_factory.mktemp("examples"))
        for line in blocks(ROOT / "docs/commands.md", "sh")[0].splitlines():
            patch.setattr(sys, "argv", shlex.split(line, comments=True))
            cli.main()
        yield made


def test_the_first_commands_write_what_they_name(folder):
    named = re.findall(r"--out (\S+)", blocks(ROOT / "docs/commands.md", "sh")[0])
    assert named and all((folder / file).stat().st_size for file in named)


@pytest.mark.parametrize("page", WITH_PYTHON, ids=name)
def test_python_examples_run(page, folder):
    namespace = {}
    for number, code in enumerate(blocks(page, "python"), 1):
        if code.strip() not in NOTEBOOK_CELLS:  # which its own test runs
            exec(compile(code, f"{name(page)}, example {number}", "exec"), namespace)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_python_examples_use_only_the_public_names(page):
    code = "".join(blocks(page, "python"))
    assert re.findall(r"(?:from|import) (?:generation|judging|turing)\b.*", code) == []
