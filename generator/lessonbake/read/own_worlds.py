"""A world for an author's own simulator. Only that knows what its settings mean, so each keeps its text and line."""

import json
import re
from collections.abc import Mapping
from typing import Any

import yaml

from lessonbake.layout import CONTENT
from lessonbake.problems import Problem, ProblemError
from lessonbake.read.yaml_reader import Shape, YamlReader, located
from lessonbake.running.own_simulation import OWN_WORLD, Setting

_NAMES_A_SIMULATOR = re.compile(r"""^["']?simulator["']? *:""", re.MULTILINE)


def is_own(text: str) -> bool:
    return bool(_NAMES_A_SIMULATOR.search(text))


def read_own_world(file: str, text: str, problems: list[Problem]) -> str | None:
    """None if it is faulty, with the reasons added to `problems`."""
    found: list[Problem] = []
    fields = _AnySettings(file, found).read(text, {}) or {}
    if not found and not (named := fields.get("simulator", {"line": 1})).get("text"):
        advice = "Write the name that your simulator gives to `simulation.world`, as in `simulator: epidemic`."
        found.append(Problem(file, named["line"], "`simulator` must be a name", advice))
    problems += found
    return None if found else OWN_WORLD + json.dumps({"file": file.removeprefix(f"{CONTENT}/"), "fields": fields})


class _AnySettings(YamlReader):
    def fields(self, node: yaml.Node, shapes: Mapping[str, Shape]) -> dict[str, Any]:
        if not isinstance(node, yaml.MappingNode):
            raise ProblemError("must be a set of settings", "Write one to a line, as in `people: 200`, with the space.")
        found: dict[str, Setting] = {}
        for key, value in node.value:
            name, line = located(self, key).text, self.line(key)
            if name in found:
                message = f"`{name}` is set twice, here and on line {found[name]['line']}"
                self.problems.append(Problem(self.file, line, message, "Keep one.", name))
            found[name] = {**(self.value(f"`{name}`", value, _setting) or {}), "line": line}
        return found


def _setting(reader: YamlReader, node: yaml.Node) -> Setting:
    if isinstance(node, yaml.MappingNode):
        return {"line": reader.line(node), "fields": reader.fields(node, {})}
    if isinstance(node, yaml.SequenceNode):
        return {"line": reader.line(node), "items": [reader.value("this item", each, _setting) for each in node.value]}
    return {
        "line": reader.line(node),
        "text": located(reader, node).text,
        "is_quoted": bool(getattr(node, "style", None)),
    }
