"""Change every piece of text that a Result may put on a page."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any

from lessonbake.messages.outputs import Chart
from lessonbake.messages.results import BlockResult, Result


def with_texts_changed(result: Result, change: Callable[[str], str]) -> Result:
    def changed(value: Any) -> Any:
        if isinstance(value, str):
            return change(value)
        if type(value) in (tuple, list):
            return type(value)(map(changed, value))
        if isinstance(value, dict):
            return {key: changed(item) for key, item in value.items()}
        if isinstance(value, Result):
            return replace(
                value, **{name: changed(getattr(value, name)) for name in ("blocks", "kept", "failure", "mark")}
            )
        if isinstance(value, Chart):
            lines, points = ({change(name): each[name] for name in each} for each in (value.lines, value.points))
            texts = {name: changed(getattr(value, name)) for name in ("across", "up", "alt", "caption")}
            return replace(value, lines=lines, points=points, **texts)
        if isinstance(value, BlockResult):
            return replace(value, outputs=changed(value.outputs), answers=changed(value.answers))
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{field.name: changed(getattr(value, field.name)) for field in fields(value)})
        return value

    whole: Result = changed(result)
    return whole


def encodable(text: str) -> str:
    """With a quote mark for half of a surrogate pair, which a Python string can hold and no UTF-8 file can."""
    return text.encode(errors="replace").decode()
