"""`lessonbake new`, and the tutorial that starts from it."""

import json
import re

import pytest
import yaml
from driver import REPOSITORY

from lessonbake.commands import new


def test_a_new_project_passes_check_and_builds(project):
    done = project.cold().command("new", ".")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Wrote content/lessons/dice.lock" in done.stdout
    assert project.problems("check --strict", status=0) == []
    project.build()
    assert project.page("lessons/robot").shows("1.1", "Speed 50", "In three seconds", "Task Stop at the wall")
    assert project.page("lessons/dice").shows("seven is the commonest")
    assert "/site/" in (project.root / ".gitignore").read_text()
    workflow = yaml.safe_load((project.root / ".github/workflows/publish.yml").read_text())
    commands = [step["run"] for step in workflow["jobs"]["build"]["steps"] if "run" in step]
    assert commands.index("lessonbake check --strict") < commands.index("lessonbake build")
    assert workflow["jobs"]["publish"]["needs"] == "build"
    assert not re.search(r"^[^#]|/tmp|" + re.escape(str(REPOSITORY)), (project.root / "requirements.txt").read_text())


def test_it_never_overwrites(project):
    (project.root / "my course").mkdir()
    (project.root / "my course/.gitignore").write_text("mine")
    done = project.command("new", "my course")
    assert "Kept your own .gitignore" in done.stdout
    assert "cd 'my course'" in done.stdout
    assert (project.root / "my course/.gitignore").read_text() == "mine"

    project.write({"notes.md": "mine"})
    done = project.command("new", ".")
    assert (done.returncode, "already has files" in done.stderr) == (2, True)
    assert [path.name for path in (project.root / "content").iterdir()] == ["notes.md"]
    assert project.command("new", "content/notes.md/inside").returncode == 2


@pytest.mark.parametrize(
    ("url", "expected"),
    [("https://example.com/x.git", "lessonbake @ git+https://example.com/x.git@abc"), ("file:///home/me/x", None)],
)
def test_the_workflow_gets_the_commit_that_made_the_project(tmp_path, monkeypatch, url, expected):
    (metadata := tmp_path / "lessonbake-1.dist-info").mkdir()
    (metadata / "direct_url.json").write_text(json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}}))
    monkeypatch.syspath_prepend(tmp_path)
    assert new._own_requirement() == expected


def test_the_tutorial_does_what_it_says(project):
    text = (REPOSITORY / "docs/tutorial.md").read_text(encoding="utf-8")
    lesson, *added = re.findall(r"^````markdown\n(.*?)^````\n", text, re.M | re.S)
    exercise = "\n".join(added)
    reports = re.findall(r"^```text\n(.*?)^```\n", text, re.M | re.S)
    assert project.cold().command("new", ".").returncode == 0
    listing = re.search(r"```yaml\n(.*?)\n```", text, re.S)[1]
    project.write({"site.yaml": re.sub(" +lessons: .*", listing, project.source("site.yaml"))})
    project.accept(files={"lessons/heights.md": f"{lesson}\n{exercise}"})
    for height, command, report in zip(("181", "161"), ("check", "build"), reports, strict=True):
        project.write({"lessons/heights.md": f"{lesson.replace('171', height)}\n{exercise}"})
        assert report in project.command(command).stderr
