"""A world's settings, each read as the kind of value that its default is."""

import copy
import math
import re
from collections.abc import Collection
from types import SimpleNamespace
from typing import Any

from lessonbake.running import own_simulation, simulators
from lessonbake.running.own_simulation import Setting, WorldError
from lessonbake.words.spelling import did_you_mean, listed

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_WHOLE = re.compile(r"[-+]?[0-9]{1,100}")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def world(simulator: str, /, **defaults: Any) -> SimpleNamespace:
    """The settings in the program's world, whose file starts `simulator: NAME`, with defaults for the rest."""
    current, values = own_simulation.current, copy.deepcopy(defaults)
    if not (own := current.own_world()):
        if current.world and current.world not in (other := simulators.with_worlds()).worlds:
            raise ValueError(f"this program's world is for the {other.name}. Start its file `simulator: {simulator}`")
        return SimpleNamespace(**values)
    settings = own["fields"]
    if (named := settings.pop("simulator")["text"]) != simulator:
        raise WorldError("simulator", f"is `{named}`, but the program uses `{simulator}`", "Make them the same.")
    for name, setting in settings.items():
        if name not in defaults:
            advice = did_you_mean(name, defaults, f"Its settings are {listed(defaults) or 'none'}.")
            raise WorldError(name, f"is not a setting of `{simulator}`", advice)
        values[name] = _value(name, setting, defaults[name])
    return SimpleNamespace(**values)


def _value(name: str, setting: Setting, like: Any) -> Any:
    """Where `like` is None, it is of whatever kind it looks."""
    text: str | None = setting.get("text")
    is_bare = text is not None and not setting["is_quoted"]
    if "items" in setting and isinstance(like, list | tuple | None):
        items = [_value(name, item, _typical(like or ())) for item in setting["items"]]
        return tuple(items) if isinstance(like, tuple) else items
    if "fields" in setting and isinstance(like, dict | None):
        like = like or {}
        fields = setting["fields"].items()
        return {key: _value(key, item, like.get(key, _typical(like.values()))) for key, item in fields}
    if text is not None:
        if text.lower() in _FLAGS and (isinstance(like, bool) or (like is None and is_bare)):
            return _FLAGS[text.lower()]
        if _WHOLE.fullmatch(text) and (type(like) is int or (like is None and is_bare)):
            return int(text)
        is_number = _DECIMAL.fullmatch(text) and math.isfinite(float(text))
        if is_number and (isinstance(like, float) or (like is None and is_bare)):
            return float(text)
        if isinstance(like, str | None):
            return None if like is None and is_bare and text in ("", "null", "~") else text
    found = (
        f"`{text}`" if text else "a list" if "items" in setting else "a set of settings" if text is None else "blank"
    )
    raise WorldError(
        name, f"has {found} where it needs {_kind_of(name, like)}", f"Write one like `{like}`.", setting["line"]
    )


def _typical(items: Collection[Any]) -> Any:
    """The first, if all are of one kind."""
    return next(iter(items)) if len({*map(type, items)}) == 1 else None


def _kind_of(name: str, like: Any) -> str:
    kinds = {bool: "true or false", int: "a whole number", float: "a number", str: "text", dict: "a set of settings"}
    if kind := (kinds | {list: "a list", tuple: "a list"}).get(type(like)):
        return kind
    raise TypeError(f"a world cannot set `{name}`, which is a {type(like).__name__}. Give world() a plainer default")
