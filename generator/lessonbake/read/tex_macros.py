"""Commands that authors define. They are written out, so no later stage, and no notebook, needs to know them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lessonbake.problems import ProblemError
from lessonbake.read.tex_size import MAX_LENGTH
from lessonbake.read.tex_tokens import Tokens, joined, tokens_of

MAX_USES = 2000  # in one formula

_LIKE_NEWCOMMAND = ("\\newcommand", "\\renewcommand", "\\providecommand")
_DEFINERS = (*_LIKE_NEWCOMMAND, "\\def", "\\gdef", "\\let", "\\global", "\\DeclareMathOperator")
_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)", re.DOTALL)
_PARAMETER = re.compile(r"#[1-9]")


class _BuiltIn(str):
    """A command that `\\let` copied, which keeps its meaning when an author redefines its name."""


class Macro(NamedTuple):
    body: tuple[str, ...]
    arguments: int = 0
    default: tuple[str, ...] | None = None  # of the first argument, which is then optional


Macros = dict[str, Macro]
"""By name, with the backslash."""


def macros_of(meanings: Iterable[tuple[str, str]]) -> Macros:
    """From names and their TeX. Each takes as many arguments as it uses."""
    bodies = {name: _on_one_line(tokens_of(tex)) for name, tex in meanings}
    return {name: Macro(body, _last_parameter(body)) for name, body in bodies.items()}


def expanded(tex: str, macros: Macros) -> str:
    """With as many lines. What it defines is added to `macros`. Raises ProblemError."""
    if not any(name in macros or name in _DEFINERS for name in _COMMAND.findall(tex)):
        return tex
    tokens, done, uses = Tokens(tokens_of(tex)), list[str](), 0
    while token := tokens.take():
        if token in _DEFINERS:
            lines = tokens.lines
            _define(token, tokens, macros)
            done += "\n" * (lines - tokens.lines)
        elif token in macros and not isinstance(token, _BuiltIn):
            done += [space for space in tokens.spaces() if space == "\n"] if token[1].isalpha() else []
            tokens.put_back(_used(token, macros[token], tokens))
            if (uses := uses + 1) > MAX_USES or len(tokens) + len(done) > 2 * MAX_LENGTH:
                advice = "See that no macro is defined by means of itself. Otherwise, split the formula."
                raise ProblemError(f"`{token}` never ends, or makes this formula too long", advice, token)
        else:
            done.append(token)
    return joined(done)


def _used(name: str, macro: Macro, tokens: Tokens) -> list[str]:
    given = []
    if macro.default is not None:
        given.append(list(macro.default) if (option := tokens.option(name)) is None else option)
    given += [tokens.argument(name) for _ in range(macro.arguments - len(given))]
    meanings = {"##": ["#"]} | {f"#{number}": argument for number, argument in enumerate(given, 1)}
    result: list[str] = []
    for token in macro.body:
        if result[-1:] == ["#"] and token.isdigit():  # a parameter of a macro that this one defines
            result[-1] += token
        elif len(result) <= 2 * MAX_LENGTH:
            result += meanings.get(token, [token])
    return result


def _define(definer: str, tokens: Tokens, macros: Macros) -> None:
    if definer == "\\global":
        return
    star = "*" * tokens.skip("*")
    if not _COMMAND.fullmatch(name := tokens.word(definer)):
        raise ProblemError(f"`{definer}` must be followed by a command", "Name one, such as `\\R`.", definer)
    if definer == "\\let":
        tokens.skip("=")
        copied = tokens.word(definer)
        macro = macros.get(copied, Macro((_BuiltIn(copied),)))
    elif definer == "\\DeclareMathOperator":
        macro = Macro((_BuiltIn("\\operatorname"), *star, "{", *_on_one_line(tokens.argument(definer)), "}"))
    else:
        count, default = _parameters(definer, tokens)
        macro = Macro(_on_one_line(tokens.argument(definer)), count, None if default is None else _on_one_line(default))
        if (last := _last_parameter(macro.body)) > count:
            advice = f"Say how many it takes, as in `\\newcommand{{{name}}}[{last}]{{…}}`."
            raise ProblemError(f"`{name}` uses `#{last}`, but has no such argument", advice, definer)
    if definer != "\\providecommand" or name not in macros:
        macros[name] = macro


def _parameters(definer: str, tokens: Tokens) -> tuple[int, list[str] | None]:
    """How many, and the default of the first."""
    if definer in _LIKE_NEWCOMMAND:
        count = "".join(tokens.option(definer) or "0").strip()
        if re.fullmatch("[0-9]", count):
            return int(count), tokens.option(definer)
    else:
        number = 0
        while tokens.skip(f"#{number + 1}"):
            number += 1
        tokens.spaces()
        if tokens.next == "{":
            return number, None
    advice = "Write `\\newcommand{\\name}[2]{…}` or `\\def\\name#1#2{…}`."
    raise ProblemError(f"the arguments of this `{definer}` cannot be read", advice, definer)


def _last_parameter(body: tuple[str, ...]) -> int:
    return max((int(token[1]) for token in body if _PARAMETER.fullmatch(token)), default=0)


def _on_one_line(tokens: list[str]) -> tuple[str, ...]:
    return tuple(" " if token == "\n" else token for token in tokens)
