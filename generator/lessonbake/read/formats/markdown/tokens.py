"""What the rules share."""

from collections.abc import Callable

from markdown_it.rules_inline import StateInline

InlineRule = Callable[[StateInline, bool], bool]


def take(state: StateInline, silent: bool, length: int, kind: str, **meta: object) -> bool:
    """Consume `length` characters as one token."""
    if not silent:
        token = state.push(kind, "", 0)
        token.content, token.meta = state.src[state.pos : state.pos + length], meta
    state.pos += length
    return True


def with_end(rule: InlineRule) -> InlineRule:
    """One of markdown-it's own rules, made to note where its last token ends, which the token does not show."""

    def note_end(state: StateInline, silent: bool) -> bool:
        count = len(state.tokens)
        if (has_matched := rule(state, silent)) and len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return has_matched

    return note_end
