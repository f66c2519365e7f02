"""What the rules share."""

from collections.abc import Callable

from markdown_it.rules_inline import StateInline

MAX_NESTING = 64  # markdown-it silently drops what lies deeper, so a page that gets this far is refused

InlineRule = Callable[[StateInline, bool], bool]


def take(state: StateInline, silent: bool, length: int, kind: str, **meta: object) -> bool:
    """Consume `length` characters as one token. markdown-it gives inline tokens no line, so it keeps its offset."""
    if not silent:
        token = state.push(kind, "", 0)
        token.content = state.src[state.pos : state.pos + length]
        token.meta = {"offset": state.pos, **meta}
    state.pos += length
    return True


def with_offset(rule: InlineRule, kind: str) -> InlineRule:
    """One of markdown-it's own rules, made to keep the offset of the token that it opens."""

    def keep_offset(state: StateInline, silent: bool) -> bool:
        offset, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if not silent:
            next(token for token in state.tokens[count:] if token.type == kind).meta["offset"] = offset
        return True

    return keep_offset
