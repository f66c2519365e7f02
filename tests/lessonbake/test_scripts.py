"""The theme's scripts: how they are published, and that their types are those of the Python that they talk to."""

import collections.abc
import dataclasses
import json
import re
import types
import typing

import pytest
from driver import REPOSITORY, run, task

from lessonbake.for_browser.pins import EDITOR, PYODIDE
from lessonbake.in_browser import messages, page

TYPEDEF = re.compile(r"@typedef \{(.*?)\} (\w+)\s", re.S)
TYPEDEFS = {
    name: " ".join(re.sub(r"(?m)^ \*", "", written).split())
    for path in (REPOSITORY / "templates/types").glob("*.js")
    for written, name in TYPEDEF.findall(path.read_text(encoding="utf-8"))
}
PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", type(None): "null"}


def fields_of(name):
    """Of a typedef, each with its type."""
    return dict(re.findall(r"(\w+\??): (.*?)(?=,? \}$|, \w+\??: )", TYPEDEFS[name]))


def as_javascript(kind):
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if kind == page.Json:  # of those that the page is told about, only a job is untyped in Python
        return "Job"
    if origin is typing.Literal:
        return " | ".join(map(json.dumps, arguments))
    parts = [as_javascript(each) for each in arguments if each is not ...]
    if origin in (typing.Union, types.UnionType):
        return " | ".join(parts)
    if origin in (list, collections.abc.Sequence) or ... in arguments:
        return f"({parts[0]})[]" if " | " in parts[0] else f"{parts[0]}[]"
    if origin is tuple:
        return f"[{', '.join(parts)}]"
    if origin is dict:
        return f"Record<{', '.join(parts)}>"
    return PLAIN.get(kind) or kind.__name__


def records_in(kind):
    """The types with fields that it is made of. A live quote only passes through the page."""
    has_fields = (typing.is_typeddict(kind) or dataclasses.is_dataclass(kind)) and kind is not page.LiveQuote
    inner = typing.get_type_hints(kind).values() if has_fields else typing.get_args(kind)
    return {*[kind] * has_fields}.union(*map(records_in, inner))


SHARED = sorted(records_in(messages.Request) | records_in(messages.Reply), key=lambda kind: kind.__name__)


@pytest.mark.parametrize("name", ["Request", "Reply"])
def test_both_sides_know_the_same_messages_and_each_has_a_tag_of_its_own(name):
    union = getattr(messages, name)
    assert TYPEDEFS[name] == as_javascript(union)
    tags = [tag for kind in typing.get_args(union) for tag in typing.get_args(typing.get_type_hints(kind)["type"])]
    assert len(set(tags)) == len(tags) >= len(typing.get_args(union))


@pytest.mark.parametrize("kind", SHARED, ids=lambda kind: kind.__name__)
def test_both_sides_give_a_message_the_same_fields(kind):
    assert fields_of(kind.__name__) == {name: as_javascript(each) for name, each in typing.get_type_hints(kind).items()}


def test_the_pages_data_has_the_fields_that_scripts_expect(project):
    lesson = task(starter="x = 0", solution="x = 1", mark="assert program.x")
    project.build("# {{ p.x }}\n" + run("x = 1", "id=p") + lesson, {"site.yaml": "browser: cdn"})
    [data] = (json.loads(data) for path, data in project.published().items() if path.startswith("_programs/"))
    [program], [quote] = data["programs"], data["quotes"]
    whole = {"PageData": data, "Setup": data["setup"], "ProgramData": program, "TaskData": data["tasks"][0]}
    whole |= {"QuoteData": quote, "SourceLink": quote["sources"][0], "Repeat": data["repeats"][0]}
    for name, found in whole.items():
        assert {field.rstrip("?") for field in fields_of(name)} == set(found), name
    assert set() < set(fields_of("Job")) <= set(program["job"])
    assert set() < set(fields_of("BlockJob")) <= set(program["job"]["blocks"][0])


def test_scripts_are_checked_against_the_releases_that_readers_get():
    pinned = {package.name: package.integrity for package in (PYODIDE, *EDITOR)}
    wanted = json.loads((REPOSITORY / "package.json").read_bytes())["devDependencies"].keys() & pinned
    locked = json.loads((REPOSITORY / "package-lock.json").read_bytes())["packages"]
    assert {"pyodide", "@codemirror/view"} <= wanted
    assert {name: locked[f"node_modules/{name}"]["integrity"] for name in wanted}.items() <= pinned.items()
    assert [name for name, package in locked.items() if "resolved" in package] == []  # any registry serves


def version_of(project):
    return re.search(r"theme\.css(\?v=\w+)", project.page().markup)[1]


def test_every_address_in_the_themes_scripts_has_the_version_which_any_file_changes(project):
    project.build("Home")
    scripts = [data.decode() for path, data in project.published().items() if path.endswith(".js")]
    addresses = [address for script in scripts for address in re.findall(r"""["'`](\.\.?/\w.*?)["'`]""", script)]
    assert {"./worker.js", "./run.css", "./search.css", "./run/page.js"} < {each.split("?")[0] for each in addresses}
    assert [address for address in addresses if not address.endswith(version_of(project))] == []
    assert [script for script in scripts if "/**" in script or "@param" in script] == []
    assert not (project.site / "_theme/types").exists()

    before = version_of(project)
    project.build(files={"../templates/run/run.css": "b {}"})
    assert not project.publishes(before)


def test_a_projects_own_scripts_get_versions_and_are_otherwise_left_alone(project):
    script = """/** @license Mine */
        import { say } from'../run/dom.js¦';
        import "./other.js¦";
        export * from "./other.js¦";
        const later = import( "../replay.js¦"), picture = new URL("é.svg¦", import.meta.url);
        const text = `
        // not a comment
        `;
        import("./absent.js"), import("./other.js?own"), import("https://a.example/other.js"), import("other.js");
        fetch("./other.js"), new URL("./other.js", location);
    """
    own = {"mine/main.js": script.replace("¦", ""), "mine/other.js": "", "mine/é.svg": "", "types/a.js": "// Kept"}
    project.build("Home", {f"../templates/{name}": text for name, text in own.items()})
    assert project.published()["_theme/mine/main.js"].decode() == script.replace("¦", version_of(project))
    assert project.published()["_theme/types/a.js"] == b"// Kept"
