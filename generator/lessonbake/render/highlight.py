"""Code as highlighted HTML, with the few classes that the theme colours."""

import functools
import itertools
import keyword
import re
from collections.abc import Collection, Iterable
from html import escape

from pygments.lexer import Lexer, RegexLexer, bygroups
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, Text, _TokenType, is_token_subtype
from pygments.util import ClassNotFound

from lessonbake.read.options import PYTHON

_CLASSES = (
    (Comment, "c"),
    (Generic.Prompt, "c"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Tag, "k"),
    (Generic.Deleted, "k"),
    (String, "s"),
    (Generic.Inserted, "s"),
    (Number, "n"),
    (Name.Builtin, "n"),
    (Name.Attribute, "n"),
    (Name.Function, "f"),
    (Name.Class, "f"),
    (Name.Decorator, "f"),
    (Generic.Heading, "f"),
    (Generic.Subheading, "f"),
)

_KEYWORD = rf"(?:{'|'.join(keyword.kwlist)})\b|(?:match|case)(?= [^=\n]*:$)"
_BUILTIN = r"""(?x: abs | all | any | bool | bytes | chr | dict | divmod | enumerate | filter | float | format | getattr
    | input | int | isinstance | iter | len | list | map | max | min | next | object | open | ord | pow | print | range
    | repr | reversed | round | self | set | sorted | str | sum | super | tuple | type | zip
    | [A-Z]\w*Error )\b(?!=[^=])"""
_OPENS_STRING = r"(?i:[rbuft]{0,2})"


class _PythonLexer(RegexLexer):
    """Finds only what the theme colours. Pygments' own, which tells far more apart, took half of a build's time."""

    flags = re.MULTILINE
    tokens = {  # noqa: RUF012
        "root": [
            (rf"(?:[^\w#'\"@.]+|\.[^\W\d]\w*|(?!{_KEYWORD}|{_BUILTIN}|{_OPENS_STRING}['\"])[^\W\d]\w*)++", Text),
            (r"#.*", Comment),
            (rf"{_OPENS_STRING}(\"\"\"|''')(?s:\\.|.)*?(?:\1|\Z)", String),
            (rf"{_OPENS_STRING}(['\"])(?:\\(?s:.)|.)*?(?:\1|$)", String),
            (r"\.?\d(?:[eE][-+]\d|[\w.])*", Number),
            (r"(def|class)([ \t]+)(\w+)", bygroups(Keyword, Text, Name.Function)),  # type: ignore[no-untyped-call]
            (_KEYWORD, Keyword),
            (_BUILTIN, Name.Builtin),
            (r"(?<![\w)\]])@[\w.]+", Name.Decorator),
            (r".", Text),
        ]
    }


def highlighted(code: str, language: str, changed: Collection[int] = (), chosen: Iterable[tuple[int, int]] = ()) -> str:
    """A `<pre>`. The `changed` lines, from 0, are marked, and so are the `chosen` values, each between two offsets."""
    lexer = _lexer(language.lower())
    edges = itertools.pairwise([0, *sorted(edge for value in chosen for edge in value), len(code)])
    parts = (_coloured(code[start:end], lexer) for start, end in edges)
    lines = "".join(f'<span class="chosen">{part}</span>' if at % 2 else part for at, part in enumerate(parts)).split(
        "\n"
    )
    body = "\n".join(f"<mark>{line}</mark>" if index in changed else line for index, line in enumerate(lines))
    attribute = f' class="language-{escape(language)}"' if language else ""
    return f"<pre><code{attribute}>{body}</code></pre>\n"


def _coloured(code: str, lexer: Lexer | None) -> str:
    # Unprocessed, because `get_tokens` would add and strip newlines.
    tokens = [(_class(kind), text) for _, kind, text in lexer.get_tokens_unprocessed(code)] if lexer else [("", code)]
    pieces = []
    for name, run in itertools.groupby(tokens, lambda token: token[0]):
        text = escape("".join(text for _, text in run), quote=False)
        opening = f'<span class="{name}">'
        pieces.append(opening + text.replace("\n", f"</span>\n{opening}") + "</span>" if name else text)
    return "".join(pieces)


@functools.cache
def _lexer(language: str) -> Lexer | None:
    if language in PYTHON:
        return _PythonLexer()
    try:
        return get_lexer_by_name(language) if language else None
    except ClassNotFound:
        return None


@functools.cache
def _class(kind: _TokenType) -> str:
    return next((name for family, name in _CLASSES if is_token_subtype(kind, family)), "")
