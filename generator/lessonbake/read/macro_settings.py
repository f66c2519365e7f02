"""`macros:`, in `site.yaml` or front matter."""

import re

import yaml

from lessonbake.problems import ProblemError
from lessonbake.read.tex_size import too_large
from lessonbake.read.yaml_reader import YamlReader, located

_ADVICE = "Write one to a line, in single quotes, as in `R: '\\mathbb{R}'`."


def read_macros(reader: YamlReader, node: yaml.Node) -> tuple[tuple[str, str], ...]:
    """Each name, with its backslash, and its TeX."""
    if not isinstance(node, yaml.MappingNode):
        raise ProblemError("must be a set of names and their TeX", _ADVICE)
    found: dict[str, str] = {}
    for key, value in node.value:
        typed = located(reader, key).text
        name = "\\" + typed.removeprefix("\\")
        if not re.fullmatch(r"\\(?:[a-zA-Z]+|[0-9])", name):
            error = ProblemError(f"`{typed}` cannot name a macro", "Use only the letters A to Z.", typed)
        elif name in found:
            error = ProblemError(f"the macro `{name}` is defined twice", "Keep one.", typed)
        else:
            found[name] = reader.value(f"the macro `{name}`", value, _tex) or ""
            continue
        reader.problems.append(error.at(reader.file, reader.line(key)))
    return tuple(found.items())


def _tex(reader: YamlReader, node: yaml.Node) -> str:
    if isinstance(node, yaml.SequenceNode) and len(node.value) == 2:  # MathJax's `[TeX, number of arguments]`
        node = node.value[0]
    tex = located(reader, node).text
    if (
        isinstance(node, yaml.ScalarNode)
        and node.style == '"'
        and re.search(r"[\0-\x1f\x85\xa0\u2028\u2029]", node.value)
    ):
        raise ProblemError("lost a backslash to the double quotes around it", _ADVICE)
    if re.search(r"\{\{\s", tex):
        raise ProblemError("holds a quote", "Define it in a formula instead, with `\\newcommand`.")
    braces = re.sub(r"\\.", "", tex)
    if braces.count("{") != braces.count("}") or too_large(tex):
        raise ProblemError("has a brace without a partner, or is too large", _ADVICE)
    return tex
