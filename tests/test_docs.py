"""The examples in the README and the manual give what they say they give."""

import re

import pytest
from driver import REPOSITORY

DOCS = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
TEXT = "\n".join(path.read_text(encoding="utf-8") for path in DOCS)
# A lesson, and then perhaps a block quote of what the page says.
EXAMPLES = re.findall(
    r"^````markdown\n(.*?)^````\n(?:\n[^`\n#]*\n)??(?:\n> ([^\n]*)|(?!\n[^`\n#]*\n\n> ))", TEXT, re.M | re.S
)

# A helper or a world that examples use starts with its name, as a comment.
FILES = dict(re.findall(r"^```(?:python|yaml)\n# (\w+\.(?:py|yaml))\n(.*?)^```", TEXT, re.M | re.S))


def test_every_example_is_found():
    assert len(EXAMPLES) == TEXT.count("````markdown") == 1 + sum(bool(result) for _, result in EXAMPLES)


@pytest.mark.parametrize(("lesson", "result"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_builds(project, lesson, result):
    assert project.build(lesson, {name: text for name, text in FILES.items() if name in lesson}).shows(result)


def test_the_table_of_formats(project):
    quotes, results = zip(*re.findall(r"^\| `(\{\{.*\}\})` \| (.*) \|$", TEXT, re.M), strict=True)
    assert project.build(" ¦ ".join(quotes)).text == "index " + " ¦ ".join(results)


def test_the_readmes_error_is_the_real_one(project):
    project.write({"index.md": EXAMPLES[0][0].replace("171", "161")})
    assert project.command("build").stderr.partition("\n\n")[0] + "\n```" in TEXT


def test_links_between_the_docs_lead_somewhere():
    for path in DOCS:
        prose = re.sub(r"(`+).*?\1", "", path.read_text(encoding="utf-8"), flags=re.S)
        for target in re.findall(r"\]\(([\w/]+\.md)", prose):
            assert (path.parent / target).exists(), (path.name, target)


def test_the_manuals_lock_is_the_real_one(project):
    project.accept(next(lesson for lesson, result in EXAMPLES if result == "It is out by 4.2."))
    assert f"```yaml\n{project.source('index.lock')}```" in TEXT


def test_the_lesson_with_data(project):
    lesson = re.search(r"^~~~markdown\n(.*?)^~~~", TEXT, re.M | re.S)[1]
    project.build(files={"lessons/marks.md": lesson, "data/marks.csv": "score\n1\n2"})
    assert project.page("lessons/marks").shows("The 2 scores.", "The scores in Figure 1 average 1.5.")
