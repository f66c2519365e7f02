"""YAML read as typed, with a line for every problem.

Every scalar stays text until its setting says what it is, so `title: No` and `number: 8.10` mean what they say.
"""

import bisect
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from lessonbake.problems import Problem, ProblemError
from lessonbake.words.spelling import did_you_mean, listed

MAX_VALUES = 100_000  # aliases count each time that they are used
ODD_SPACES = "\xa0\u2002-\u200b\u202f\u3000\ufeff"  # for a character class; they come with text that is pasted

_ODD_SPACE = re.compile(rf"^[ -]*+(?:\w++:?+ *+)?([{ODD_SPACES}])(?:(?<!\w.)|(?=:))", re.MULTILINE)

Shape = Callable[["YamlReader", yaml.Node], Any]
"""Turns a node into a setting's value. Raises ProblemError, to follow the setting's name."""


class Located(NamedTuple):
    text: str
    line: int


class _TooMuch(Exception):
    pass


@dataclass
class YamlReader:
    file: str
    problems: list[Problem]
    first_line: int = 1
    _values_read: int = field(default=0, init=False)
    _line_ends: list[int] = field(default_factory=list, init=False)  # YAML counts more characters as such than editors

    def read(self, text: str, shapes: Mapping[str, Shape]) -> dict[str, Any] | None:
        """The settings that are right, or None if it is not YAML."""
        before, self._line_ends = len(self.problems), [end.start() for end in re.finditer("\n", text)]
        settings = self._settings(text, shapes)
        if not (odd := _ODD_SPACE.search(text)):
            return settings
        line = self._line_at(odd.start())
        if settings is None or any(each.line == line for each in self.problems[before:]):  # YAML stumbles further on
            message = f"this line has a {unicodedata.name(odd[1]).lower()}, which YAML does not take for a space"
            self.problems[before:] = [Problem(self.file, line, message, "Retype it with plain spaces.", odd[1])]
        return settings

    def _settings(self, text: str, shapes: Mapping[str, Shape]) -> dict[str, Any] | None:
        try:
            node = _composed(text)
            return self.fields(node, shapes) if node else {}
        except yaml.MarkedYAMLError as error:
            self.problems.append(self._syntax_problem(text, error))
        except yaml.reader.ReaderError as error:
            line = self._line_at(error.position)
            self.problems.append(Problem(self.file, line, "this line holds a control character", "Retype it."))
        except (RecursionError, _TooMuch):
            message = f"these settings nest too deeply, or hold more than {MAX_VALUES:,} values"
            self.problems.append(Problem(self.file, self.first_line, message, "Write them out more plainly."))
        except ProblemError as error:
            self.problems.append(Problem(self.file, self.first_line, f"this {error.message}", error.advice))
        return None

    def line(self, node: yaml.Node) -> int:
        return self._line_at(node.start_mark.index)

    def _line_at(self, offset: int) -> int:
        return self.first_line + bisect.bisect_left(self._line_ends, offset)

    def fields(self, node: yaml.Node, shapes: Mapping[str, Shape]) -> dict[str, Any]:
        if not isinstance(node, yaml.MappingNode):
            example = next(iter(shapes))
            raise ProblemError(
                "must be a set of settings", f"Write one to a line, as in `{example}: …`, with the space."
            )
        found: dict[str, Any] = {}
        lines: dict[str, int] = {}
        for key, value in node.value:
            typed = key.value if isinstance(key, yaml.ScalarNode) else "?"
            name = typed.lower()
            if name not in shapes:
                advice = did_you_mean(name, shapes, f"The settings here are {listed(shapes)}.")
                self.problems.append(Problem(self.file, self.line(key), f"unknown setting `{typed}`", advice, typed))
            elif name in lines:
                message = f"`{name}` is set twice, here and on line {lines[name]}"
                self.problems.append(Problem(self.file, self.line(key), message, "Keep one.", typed))
            else:
                lines[name] = self.line(key)
                is_blank = value.value == "" and not value.style
                if not is_blank and (setting := self.value(f"`{name}`", value, shapes[name])) is not None:
                    found[name] = setting
        return found

    def value(self, name: str, node: yaml.Node, shape: Shape) -> Any:
        """None if it is wrong."""
        self._values_read += 1
        if self._values_read > MAX_VALUES:
            raise _TooMuch
        try:
            return shape(self, node)
        except ProblemError as error:
            self.problems.append(Problem(self.file, self.line(node), f"{name} {error.message}", error.advice))
            return None

    def _syntax_problem(self, text: str, error: yaml.MarkedYAMLError) -> Problem:
        never_closed = error.context_mark and re.search("quoted scalar|flow|simple key", error.context or "")
        mark = error.context_mark if never_closed else error.problem_mark
        index = text.count("\n", 0, mark.index if mark else 0)
        line = text.split("\n")[index]
        if "\t" in line:
            advice = "YAML takes spaces here, not tabs."
        elif "escape" in (error.problem or ""):
            advice = "Between double quotes a backslash starts an escape. Use single quotes, and `/` in a path."
        elif line.startswith("```"):
            advice = "Remove the lines of backticks that came with it."
        elif setting := re.match(r"[\s-]*(\w+): +([^\"'].*: .*|[{*&!|>%@`].*|.*:\s*)$", line):
            value = setting[2].strip().replace("'", "''")
            advice = f"Put the value in quotes: {setting[1]}: '{value}'"
        else:
            advice = "Write `name: value`, close every quote and bracket, and indent the items of a list alike."
        return Problem(self.file, self.first_line + index, f"this is not valid YAML: {error.problem}", advice)


def _composed(text: str) -> yaml.Node | None:
    loader = yaml.BaseLoader(text)
    try:
        return loader.get_single_node()
    except (ValueError, OverflowError):  # which PyYAML lets through from `chr`
        raise yaml.MarkedYAMLError(problem="this escape is no character", problem_mark=loader.get_mark()) from None


def located(reader: YamlReader, node: yaml.Node) -> Located:
    if not isinstance(node, yaml.ScalarNode):
        raise ProblemError("must be a single value", "If it is text that starts with `{` or `[`, put it in quotes.")
    try:  # JSON spells an emoji as two escapes, which PyYAML leaves apart
        text = node.value.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeDecodeError:
        raise ProblemError("has an escape that is only half of a character", "Type the character itself.") from None
    return Located(text.strip(), reader.line(node) + (node.style in ("|", ">")))


def scalar(convert: Callable[[str], object] = str) -> Shape:
    return lambda reader, node: convert(located(reader, node).text)


def several(shape: Shape) -> Shape:
    """A list, or one item alone."""

    def read(reader: YamlReader, node: yaml.Node) -> tuple[Any, ...]:
        nodes = node.value if isinstance(node, yaml.SequenceNode) else [node]
        items = (reader.value("this item", item, shape) for item in nodes)
        return tuple(item for item in items if item is not None)

    return read


def record(make: Callable[..., object], shapes: Mapping[str, Shape]) -> Shape:
    return lambda reader, node: make(**reader.fields(node, shapes))
