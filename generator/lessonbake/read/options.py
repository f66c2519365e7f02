"""A fence's info string: whether the fence runs, and with what options."""

import keyword
import re
from collections.abc import Callable, Mapping
from typing import Any

from lessonbake.document.code import BlockOptions
from lessonbake.problems import ProblemError
from lessonbake.read import values
from lessonbake.words.spelling import did_you_mean, listed, nearest

PYTHON = ("python", "py", "python3", "py3")

Flags = Mapping[str, tuple[str, object]]  # the field that each sets, and to what
Valued = Mapping[str, Callable[[str], object]]


def _program_name(text: str) -> str:
    if keyword.iskeyword(text) or text in ("math", "page"):
        raise ProblemError(f"cannot be `{text}`, which has a meaning of its own in quotes", "Choose another name.")
    if not text.isidentifier():
        suggestion = re.sub(r"\W+|^(?=\d)", "_", text)
        raise ProblemError(
            f"is `{text}`, which a quote could not use", f"Name it as a Python variable: `{suggestion}`, say."
        )
    return text


_FLAGS: Flags = {
    "continue": ("continues", True),
    "show": ("code", "show"),
    "fold": ("code", "fold"),
    "hide": ("code", "hide"),
    "quiet": ("quiet", True),
    "volatile": ("volatile", True),
}
_VALUED: Valued = {
    "id": _program_name,
    "like": _program_name,
    "raises": values.matching(r"[\w.]+", "an error's name", "Write one, as in `raises=ValueError`."),
    "input": values.typed_lines,
    "alt": str,
    "caption": str,
    "label": values.label,
    **values.RUN_SETTINGS,
}
TASK_ROLES = ("starter", "solution", "mark", "wrong")
_WORD = re.compile(
    r"""(?P<name>[^\s=,]+)
        (?:\s*=\s*(?:(?P<mark>["'])(?P<quoted>(?:\{\{.{0,2000}?\}\}|\\.|(?!(?P=mark)).)*+)(?P=mark)|(?P<bare>[^\s,]*)))?
    """,
    re.VERBOSE,
)
_RUNNING_FENCE = re.compile(
    r"^[ \t>]*(?:(?:[-+*]|\d+[.)])[ \t]+)?(`{3,}|~{3,})"
    rf"[ \t]*(?:{'|'.join(PYTHON)})(?:[ \t]+\S+)*?[ \t]+(?:run|solution|starter|mark|wrong)\b",
    re.IGNORECASE | re.MULTILINE,
)


def running_fences(text: str) -> list[re.Match[str]]:
    """The lines of `text` that look as if they open a block. Group 1 is the backticks or tildes."""
    return list(_RUNNING_FENCE.finditer(text)) if "```" in text or "~~~" in text else []


def task_role(info: str) -> str | None:
    """Which part of a task the fence is, if any."""
    language, *words = [word["name"].lower() for word in _WORD.finditer(info)] or [""]
    return next((word for word in words if word in TASK_ROLES), None) if language in PYTHON else None


def wrong_answers_options(info: str) -> tuple[str, list[ProblemError]]:
    """Its `says=`, and the problems."""
    after_language = next(_WORD.finditer(info)).end()
    found, errors = read_options(info[after_language:], {"wrong": ("wrong", True)}, {"says": str})
    return found.get("says", ""), errors


def read_info(info: str) -> tuple[BlockOptions | None, list[ProblemError]]:
    """The options that are right, or None for a fence that does not run; and the problems."""
    words = list(_WORD.finditer(info))
    names = [word["name"].lower() for word in words]
    if (role := task_role(info)) == "wrong":
        return None, wrong_answers_options(info)[1]
    if role:
        advice = f"Write `python {role}` alone. A task's options go on its `::: task` line."
        extra = [word[0] for word in words[1:] if word[0].lower() != role]
        return None, [ProblemError(f"a `{role}` fence takes no options", advice, extra[0])] if extra else []
    if "run" not in names[1:]:
        return None, [error] if (error := _nearly_runs(names)) else []
    found, errors = read_options(info[words[0].end() :], _FLAGS, _VALUED)
    if names[0] not in PYTHON:
        advice = did_you_mean(names[0], ["python"], "Remove `run`, or start the fence with `python run`.")
        errors.insert(
            0, ProblemError(f"only Python blocks can run, and this one says `{words[0][0]}`", advice, words[0][0])
        )
    if title := next((word["quoted"] for word in words if word["name"].lower() == "fold"), None):
        found["fold_title"] = title
    if "resumes" in found:
        found["continues"] = True
    if found.get("continues") and "like" in found:
        errors.append(
            ProblemError("`like=` makes a new program, so it cannot also `continue`", "Keep one.", "continue")
        )
    return BlockOptions(**found), errors


