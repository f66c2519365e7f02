"""`site.yaml` and front matter."""

import re

import yaml
from msgspec import Struct

from lessonbake.problems import Problem, ProblemError
from lessonbake.read import values
from lessonbake.read.macro_settings import read_macros
from lessonbake.read.yaml_reader import ODD_SPACES, Located, Shape, YamlReader, located, record, scalar, several
from lessonbake.strings import STRINGS
from lessonbake.words.spelling import did_you_mean, listed

USUAL_TIMEOUT = 30


class Listed(Struct, frozen=True):
    """A lesson in a unit."""

    page: Located
    number: int | None = None  # default: one more than the lesson before


class Unit(Struct, frozen=True):
    title: str = ""
    number: str | None = None
    lessons: tuple[Listed, ...] = ()


class Course(Struct, frozen=True):
    title: str = ""
    description: str = ""
    prefix: str = ""
    units: tuple[Unit, ...] = ()


class SiteSettings(Struct, frozen=True):
    title: str | None = None
    description: str = ""
    url: str | None = None
    logo: Located | None = None
    accent: str | None = None
    css: tuple[Located, ...] = ()
    language: str = "en"
    courses: tuple[Course, ...] = ()
    seed: int = 0
    timeout: float = USUAL_TIMEOUT
    memory: int = 2 * 10**9  # bytes, for each program
    max_settings: int = 500  # of a program's controls
    shared: tuple[Located, ...] = ()  # paths from content/, of which programs get no copy
    world: str = ""  # the simulator's usual one
    browser: str = "on"
    packages: tuple[str, ...] = ()  # that the site hosts for browsers, by pip's names for them
    replay: bool = True
    macros: tuple[tuple[str, str], ...] = ()  # each name, with its backslash, and its TeX
    strings: tuple[tuple[str, str], ...] = ()  # the English, and its translation

    def say(self, text: str) -> str:
        """One of the theme's strings, in the site's own words if it has any."""
        return next((own for english, own in self.strings if english == text), text)


class PageSettings(Struct, frozen=True):
    """The first six are the site's, unless the page sets them."""

    language: str
    seed: int
    timeout: float
    world: str
    browser: str
    replay: bool
    title: Located | None = None
    description: Located | None = None
    author: tuple[str, ...] = ()
    date: str | None = None
    tags: tuple[str, ...] = ()
    draft: bool = False
    notebook: bool = False
    code: str = "show"
    files: tuple[Located, ...] = ()
    macros: tuple[tuple[str, str], ...] = ()  # the site's, and then its own
    is_readable: bool = True


_COLOUR_ADVICE = 'Write it in hexadecimal and in quotes: `accent: "#0b7285"`.'
_COLOUR_AS_COMMENT = re.compile(r"^accent:[ \t]+(#(?:[0-9a-f]{3}){1,2})\b", re.IGNORECASE | re.MULTILINE)


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://[^/?#\[\]]+(/[^?#]*)?", values.url(text)):
        raise ProblemError(
            f"is `{text}`, which pages' addresses cannot be added to", "Write it as `https://host/folder/`."
        )
    return text


def _colour(text: str) -> str:
    if not re.fullmatch(r"#?([0-9a-fA-F]{3}){1,2}", text):
        raise ProblemError(f"is `{text}`, which is not a colour", _COLOUR_ADVICE)
    return "#" + text.removeprefix("#")


def _package(text: str) -> str:
    from lessonbake.read.installed import installed_package, package_imported_as

    if not (package := installed_package(text) or package_imported_as(text)):
        raise ProblemError(f"names `{text}`, which is not installed", "Install it with pip, beside lessonbake.")
    if not package.is_pure_python:
        advice = "Take it out. numpy and matplotlib need no listing, and `browser: cdn` has pandas, scipy and others."
        raise ProblemError(f"names `{text}`, which has compiled code that a browser cannot run", advice)
    return package.name


def _translations(reader: YamlReader, node: yaml.Node) -> tuple[tuple[str, str], ...]:
    if not isinstance(node, yaml.MappingNode):
        raise ProblemError("must be a set of translations", "Write one to a line, as in `Contents: Inhalt`.")
    found: dict[str, str] = {}
    for key, value in node.value:
        english = located(reader, key).text
        if english not in STRINGS:
            advice = did_you_mean(english, STRINGS, f"Its strings are {listed(STRINGS, most=len(STRINGS))}.")
            error = ProblemError(f"the theme has no string `{english}`", advice, english)
        elif english in found:
            error = ProblemError(f"`{english}` is translated twice", "Keep one.", english)
        else:
            found[english] = reader.value(f"`{english}`", value, scalar()) or english
            continue
        reader.problems.append(error.at(reader.file, reader.line(key)))
    return tuple(found.items())


