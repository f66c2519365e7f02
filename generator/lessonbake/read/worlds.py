"""An author's world, from YAML to the text that its simulator starts from."""

from lessonbake.problems import Problem
from lessonbake.read.own_worlds import is_own, read_own_world
from lessonbake.running import simulators


def read_world(file: str, text: str, problems: list[Problem]) -> str | None:
    """None if it is faulty, with the reasons added to `problems`."""
    read = read_own_world if is_own(text) else simulators.with_worlds().read_world
    return read(file, text, problems)
