"""The suite's warm start falls back on slow ways without a word, so these say when it has stopped working."""

import subprocess
import sys

import pytest
from driver import REPOSITORY, run

WHO_STARTED_IT = """
    import os, psutil
    worker = psutil.Process(os.getppid())
    print([any(word.endswith("warm.py") for word in each.cmdline()) for each in (worker, worker.parent())])
"""


@pytest.mark.parametrize(
    ("change", "is_warm"),
    [
        (lambda project: project.environment.update(GAIN="2"), True),
        (lambda project: project.environment.update(TZ="FAR-14"), False),
        (lambda project: project.unprivileged(), False),
        (lambda project: project.cold(), False),
    ],
    ids=["a program's variable", "a variable that is read at the start", "a restriction", "asked for"],
)
def test_a_worker_is_a_fork_unless_the_test_needs_new_processes(project, change, is_warm):
    change(project)
    assert project.build(run(WHO_STARTED_IT)).shows(str([is_warm, is_warm]))


def test_all_that_commands_need_can_be_loaded_ahead():
    code = "import warm; warm._load_for_commands(None)"
    done = subprocess.run([sys.executable, "-c", code], cwd=REPOSITORY / "tests", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