def _tags(reader: YamlReader, node: yaml.Node) -> tuple[str, ...]:
    """`tags: a, b` means what `tags: [a, b]` does."""
    tags: tuple[str, ...] = several(scalar())(reader, node)
    return tuple(tag.strip() for tag in tags[0].split(",")) if isinstance(node, yaml.ScalarNode) else tags


def _listed(reader: YamlReader, node: yaml.Node) -> Listed:
    if not isinstance(node, yaml.MappingNode):
        return Listed(located(reader, node))
    whole_number = values.matching(r"[0-9]{1,6}", "a whole number", "Write only what follows the unit's number.")
    found = reader.fields(node, {"page": located, "number": scalar(lambda text: int(whole_number(text)))})
    if "page" not in found:
        raise ProblemError("names no page", "Write `lesson.md`, or `{page: lesson.md, number: 6}`.")
    return Listed(**found)


_INHERITED: dict[str, Shape] = {
    "language": scalar(values.language),
    **{name: scalar(convert) for name, convert in values.RUN_SETTINGS.items()},
}
_UNIT = {"title": scalar(), "number": scalar(), "lessons": several(_listed)}
_COURSE = {"title": scalar(), "description": scalar(), "prefix": scalar(), "units": several(record(Unit, _UNIT))}
_SITE = {
    "title": scalar(),
    "description": scalar(),
    "url": scalar(_url),
    "logo": located,
    "accent": scalar(_colour),
    "css": several(located),
    "courses": several(record(Course, _COURSE)),
    "strings": _translations,
    "macros": read_macros,
    "memory": scalar(values.memory),
    "max_settings": scalar(values.settings_count),
    "shared": several(located),
    "packages": several(scalar(_package)),
    **_INHERITED,
}
_PAGE = {
    "title": located,
    "description": located,
    "author": several(scalar()),
    "date": scalar(),
    "tags": _tags,
    "draft": scalar(values.flag),
    "notebook": scalar(values.flag),
    "code": scalar(values.one_of("show", "fold", "hide")),
    "files": several(located),
    "macros": read_macros,
    **_INHERITED,
}
# Only a setting on the first line tells front matter from a page that opens with a horizontal rule.
_OPENING = re.compile(r"""\A[ \t\n]*---[ \t]*\n(?=---|(?:[ \t]*(?:\#.*)?\n)*[ \t]*["']?[\w-]+["']?[ \t]*[:=])""")
_MISPLACED = re.compile(
    rf"""((?:\s*<!--(?s:.*?)-->)*+[\s{ODD_SPACES}]*+)(?:-{{3,}}+|\+\+\+|[—–]+-?)[ \t{ODD_SPACES}]*+\n
         (?:```\w*\n)?[\s{ODD_SPACES}]*+(?i:{"|".join(_PAGE)})[ \t{ODD_SPACES}]*[:=]""",
    re.VERBOSE,
)
_CLOSING = re.compile(r"^(?:-{3,}|\.\.\.)[ \t]*$", re.MULTILINE)


def read_site_settings(file: str, text: str, problems: list[Problem]) -> SiteSettings:
    if colour := _COLOUR_AS_COMMENT.search(text):
        line = text.count("\n", 0, colour.start()) + 1
        problems.append(Problem(file, line, "YAML takes this colour for a comment", _COLOUR_ADVICE, colour[1]))
    return SiteSettings(**YamlReader(file, problems).read(text, _SITE) or {})


def read_front_matter(file: str, text: str, site: SiteSettings, problems: list[Problem]) -> tuple[PageSettings, str]:
    """The page's settings, and its text with blank lines in their place."""
    settings = {name: getattr(site, name) for name in (*_INHERITED, "macros")}
    if not (opening := _OPENING.match(text)):
        if misplaced := _MISPLACED.match(text):
            advice = "Put it first in the file, between lines of `---`, as `name: value`, with only plain spaces."
            line = misplaced[1].count("\n") + 1
            problems.append(Problem(file, line, "this front matter would be published as text, and not obeyed", advice))
        return PageSettings(**settings, is_readable=not misplaced), text
    opening_line = opening[0].count("\n")
    if not (closing := _CLOSING.search(text, opening.end())):
        problems.append(
            Problem(file, opening_line, "this front matter is never closed", "End it with a line of `---`.")
        )
        return PageSettings(**settings, is_readable=False), text
    found = YamlReader(file, problems, opening_line + 1).read(text[opening.end() : closing.start()], _PAGE)
    if found and "macros" in found:
        found["macros"] = site.macros + found["macros"]
    body = "\n" * text.count("\n", 0, closing.end()) + text[closing.end() :]
    return PageSettings(**settings | (found or {}), is_readable=found is not None), body


def is_draft(text: str, site: SiteSettings) -> bool:
    """Reads the front matter only of a page that might be one."""
    might_be = re.search(r"(?i:draft)[\"']?\s*:", text) and _OPENING.match(text)
    return bool(might_be) and read_front_matter("", text, site, [])[0].draft
