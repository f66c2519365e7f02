import ast
import runpy
from pathlib import Path

import pytest

import bugbot
from bugbot import host

# Changing the model changes this, and with it the figures in every robot lesson that anyone has written.
DIGEST = "43bb8b15476ae3cbe4a5474623318ded3477c0530ff326c15b6fb02c9d7ff81f"

PACKAGE = Path(bugbot.__file__).parent
ALLOWED_MODULES = {"bugbot", "sys", "typing", "collections", "json", "os", "types"}
EXACT_MATHS = {"sqrt", "floor", "inf", "isfinite"}
UNPORTABLE_BUILTINS = {"sum", "pow", "set", "frozenset", "hash", "id", "complex", "__import__"}


def unportable(node):
    match node:
        case ast.Pow() | ast.Set() | ast.SetComp():
            return True
        case ast.Name(id=name):
            return name in UNPORTABLE_BUILTINS
        case ast.ImportFrom(module="math", names=names):
            return any(alias.name not in EXACT_MATHS for alias in names)
        case ast.ImportFrom(module=module):
            return module.partition(".")[0] not in ALLOWED_MODULES
        case ast.Import(names=names):
            return any(alias.name.partition(".")[0] not in ALLOWED_MODULES for alias in names)
    return False


def offending_lines(source):
    nodes = ast.walk(ast.parse(source))
    return [node.lineno for node in nodes if hasattr(node, "lineno") and offends(node)]


def offends(node):
    return unportable(node) or unportable(getattr(node, "op", None))


def test_a_whole_trajectory_keeps_its_bits(capsys):
    runpy.run_path(str(Path(__file__).with_name("trajectory.py")), run_name="__main__")
    assert capsys.readouterr().out.strip() == DIGEST


def test_extra_reads_change_neither_the_path_nor_later_readings():
    def run(extra_reads):
        host.start(5)
        bugbot.connect()
        for step in range(50):
            bugbot.drive(60, 10, step)
            bugbot.wait(0.033)
            for read in extra_reads:
                read()
        return host.truth(), bugbot.imu(), bugbot.position(), bugbot.velocity()

    assert run([]) == run([bugbot.imu, bugbot.heading, bugbot.position, bugbot.velocity, bugbot.battery])


@pytest.mark.parametrize("path", sorted(PACKAGE.rglob("*.py")), ids=lambda path: str(path.relative_to(PACKAGE)))
def test_the_source_uses_only_portable_operations(path):
    assert offending_lines(path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    "source",
    ["x ** 2", "x **= 2", "sum(xs)", "{'a', 'b'}", "import math", "from math import sin", "from random import gauss"],
)
def test_the_source_check_notices(source):
    assert offending_lines(source) == [1]