def read_options(text: str, flags: Flags, valued: Valued) -> tuple[dict[str, Any], list[ProblemError]]:
    """Those that are right, by field; and the problems."""
    found: dict[str, Any] = {}
    typed: dict[str, str] = {}
    errors = []
    for word in _WORD.finditer(text):
        try:
            if word[0].lower() == "run":
                continue
            field, value = _option(word, flags, valued)
            if field in found:
                raise ProblemError(f"`{typed[field]}` and `{word[0]}` cannot both stand", "Keep one.")
            found[field], typed[field] = value, word[0]
        except ProblemError as error:
            errors.append(ProblemError(error.message, error.advice, word[0]))
            if word["bare"] is not None or word["name"][0] in "\"'“”‘’":  # the rest may be more of the same value
                break
    return found, errors


def value_at(text: str, name: str) -> tuple[int, int]:
    """Where the value of that option stands, or else nowhere."""
    words = (word for word in _WORD.finditer(text) if word["name"].lower() == name)
    return next((word.span(word.lastgroup or 0) for word in words), (0, 0))


def _option(word: re.Match[str], flags: Flags, valued: Valued) -> tuple[str, object]:
    name = word["name"].lower()
    has_value = word["quoted"] is not None or word["bare"] is not None
    if name == "continue" and name in flags and has_value:
        return "resumes", word["quoted"] or word["bare"]
    if name in flags or name == "run":
        if has_value and not (name == "fold" and word["quoted"]):
            raise ProblemError(f"`{name}` takes no value", f"Write `{name}` alone.")
        return flags[name]
    if name not in valued:
        known = [*flags, *(f"{option}=" for option in valued)]
        otherwise = f"The options are {listed(known)}. A value with spaces in it needs quote marks."
        raise ProblemError(f"unknown option `{word['name']}`", did_you_mean(name + "=" * has_value, known, otherwise))
    if word["quoted"] is not None:
        text = word["quoted"].replace("\\" + word["mark"], word["mark"])
    elif not (text := word["bare"]):
        raise ProblemError(f"`{name}` needs a value", f"Write `{name}=…`.")
    elif text[0] in "\"'“”‘’":
        raise ProblemError(f"the value of `{name}=` needs a straight quote mark at each end", f'Write {name}="…".')
    try:
        return name, valued[name](text)
    except ProblemError as error:
        raise ProblemError(f"`{name}=` {error.message}", error.advice) from None


def _nearly_runs(names: list[str]) -> ProblemError | None:
    """A fence that was surely meant to run, or to stay private, must not be published as plain code."""
    words = re.findall(r"\w+", " ".join(names))
    advice = "Start the fence with `python run`."
    if words[:1] == ["run"]:
        return ProblemError("`run` comes after the language", advice, "run")
    if words[:1] in (["solution"], ["wrong"]):
        role = words[0]
        return ProblemError(f"`{role}` comes after the language", f"Start the fence with `python {role}`.", role)
    if not words or words[0] not in PYTHON:
        return None
    for word in words[1:]:
        if (
            meant := "wrong"
            if word == "says"
            else word
            if word in TASK_ROLES
            else nearest(word, TASK_ROLES, cutoff=0.8)
        ):
            message = "this fence looks meant for a task, but would be published as plain code"
            return ProblemError(message, f"Write `python {meant}`.", word)
        if word in ("run", "exec") or nearest(word, ["run"], cutoff=0.6):
            return ProblemError("this fence looks meant to run, but would not", advice, word)
        if word in _FLAGS or word in _VALUED:
            return ProblemError(f"`{word}` is an option for a block that runs", "Add `run` after the language.", word)
    return (
        ProblemError("this fence looks meant to run, but would not", advice, names[0]) if names[0][0] == "{" else None
    )
