"""A sound project with one file damaged at random gives problems at real lines, and never a crash.

These call the stages directly. For a longer run, set FUZZ to the number of tries for each file, and FUZZ_SEED.
"""

import functools
import os
import random
import re

import pytest
from driver import assert_problems, run, task

from lessonbake.baking.gather import BakedPage
from lessonbake.baking.plan import Plan
from lessonbake.baking.typed import typed_numbers
from lessonbake.locks import review
from lessonbake.locks.file import as_text
from lessonbake.locks.record import as_lock
from lessonbake.pipeline.stages import Pipeline
from lessonbake.read.site import read_site
from lessonbake.render.theme import Theme
from lessonbake.terminal.problem import described
from lessonbake.terminal.progress import ProgressBar
from lessonbake.workers.runner import Runner

TRIES, SEED = int(os.environ.get("FUZZ", "80")), int(os.environ.get("FUZZ_SEED", "0"))
pytestmark = pytest.mark.filterwarnings("ignore:::<unknown>")  # Python's, about the damaged code

PROGRAM = "from bugbot import *\nK = 1  # gain\nprint(K)\nfor n in range(60): plot('a', n)\nplot('b', 1)"
FILES = {
    "index.md": "---\ntitle: 'T {{ p.K }}'\ntags: [a, b]\nfiles: ['*.csv']\ndate: 2026-01-02\n---\n# H {#h}\n"
    + run(PROGRAM, 'id=p world=room.yaml caption="C {{ K }}" label=fig-a seed=2')
    + run("K = 2", "like=p fold")
    + '{{ K:.1f }} {{ in p: K!r }} {{ p(K=3).K }} {{ page("b.md").q.x }} [so]{check="K < 3"} [2.5]{.fixed} 3.5\n'
    + "[](b.md#top) ![d](d.csv) `{{ K }}`{.quote} $x^{{ K }}$[^n] <img src='d.csv' srcset='d.csv 2x'>\n\n[^n]: N\n\n"
    + "$$\\frac{a}{b}$$ {#eq-a}\n\n| a |\n|---|\n| {{ K | 1 }} |\n\n> [!NOTE]\n> - [ ] a\n\n"
    + "::: faq\n## Q\nA\n:::\n\n::: lessons\n- [](b.md)\n:::\n\n"
    + task('seeds=1 after=p title="T"', starter="", solution="y = K", mark="assert program.y == solution.y"),
    "b.md": run("x = 1", "id=q"),
    "d.csv": "1",
    "site.yaml": "title: S\nurl: https://a.example/\naccent: '#0b7285'\nlanguage: en\nmemory: 1 GB\ntimeout: 20\n"
    "strings: {Search: Find}\ncourses:\n  - title: C\n    prefix: U\n    units:\n"
    "      - {title: U, number: 2, lessons: [{page: b.md, number: 3}]}\n",
    "room.yaml": "extends: wall\nnoise: 0.5\nstart: {at: [0, 0], heading: -10 to 10}\nwalls:\n  - name: door\n"
    "    points: [[-50, 90], [20, 90]]\nboxes: {at: [25, 25], from: door, size: [20, 10], angle: 0 to 45}\n",
}
JUNK = [*"\n\r\t \0\x0b\x0c\x1b\x85\xa0\u2028\ufeff\ufdd0\\/%'\"`{}[]()<>|$*&!#:=-.,~?²٣İß😀", "", "\n\n", "    "]
JUNK += ["{{", "}}", ":::", "```", "---", "&a ", "*a", "!!x ", '"\\ud800"', "&#0;", "&#xD800;", "%00", "%ff", "../"]
JUNK += ["9" * 400, "9" * 5000, "1e999", "nan", "-0", "a" * 300, "(" * 300, "-" * 1500, ".x" * 900, "lambda:", "yield"]


def damaged(text, rng):
    pieces = re.findall(r"\w+|\s+|.", text) if rng.random() < 0.8 else text.splitlines(keepends=True)
    for _ in range(rng.randint(1, 4)):
        place, other = rng.randrange(len(pieces) + 1), rng.choice(rng.choice([JUNK, pieces or JUNK]))
        pieces[place : place + rng.choice([0, 1, 1, 3])] = [other]
    return "".join(pieces)


@pytest.fixture
def baked(project):
    project.write(FILES)
    with Runner(project.root) as runner:
        pipeline = Pipeline(project.root, runner, ProgressBar(None))
        batch = pipeline.bake(pipeline.select([]))
    assert pipeline.outcome.problems + batch.problems == []
    return batch


def problems_of_each_damage(project, name, find_problems):
    rng, sound, refused = random.Random(SEED), project.source(name), 0
    assert find_problems() == []
    for _ in range(TRIES):
        project.write({name: (text := damaged(sound, rng))})
        problems = find_problems()
        refused += bool(problems)
        for problem in problems:
            assert problem.advice
            assert described(problem, project.root).encode()
            assert 1 <= problem.line <= len(re.split(r"\r\n?|\n", text)) or problem.file != f"content/{name}", problem
    return refused


@pytest.mark.parametrize("name", ["index.md", "site.yaml", "room.yaml"])
def test_a_damaged_source(project, name, monkeypatch):
    monkeypatch.setattr("lessonbake.pipeline.stages.Theme", functools.cache(Theme))  # which is slow to compile

    def find_problems():
        pipeline = Pipeline(project.root, Runner(project.root), ProgressBar(None))
        site, problems = pipeline.site, pipeline.outcome.problems
        pages = list(site.pages.values())
        plan = Plan(site, problems, pages)
        plan.jobs()
        for page in pages:
            typed_numbers(page, plan.programs[page.path], {})
        unrun = {page.path: BakedPage({}, {}) for page in pages}
        return problems + pipeline.proofread(unrun)

    assert TRIES / 4 < problems_of_each_damage(project.write(FILES), name, find_problems) < TRIES


def test_a_lock_whose_numbers_cannot_be_used(project):
    project.accept(run(PROGRAM))
    lock = project.source("index.lock")
    for unsound in (lock.replace("floor 6e-02", "floor 6e-400"), lock.replace("60 values", "9" * 5000 + " values")):
        assert_problems(project.problems("check", files={"index.lock": unsound}), ("index.lock:1", "damaged"))


def test_a_damaged_lock(project, baked):
    record = next(record for record in baked.records() if record.page.path == "index.md")
    site = read_site(project.write({"index.lock": as_text(as_lock(record))}).root, [])

    def find_problems():
        return list(review.drift_problems(review.lock_status(site, record)))

    assert TRIES / 2 < problems_of_each_damage(project, "index.lock", find_problems) < TRIES
