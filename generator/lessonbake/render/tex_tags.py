"""An equation's numbers. One for a row stays in the MathML; one for the whole formula is set beside it."""

from typing import NamedTuple

from lessonbake.read.equations import NUMBERED_BY_ROW
from lessonbake.read.tex_tokens import Tokens, joined, tokens_of


class Tagged(NamedTuple):
    tex: str
    whole: str | None  # TeX in text mode, with its brackets
    rows: dict[str, str]  # the same, by the word that stands for each in `tex`


def tagged(tex: str) -> Tagged:
    """Raises ProblemError. A row's tag is moved to its end, where the converter looks for it."""
    tokens, done, environments = Tokens(tokens_of(tex)), list[str](), list[str]()
    whole, rows, waiting, has_rows = list[str](), dict[str, str](), "", False
    while token := tokens.take():
        if token == "\\tag":
            is_bare, text = tokens.skip("*"), joined(tokens.argument(token))
            text = text if is_bare else f"({text})"
            if any(name.removesuffix("*") in NUMBERED_BY_ROW for name in environments):
                rows[waiting := f"ROWTAG{len(rows)}"] = text
            else:
                whole.append(text)
            continue
        if token in ("\\\\", "\\end") and environments and environments[-1].removesuffix("*") in NUMBERED_BY_ROW:
            has_rows |= token == "\\\\"
            if waiting and has_rows:
                done.append(f"\\tag*{{{waiting}}}")
            elif waiting:
                whole.append(rows.pop(waiting))
            waiting = ""
        done.append(token)
        if token == "\\begin":
            environments.append(tokens.word(token))
            done.append(f"{{{environments[-1]}}}")
        elif token == "\\end":
            del environments[-1:]
    return Tagged(joined(done), " ".join(whole) if whole else None, rows)
