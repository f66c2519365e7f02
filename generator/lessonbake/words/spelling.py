"""The name that an author probably meant."""

import difflib
from collections.abc import Iterable


def nearest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    by_lower_case = {name.lower(): name for name in sorted(known) if name != word}
    matches = difflib.get_close_matches(word.lower(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    near = nearest(word, known)
    return f"Did you mean `{near}`?" if near else otherwise


def same_spelling(here: str, *elsewhere: str) -> str:
    """For names that one person chose, of which any may be the misspelt one."""
    others = " and ".join(f"`{name}`" for name in elsewhere)
    return f"You wrote `{here}` here, and {others} elsewhere. Spell a name the same way every time."


def listed(names: Iterable[str], most: int = 16) -> str:
    ordered = sorted(names)
    return ", ".join(f"`{name}`" for name in ordered[:most]) + (", …" if len(ordered) > most else "")
