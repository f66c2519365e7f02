import ast
import os
import runpy
import subprocess
from pathlib import Path

import pytest

import bugbot
from bugbot import host

# Changing the model changes this, and with it the figures in every robot lesson that anyone has written.
DIGEST = "cb625892cbb07300568448f401c34962a82453247c60a00792952f68773823c6"
MAT_DIGEST = "9ec6da1c10b6be08dc16cd608d4f6b7cd15e2490e3b460ba655bfe92f5e0c07b"  # of its runs on the open mat alone

TRAJECTORY = Path(__file__).with_name("trajectory.py")
PYENV = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser()
PYTHONS = sorted(PYENV.glob("versions/3.1[1-9].*/bin/python"))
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
    program = runpy.run_path(str(TRAJECTORY), run_name="__main__")
    assert program["digest"]([program["on_the_mat"](seed) for seed in program["SEEDS"]]) == MAT_DIGEST
    assert capsys.readouterr().out.strip() == DIGEST


@pytest.mark.parametrize("python", PYTHONS, ids=lambda python: python.parents[1].name)
def test_every_python_gives_the_same_bits(python):
    printed = subprocess.check_output([python, "-B", TRAJECTORY], env={"PYTHONPATH": str(PACKAGE.parent)}, text=True)
    assert printed.strip() == DIGEST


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
