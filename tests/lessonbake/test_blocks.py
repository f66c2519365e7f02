"""Which fences run, and what their options do."""

import pytest
from driver import assert_problems, run


def test_fences_run_wherever_markdown_allows_one(project):
    page = project.build(
        "1. Item\n\n   ```python run\n   print(1 * 111)\n   ```\n\n> ```python run\n> print(2 * 111)\n> ```\n\n"
        "::: details More\n```python run\nprint(3 * 111, '''\n:::\n''')\n```\n:::\n\n"
        "````markdown\n```python run\nprint(4 * 111)\n```\n````\n\n"
        "<!--\n```python run\nprint(5 * 111)\n```\n-->\n\n```python\nprint(6 * 111)\n```\n"
    )
    assert project.outcome["programs_run"] == 3
    assert page.shows("111", "222", "333 :::")
    assert not any(text in page.markup for text in ("444", "555", "666", "5 * 111"))


def test_harmless_spellings(project):
    page = project.build(
        "``` Python  RUN  ID=a\nx = 1\n```\n~~~py run, id = 'b', Fold\nx = 2\n~~~\n"
        '```python3 quiet run id="c" timeout=5s\nx = 3\n```\n{{a.x}} {{  b.x  }} {{ c.x }}'
    )
    assert page.text.endswith("1 2 3")


def test_slips_in_the_info_string(project):
    slips = {
        "python run contine": "Did you mean `continue`?",
        "python run lable=x": "Did you mean `label=`?",
        "python run fold hide": "cannot both stand",
        "python run hide=true": "takes no value",
        "python run id": "needs a value",
        "python run id=my-fit": "`my_fit`",
        "python run id=math": "a meaning of its own",
        "python run seed=-1": "not a seed",
        "python run timeout=soon": "not a time",
        "python run world=moon": "`mat`, `track`, `wall`, or name a file",
        "python run browser=maybe": "Choose from",
        'python run alt="no end': "straight quote mark",
        "python run alt=“curly words”": "straight quote mark",
        "python run label=1": "not a label",
        "pyhton run": "Did you mean `python`?",
        "bash run": "only Python",
        "run python": "after the language",
        "python rnu": "meant to run",
        "{python}": "meant to run",
        "python hide": "Add `run`",
        "python solution": "not inside a task",
    }
    problems = project.fail("".join(f"```{info}\n1 / 0\n```\n" for info in slips))
    assert_problems(problems, *((f"index.md:{1 + 3 * line}", words) for line, words in enumerate(slips.values())))


@pytest.mark.parametrize(
    ("page", "line", "words"),
    [
        ("Text\n\n```python run\nprint(1)\n\nMore text.\n", 3, "never closed"),
        ("- ```python run\n  print(1)\n\nText\n", 1, "never closed"),
        ("```python run\nx = 1\n\nText\n\n```python run\ny = 2\n```\n", 1, "still open at the block on line 6"),
        ("```text\nx\n\n```python run hide\nKEY = 1\n```\n", 1, "still open at the block on line 4"),
        ("<details>\n```python run hide\nKEY = 1\n```\n</details>\n", 2, "blank line"),
        ("<div>\n~~~py solution\nKEY = 1\n~~~\n</div>\n", 2, "blank line"),
        ("Text\n\n    ```python run hide\n    KEY = 1\n    ```\n", 3, "indented too far"),
        ('```python run caption="`x`"\nKEY = 1\n```\n', 1, "fence with `~~~`"),
    ],
)
def test_a_block_that_markdown_would_swallow(project, page, line, words):
    assert_problems(project.fail(page), (f"index.md:{line}", words))


def test_how_blocks_join_into_programs(project):
    assert_problems(
        project.fail(
            run("x = 1", "continue") + run("x = 1", "id=a") + run("x", "continue id=b") + run("x", "continue seed=1")
            + run("x = 1", "id=a") + run("y = 1") + run("print(y)")
        ),
        ("index.md:1", "no program above"),
        ("index.md:7", "A program has one name"),
        ("index.md:10", "Move it to line 4"),
        ("index.md:13", "already named `a`"),
        ("index.md:20", "add `continue` on line 19"),
    )  # fmt: skip


def test_fold_hide_quiet_and_volatile(project):
    page = project.build(
        run("print(1 * 111)", 'fold="<Sums>"')
        + run("print(2 * 111)", "hide")
        + run("print(3 * 111)", "quiet volatile browser=off")
    )
    assert page.text == "index <Sums> 1 line print(1 * 111) 111 222 print(3 * 111)"
    assert page.values("details", "class") == ["code folded"]


def test_the_pages_default_for_code(project):
    page = project.build("---\ncode: hide\n---\n" + run("print(1 * 111)") + run("print(2 * 111)", "show"))
    assert page.text == "index 111 print(2 * 111) 222"


def test_a_notebook_continues_and_shows_last_values(project):
    cells = ["x = 6", "x * 7", "'text'", "x * 111;  # quietly", "None", "[{'a': x}]", "display([{'b': 2}])"]
    cells += ["import matplotlib.pyplot as plt\nplt.plot([1, x])"]
    page = project.build(
        "---\nnotebook: true\ncode: hide\n---\n" + "".join(map(run, cells)) + run("", "id=n") + "{{ n.x }}"
    )
    assert page.text == "index 42 'text' a 6 b 2 6"
    assert len(page.values("img", "src")) == project.outcome["programs_run"] == 1


def test_raises_shows_the_authors_own_traceback(project):
    code = "import json\ndef read(): return json.loads('{')\nprint('before')\nread()"
    page = project.build(run(code, "raises=ValueError") + run("print('after', 1 + 1)", "continue"))
    assert page.shows(
        'before Traceback (most recent call last): File "program.py", line 4, in <module> read()',
        'File "program.py", line 2, in read',
        "json.decoder.JSONDecodeError: Expecting",
        "after 2",
    )
    assert page.text.count("File ") == 2
    assert project.build(run("print(1", "raises=SyntaxError")).shows("SyntaxError: '(' was never closed")


def test_raises_must_come_true(project):
    assert_problems(
        project.fail(run("int('1')", "raises=ValueError") + run("1 / 0", "raises=ValueError")),
        ("index.md:1", "raised nothing"),
        ("index.md:5", "write `raises=ZeroDivisionError`"),
    )


def test_input_is_echoed(project):
    page = project.build(run("n = int(input('How far? '))\nprint(input('Sure? ') * n)", 'hide input="2\\nyes"'))
    assert "How far? 2\nSure? yes\nyesyes" in page.markup
    assert_problems(project.fail(run("input()\ninput()", "input=1")), ("index.md:3", 'input="35\\nyes"'))


def test_a_blocks_setting_beats_the_pages_which_beats_the_sites(project):
    code = "import random\nprint([seed for seed in range(9) if random.Random(seed).getstate() == random.getstate()])"
    files = {"site.yaml": "seed: 1", "a.md": "---\nseed: 2\n---\n" + run(code, "hide") + run(code, "hide seed=0")}
    assert project.build(run(code, "hide"), files).shows("[1]")
    assert project.page("a").shows("[2] [0]")
