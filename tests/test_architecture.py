"""Imports run one way, as docs/architecture.md says."""

import ast
import re
import sys

import pytest
from driver import REPOSITORY

STAGES = [
    *(
        "layout",
        "strings",
        "problems",
        "windows",
        "signatures",
        "words",
        "messages",
        "drawing",
        "running",
        "simulation",
        "stand_ins",
    ),
    *(
        "in_browser",
        "document",
        "read",
        "workers",
        "baking",
        "locks",
        "for_browser",
        "render",
        "outside",
        "publish",
        "cache",
        "preview",
    ),
    *("comparing", "revisions", "pipeline", "commands", "terminal", "cli"),
]


def imported_by(path):
    files = path.rglob("*.py") if path.is_dir() else [path.with_suffix(".py")]
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_imports_only_from_those_before_it(stage):
    names = imported_by(REPOSITORY / "generator/lessonbake" / stage)
    assert {name.split(".")[1] for name in names if name.startswith("lessonbake.")} <= {
        *STAGES[: STAGES.index(stage) + 1]
    }


def test_the_simulator_needs_only_the_standard_library():
    assert {name.split(".")[0] for name in imported_by(REPOSITORY / "sim/bugbot")} - sys.stdlib_module_names == {
        "bugbot"
    }


def test_every_package_is_a_stage():
    assert {path.parent.name for path in (REPOSITORY / "generator/lessonbake").glob("*/__init__.py")} <= {*STAGES}


def test_the_core_does_not_know_the_robot():
    for path in (REPOSITORY / "generator/lessonbake").rglob("*.py"):
        assert not re.search(r"""bugbot|["'](robot|plots)["']""", path.read_text(encoding="utf-8")), path
