"""Benchmarks and tests share `tests.support`, and nothing else."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imported(folder):
    """The dotted name of all that the folder's files import."""
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_tests_never_import_benchmarks():
    assert [name for name in imported("tests") if name.startswith("benchmarks")] == []


def test_benchmarks_reach_no_test_code_but_the_support_package():
    names = [*imported("benchmarks"), *imported("tests/support")]
    assert {name.split(".")[1] for name in names if name.startswith("tests.")} == {"support"}
