"""An author's world, from YAML to the text that its simulator starts from."""

from lessonbake.problems import Problem
from lessonbake.running import simulators


def read_world(file: str, text: str, problems: list[Problem]) -> str | None:
    """None if it is faulty, with the reasons added to `problems`."""
    return simulators.with_worlds().read_world(file, text, problems)
