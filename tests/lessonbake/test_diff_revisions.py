"""`lessonbake diff`: the revision, its data, and the cache."""

import re

import pytest
import yaml
from driver import REPOSITORY, run
from history import Review, commit, git


def reading(*paths):
    return run(f"found = ' '.join(open(path).read(20).strip(chr(0)) for path in {paths})") + "\nIt found {{ found }}."


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".lessonbake" not in path.parts)
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_a_project_in_a_subfolder_is_compared_with_any_revision_and_nothing_is_touched(project):
    top = project.root.parent
    commit(project, {"../../README": "No lessons yet", "../../.gitattributes": "*.md export-ignore"}, top)
    commit(project, {"index.md": "It is one."}, top)
    git(top, "tag", "first")
    commit(project, {"index.md": "It is two."}, top)
    project.build("It is three.")
    git(top, "add", "--all")
    project.write({"index.md": "It is four."})
    status, before = git(top, "status", "--short"), snapshot(top)
    assert Review(project).shows("It is two.", "It is four.")
    assert Review(project, {}, "first").shows("since first", "It is one.", "It is four.")
    assert Review(project, {}, "HEAD~2").shows("New page: content/index.md")
    assert snapshot(top) == before
    assert git(top, "status", "--short") == status


def test_mistakes_in_the_command(project):
    def refusal(*arguments):
        done = project.command("diff", *arguments)
        assert done.returncode == 2
        return done.stderr

    project.write({"index.md": "Mine"}).environment["GIT_CEILING_DIRECTORIES"] = str(project.root.parent)
    assert "is not in a git repository" in refusal()
    git(project.root, "init")
    assert "no commit yet" in refusal()
    commit(project)
    for ref in ("mian", "--all", "HEAD:content", "HEAD..HEAD", "^HEAD", ""):
        assert f"git knows no commit `{ref}`" in refusal("--", ref)
    assert "is not a page that `diff` wrote" in refusal("-o", "content/index.md")
    assert "cannot be written" in refusal("-o", "nowhere/diff.html")
    assert project.source("index.md") == "Mine"


def test_data_is_the_revisions_where_git_has_it_and_otherwise_todays(project):
    top = project.root.parent / "repository"
    project.root = project.root.rename(top.mkdir() or top / "course")
    paths = ("ignored.txt", "../raw/a.txt", "../../both/kept.txt", "../../both/ignored.txt", "../../../far.txt", "link")
    files = dict(zip((*paths[:-1], "../../linked.txt"), ("a", "b", "old", "c", "d", "early"), strict=True))
    settings = {"site.yaml": "shared: [../../both, ../../../far.txt]", "../../.gitignore": "ignored.*\nraw/"}
    (project.root / "content/link").symlink_to("../../linked.txt")
    lesson = reading(*paths) + "\n\n![Mine](ignored.svg)"
    commit(project, {"index.md": lesson, "ignored.svg": "<svg/>", **files, **settings}, top)
    review = Review(project, {"../../both/kept.txt": "new", "../../linked.txt": "late"})
    assert review.shows("It found a b old c d early.", "It found a b new c d late.")
    assert review.err == ""


def test_old_programs_do_not_change_shared_data_and_large_data_is_not_copied(project):
    settings = {"site.yaml": "shared: [../log, ../../large]", "../.gitignore": "log/", "../log/a.txt": "mine"}
    with open(project.root.parent / "large", "w") as large:
        large.write("big")
        large.truncate(200_000_000)
    spoiling = run("open('../log/a.txt', 'w').write('spoilt')")
    commit(project, {"index.md": spoiling + reading("../../large"), **settings})
    review = Review(project, {"index.md": reading("../../large").replace("It found", "It saw")})
    assert review.shows("It found big.", "It saw big.")
    assert project.source("../log/a.txt") == "mine"


def test_a_submodules_data_is_as_it_was(project):
    data = project.root / "content/data"
    commit(project, {"data/a.txt": "old"}, data)
    commit(project, {"index.md": reading("data/a.txt")})
    commit(project, {"data/a.txt": "new"}, data)
    assert Review(project).shows("It found old.", "It found new.")


def test_a_revision_that_does_not_build_is_compared_as_far_as_it_goes(project):
    lesson = run("x = 6 / {}") + "\nThe answer is {{{{ x }}}} today."
    commit(project, {"index.md": lesson.format(0), "other.md": "It is red."})
    review = Review(project, {"index.md": lesson.format(2), "other.md": "It is blue."})
    assert review.shows("Before, this page did not build", "is ? today", "is 3.0 today", "It is red.", "It is blue.")
    assert re.match(rf"{review.head}:content/index.md:2: warning: .*ZeroDivisionError", review.err)
    assert "6 / 2" not in review.err

    commit(project, {"site.yaml": "seed: none"})
    review = Review(project, {"site.yaml": "seed: 1"})
    assert review.shows("see content/site.yaml:1. That version cannot be shown.")
    assert "Before The answer" not in review.text


@pytest.mark.parametrize("is_built", [False, True])
def test_a_program_runs_only_for_a_version_that_has_no_result(project, is_built):
    def runs(command="diff"):
        project.problems(command, status=0)
        return project.outcome["programs_run"]

    pages = {f"p{number}.md": run(f"print({number})") for number in range(3)}
    own = run("from rules import N") + "\n# Top {{ N }}"
    commit(project, {"index.md": "See [](own.md).", "own.md": own, "rules.py": "N = 1", **pages})
    assert not is_built or runs("build") == 4
    project.write({"rules.py": "N = 2"})
    assert runs() == (1 if is_built else 5)
    assert runs() == 0
    assert Review(project).shows("See Top 1.", "See Top 2.")
    assert runs("build") == 0
    assert project.page("own").shows("Top 2")
    assert Review(project).shows("See Top 1.", "See Top 2.")


def test_a_picture_that_changed_is_found_after_a_build(project):
    commit(project, {"index.md": "![It](a.svg)", "a.svg": "<svg/>"})
    project.build(files={"a.svg": "<svg></svg>"})
    assert len(set(Review(project).values("img", "src"))) == 2


def test_the_workflow_attaches_the_page_even_when_the_lessons_have_errors(project):
    path = REPOSITORY / "generator/lessonbake/starter/dot.github/workflows/publish.yml"
    job = yaml.safe_load(path.read_text())["jobs"]["diff"]
    checkout, *_, command, upload = job["steps"]
    assert ("needs" in job, upload["if"]) == (False, "${{ !cancelled() }}")
    commit(project, {"index.md": "It is red."})
    commit(project, {"index.md": "It is blue.", "bad.md": "{{ nothing }}"})
    depth, origin = checkout["with"]["fetch-depth"], project.root
    project.root = origin.parent / "clone"
    git(origin, "clone", f"--depth={depth}", origin.as_uri(), project.root)
    assert Review(project, {}, *command["run"].split()[2:], status=1).shows("It is red.", "It is blue.")
    assert (project.root / upload["with"]["path"]).is_file()
