"""A fence's info string: whether the fence runs, and with what options."""

import keyword
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lessonbake.problems import Slip
from lessonbake.read import values
from lessonbake.runtime.spelling import did_you_mean, listed, nearest

PYTHON = ("python", "py", "python3", "py3")


@dataclass(frozen=True)
class BlockOptions:
    id: str | None = None
    continues: bool = False
    like: str | None = None
    code: str | None = None  # show, fold or hide
    fold_title: str = "Code"
    quiet: bool = False
    volatile: bool = False
    raises: str | None = None
    input: str | None = None
    alt: str | None = None
    caption: str | None = None
    label: str | None = None
    seed: int | None = None
    timeout: float | None = None
    world: str | None = None
    browser: str | None = None


def _program_name(text: str) -> str:
    if keyword.iskeyword(text) or text in ("math", "page"):
        raise Slip(f"cannot be `{text}`, which has a meaning of its own in quotes", "Choose another name.")
    if not text.isidentifier():
        suggestion = re.sub(r"\W+|^(?=\d)", "_", text)
        raise Slip(f"is `{text}`, which a quote could not use", f"Name it as a Python variable: `{suggestion}`, say.")
    return text


_FLAGS: dict[str, tuple[str, object]] = {
    "continue": ("continues", True),
    "show": ("code", "show"),
    "fold": ("code", "fold"),
    "hide": ("code", "hide"),
    "quiet": ("quiet", True),
    "volatile": ("volatile", True),
}
_VALUED: dict[str, Callable[[str], object]] = {
    "id": _program_name,
    "like": _program_name,
    "raises": values.matching(r"[\w.]+", "an error's name", "Write one, as in `raises=ValueError`."),
    "input": lambda text: re.sub(r"\\([n\\])", lambda escape: "\n" if escape[1] == "n" else "\\", text) + "\n",
    "alt": str,
    "caption": str,
    "label": values.label,
    **values.RUN_SETTINGS,
}
_TASK_ROLES = ("starter", "solution", "mark")
_WORD = re.compile(
    r"""(?P<name>[^\s=,]+)
        (?:\s*=\s*(?:(?P<mark>["'])(?P<quoted>(?:\{\{.{0,2000}?\}\}|\\.|(?!(?P=mark)).)*+)(?P=mark)|(?P<bare>[^\s,]*)))?
    """,
    re.VERBOSE,
)
_RUNNING_FENCE = re.compile(
    r"^[ \t>]*(?:(?:[-+*]|\d+[.)])[ \t]+)?(`{3,}|~{3,})"
    rf"[ \t]*(?:{'|'.join(PYTHON)})(?:[ \t]+\S+)*?[ \t]+(?:run|solution)\b",
    re.IGNORECASE | re.MULTILINE,
)


def running_fences(text: str) -> list[re.Match[str]]:
    """The lines of `text` that look as if they open a block. Group 1 is the backticks or tildes."""
    return list(_RUNNING_FENCE.finditer(text))


def read_info(info: str) -> tuple[BlockOptions | None, list[Slip]]:
    """The options that are right, or None for a fence that does not run; and the slips."""
    words = list(_WORD.finditer(info))
    names = [word["name"].lower() for word in words]
    if "run" not in names[1:]:
        return None, [slip] if (slip := _nearly_runs(names)) else []
    slips = []
    if names[0] not in PYTHON:
        advice = did_you_mean(names[0], ["python"], "Remove `run`, or start the fence with `python run`.")
        slips.append(Slip(f"only Python blocks can run, and this one says `{words[0][0]}`", advice, words[0][0]))
    found: dict[str, Any] = {}
    typed: dict[str, str] = {}
    for word in words[1:]:
        try:
            if word[0].lower() == "run":
                continue
            field, value = _option(word)
            if word["name"].lower() == "fold" and word["quoted"]:
                found["fold_title"] = word["quoted"]
            if field in found:
                raise Slip(f"`{typed[field]}` and `{word[0]}` cannot both stand", "Keep one.")
            found[field], typed[field] = value, word[0]
        except Slip as slip:
            slips.append(Slip(slip.message, slip.advice, word[0]))
            if word["bare"] is not None or word["name"][0] in "\"'“”‘’":  # the rest may be more of the same value
                break
    if found.get("continues") and "like" in found:
        slips.append(Slip("`like=` makes a new program, so it cannot also `continue`", "Keep one.", "continue"))
    return BlockOptions(**found), slips


def _option(word: re.Match[str]) -> tuple[str, object]:
    name = word["name"].lower()
    has_value = word["quoted"] is not None or word["bare"] is not None
    if name in _FLAGS or name == "run":
        if has_value and not (name == "fold" and word["quoted"]):
            raise Slip(f"`{name}` takes no value", f"Write `{name}` alone.")
        return _FLAGS[name]
    if name not in _VALUED:
        known = [*_FLAGS, *(f"{option}=" for option in _VALUED)]
        otherwise = f"The options are {listed(known)}. A value with spaces in it needs quote marks."
        raise Slip(f"unknown option `{word['name']}`", did_you_mean(name + "=" * has_value, known, otherwise))
    if word["quoted"] is not None:
        text = word["quoted"].replace("\\" + word["mark"], word["mark"])
    elif not (text := word["bare"]):
        raise Slip(f"`{name}` needs a value", f"Write `{name}=…`.")
    elif text[0] in "\"'“”‘’":
        raise Slip(f"the value of `{name}=` needs a straight quote mark at each end", f'Write {name}="…".')
    try:
        return name, _VALUED[name](text)
    except Slip as slip:
        raise Slip(f"`{name}=` {slip.message}", slip.advice) from None


def _nearly_runs(names: list[str]) -> Slip | None:
    """A fence that was surely meant to run, or to stay private, must not be published as plain code."""
    words = re.findall(r"\w+", " ".join(names))
    advice = "Start the fence with `python run`."
    if words[:1] == ["run"]:
        return Slip("`run` comes after the language", advice, "run")
    if not words or words[0] not in PYTHON:
        return None
    for word in words[1:]:
        if word in _TASK_ROLES:
            return Slip(
                f"a `{word}` fence belongs to a marked task, which this version cannot build",
                f"Remove the fence; or remove `{word}`, and its code is published.",
                word,
            )
        if word in ("run", "exec") or nearest(word, ["run"], cutoff=0.6):
            return Slip("this fence looks meant to run, but would not", advice, word)
        if word in _FLAGS or word in _VALUED:
            return Slip(f"`{word}` is an option for a block that runs", "Add `run` after the language.", word)
    return Slip("this fence looks meant to run, but would not", advice, names[0]) if names[0][0] == "{" else None
