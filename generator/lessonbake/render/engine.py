"""Jinja, set up for the theme."""

import functools
from pathlib import Path
from typing import NamedTuple

import jinja2
from jinja2.bccache import Bucket


class Bytecode(jinja2.BytecodeCache):
    """Compiling the templates takes longer than all the rest of rendering one page. Jinja checks what it is given."""

    def __init__(self) -> None:
        self.by_key: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.by_key.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.by_key[bucket.key] = bucket.bytecode_to_string()


class Engine(NamedTuple):
    environment: jinja2.Environment
    bytecode: Bytecode


@functools.lru_cache(maxsize=1)
def engine_for(own: Path, default: Path, templates: tuple[tuple[str, bytes], ...]) -> Engine:
    """A new one whenever the templates have changed. `theme/NAME` is the theme's own, even if it has been replaced."""
    loaders = [
        jinja2.FileSystemLoader([own, default], encoding="utf-8-sig"),
        jinja2.PrefixLoader({"theme": jinja2.FileSystemLoader(default)}),
    ]
    bytecode = Bytecode()
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=bytecode,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return Engine(environment, bytecode)
