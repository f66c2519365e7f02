"""Code as highlighted HTML, with the few classes that the theme colours."""

import functools
import itertools
from collections.abc import Collection
from html import escape

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, _TokenType, is_token_subtype
from pygments.util import ClassNotFound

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


def highlighted(code: str, language: str, changed: Collection[int] = ()) -> str:
    """A `<pre>`, in which the `changed` lines, from 0, are marked."""
    lexer = _lexer(language.lower())
    # Unprocessed, because `get_tokens` would add and strip newlines.
    tokens = [(_class(kind), text) for _, kind, text in lexer.get_tokens_unprocessed(code)] if lexer else [("", code)]
    pieces = []
    for name, run in itertools.groupby(tokens, lambda token: token[0]):
        text = escape("".join(text for _, text in run), quote=False)
        pieces.append("\n".join(f'<span class="{name}">{line}</span>' for line in text.split("\n")) if name else text)
    lines = "".join(pieces).split("\n")
    body = "\n".join(f"<mark>{line}</mark>" if index in changed else line for index, line in enumerate(lines))
    attribute = f' class="language-{escape(language)}"' if language else ""
    return f"<pre><code{attribute}>{body}</code></pre>\n"


@functools.cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language) if language else None
    except ClassNotFound:
        return None


@functools.cache
def _class(kind: _TokenType) -> str:
    return next((name for family, name in _CLASSES if is_token_subtype(kind, family)), "")
