"""One Markdown file as a Page."""

import posixpath
import re
from collections.abc import Collection
from typing import Any

from markdown_it.token import Token

from lessonbake.layout import CONTENT
from lessonbake.problems import Problem
from lessonbake.read.fences import find_fences
from lessonbake.read.model import Labelling, Page, Place, Program
from lessonbake.read.options import BlockOptions
from lessonbake.read.outline import read_headings, shape_containers, take_own_anchors
from lessonbake.read.programs import Fence, ProgramReader
from lessonbake.read.prose import ProseReader
from lessonbake.read.settings import PageSettings, SiteSettings, read_front_matter
from lessonbake.read.syntax.parser import lesson_markdown
from lessonbake.read.syntax.tokens import MAX_NESTING
from lessonbake.read.tasks import read_tasks


def read_page(path: str, text: str, site: SiteSettings) -> Page:
    problems: list[Problem] = []
    return read_body(path, *read_front_matter(f"{CONTENT}/{path}", text, site, problems), problems)


def read_body(path: str, settings: PageSettings, body: str, problems: list[Problem]) -> Page:
    """`body` has blank lines in place of the front matter, and `problems` are those found there."""
    file = f"{CONTENT}/{path}"
    env: dict[str, Any] = {}
    tokens = lesson_markdown().parse(body, env)
    if deep := next((token for token in tokens if token.level + token.nesting >= MAX_NESTING and token.map), None):
        message = f"lists and block quotes are nested too deeply here; the limit is {MAX_NESTING // 2 - 1} lists"
        problems.append(Problem(file, (deep.map or [0])[0] + 1, message, "Flatten them."))

    fences = find_fences(file, tokens, problems)
    programs, shown = ProgramReader(file, settings, problems).read(fences)
    prose = ProseReader(file, shown, env.get("references", {}), problems)
    tasks = read_tasks(file, tokens, programs, settings, problems)
    for token in tokens:
        if token.type == "container_open" and "task" in token.meta:
            task = tasks[token.meta["task"]]
            prose.label(task.id, task.line)
            token.children = prose.markdown(task.title, task.line)
    take_own_anchors(tokens, prose)
    _check_footnotes(file, env, problems)
    title = prose.phrase(*settings.title) if settings.title else ()
    description = prose.phrase(*settings.description) if settings.description else ()
    for token in tokens:
        if token.type == "blocks" and token.map:
            token.meta["places"] = shown[token.map[0] + 1]
        prose.read_block(token)
    tokens = [token for token in tokens if not _was_only_a_comment(token)]
    labellings = _labellings(fences, programs, shown, prose)
    headings = read_headings(tokens, prose)
    shape_containers(file, tokens, problems)
    _check_references(file, tokens, prose.anchors, problems)

    file_name = posixpath.splitext(posixpath.basename(path))[0]
    return Page(
        path=path,
        settings=settings,
        body=body,
        title=title or (headings[0].text if headings else ()) or (file_name,),
        description=description,
        tokens=tokens,
        programs=programs,
        tasks=tasks,
        quotes=tuple(dict.fromkeys(prose.quotes)),
        labellings=labellings,
        headings=headings,
        equations=prose.equations,
        anchors=frozenset(prose.anchors),
        problems=tuple(problems),
    )


def _check_footnotes(file: str, env: dict[str, Any], problems: list[Problem]) -> None:
    used = {note["label"] for note in env.get("footnotes", {}).get("list", {}).values()}
    first_lines: dict[str, int] = {}
    for label, line in env["defined_footnotes"]:
        if first_lines.setdefault(label, line) != line:
            message = f"footnote `[^{label}]` is already written on line {first_lines[label]}"
            problems.append(Problem(file, line, message, "Give one of them another name."))
        elif label not in used:
            message = f"nothing refers to footnote `[^{label}]`, so it is left out"
            problems.append(Problem(file, line, message, f"Put `[^{label}]` in the text, or remove it.").as_warning())


def _check_references(file: str, tokens: list[Token], anchors: Collection[str], problems: list[Problem]) -> None:
    """Quarto's and Pandoc's way to refer to a label."""
    for token in (token for token in tokens if token.type == "inline" and "@" in token.content):
        words = " ".join(child.content for child in token.children or [] if child.type == "text")
        for found in re.finditer(r"(?<![\w@])@((?:fig|tbl|tab|eq|sec)-[\w-]*\w)", words):
            if found[1] in anchors and f"\\{found[0]}" not in token.content:
                line = (token.map or [0])[0] + 1 + token.content.partition(found[0])[0].count("\n")
                message = f"`{found[0]}` would be shown as typed"
                problems.append(Problem(file, line, message, f"Write `[](#{found[1]})`.", found[0]))


def _was_only_a_comment(token: Token) -> bool:
    return token.type == "html_block" and all(
        isinstance(each, str) and not each.strip() for each in token.meta["pieces"]
    )


def _labellings(
    fences: list[Fence], programs: tuple[Program, ...], shown: dict[int, tuple[Place, ...]], prose: ProseReader
) -> tuple[Labelling, ...]:
    """A `like=` fence has those that its blocks inherit, and then its own."""
    labellings = []

    def add(options: BlockOptions, places: tuple[Place, ...], line: int, is_inherited: bool) -> None:
        if options.label:
            prose.label(options.label, line)
        if options.alt is not None or options.caption is not None or options.label:
            alt = None if options.alt is None else prose.phrase(options.alt, line, places[-1])
            caption = None if options.caption is None else prose.markdown(options.caption, line, places[-1])
            labellings.append(Labelling(places, line, alt, caption, options.label, is_inherited))

    for fence in fences:
        own, line = fence.block.options, fence.block.fence
        if programs[shown[line][0].program].like is not None and own.like:
            for place in shown[line]:
                add(programs[place.program].blocks[place.block].options, (place,), line, is_inherited=True)
        add(own, shown[line], line, is_inherited=False)
    return tuple(labellings)
