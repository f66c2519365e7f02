"""What a formula owes to the rest of its page: macros, its number, and the numbers that it refers to.

Afterwards each formula stands by itself. Its macros are written out, each number is a `\\tag`, and each reference is an
`\\href`.
"""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from lessonbake.document import nodes as n
from lessonbake.problems import Problem, ProblemError
from lessonbake.read.tex_macros import Macros, expanded, macros_of
from lessonbake.read.tex_size import too_large
from lessonbake.read.tex_tokens import Tokens, joined, tokens_of
from lessonbake.words.spelling import did_you_mean

NUMBERED_BY_ROW = ("align", "alignat", "eqnarray", "flalign", "gather")

_FIRST_QUOTE = 0x100000  # while TeX is worked on, each quote is one private-use character
_QUOTE = re.compile("([\U00100000-\U0010fffd])")
_NUMBERING = re.compile(r"\\(?:label|tag)(?![a-zA-Z])")
_REFERENCE = re.compile(r"\\(eqref|ref)\s*\{([^{}]*)\}|\\.|%.*")


class Equations:
    def __init__(self, macros: Sequence[tuple[str, str]], problems: list[Problem]) -> None:
        self.numbers: dict[str, str] = {}  # by label
        self.defined: list[tuple[int, Macros]] = []  # those known from each line on, except any that hold a quote
        self._problems, self._count = problems, 0
        self._macros = macros_of(macros)
        self._quotes: dict[str, n.Quoted] = {}

    def settle(self, formulas: Sequence[n.Formula]) -> None:
        """They are all of the page's, in the order in which they were typed."""
        typed = ["".join(map(self._as_text, formula.children)) for formula in formulas]
        numbered = [self._alone(formula, tex) for formula, tex in zip(formulas, typed, strict=True)]
        for formula, before, tex in zip(formulas, typed, numbered, strict=True):
            if (tex := self._with_references(formula, tex) if "ref" in tex else tex) != before:
                pieces = filter(None, _QUOTE.split(tex))
                formula.children = tuple(self._quotes.get(each) or n.Words(formula.span, each) for each in pieces)

    def _as_text(self, node: n.Words | n.Quoted) -> str:
        if isinstance(node, n.Words):
            return node.text
        self._quotes[mark := chr(_FIRST_QUOTE + len(self._quotes))] = node
        return mark

    def _alone(self, formula: n.Formula, typed: str) -> str:
        try:
            known = self._macros.copy()
            if (tex := expanded(typed, self._macros)) is not typed and (error := too_large(tex)):
                raise error
            if self._macros != known:
                plain = {name: each for name, each in self._macros.items() if not _QUOTE.search("".join(each.body))}
                self.defined.append((formula.span.line, plain))
            return self._with_numbers(formula, tex)
        except ProblemError as error:
            self._report(error, formula, typed, max(0, typed.find(error.mark)))
            return "0"

    def _with_numbers(self, formula: n.Formula, tex: str) -> str:
        """A row has a number if it has a label or a tag. The formula's own name stands for the first."""
        done, numbers = list[str](), list[str]()
        for row in _rows(tex) if _NUMBERING.search(tex) else ():
            if row.labels and row.tag is None:
                row.tokens.insert(row.labelled_at, self._next_tag())
                row.tag = str(self._count)
            if row.tag is not None:
                if _QUOTE.search(row.tag) and (row.labels or formula.label):
                    raise ProblemError("the tag of an equation with a name holds a quote", "Take it out.", "\\tag")
                numbers.append(row.tag)
                self.numbers |= dict.fromkeys(row.labels, row.tag)
                formula.anchors += tuple(label for label in row.labels if label != formula.label)
            done += row.tokens
        tex = joined(done) if numbers else tex
        if formula.label is not None:
            tex += "" if numbers else "\n" * ("%" in tex.rpartition("\n")[2]) + self._next_tag()
            self.numbers.setdefault(formula.label, numbers[0] if numbers else str(self._count))
        return tex

    def _next_tag(self) -> str:
        self._count += 1
        return f"\\tag{{{self._count}}}"

    def _with_references(self, formula: n.Formula, tex: str) -> str:
        def link(found: re.Match[str]) -> str:
            if not found[1]:
                return found[0]
            if (label := _as_anchor(found[2])) not in self.numbers:
                advice = f"Put `\\label{{{label}}}` in one. For another page's, write `[](page.md#{label})`."
                message = f"no equation on this page has the label `{label}`"
                error = ProblemError(message, did_you_mean(label, self.numbers, advice), found[0])
                self._report(error, formula, tex, found.start())
                return "0"
            number = f"({self.numbers[label]})" if found[1] == "eqref" else self.numbers[label]
            address = quote(label, safe=":").replace("%", "\\%")
            return f"\\href{{\\#{address}}}{{\\text{{{number}}}}}"

        return _REFERENCE.sub(link, tex)

    def _report(self, error: ProblemError, formula: n.Formula, tex: str, offset: int) -> None:
        self._problems.append(error.at(formula.span.file, formula.span.line + tex.count("\n", 0, offset)))


class _Row:
    def __init__(self) -> None:
        self.tokens: list[str] = []  # without its labels
        self.labels: list[str] = []
        self.labelled_at = 0
        self.tag: str | None = None


def _rows(tex: str) -> Iterator[_Row]:
    """The parts that can each have a number. The lines of a matrix, or of `split` or `aligned`, share one."""
    tokens, row, has_one_number = Tokens(tokens_of(tex)), _Row(), list[bool]()
    while token := tokens.take():
        if token == "\\label":
            row.labels.append(_as_anchor(tokens.word(token)))
            row.labelled_at = len(row.tokens)
            if not row.labels[-1] or _QUOTE.search(row.labels[-1]):
                raise ProblemError("this label is empty, or holds a quote", "Give it a plain name.", token)
            continue
        row.tokens.append(token)
        if token == "\\tag":
            if row.tag is not None:
                raise ProblemError("this equation has two tags", "For one on each line, use `align`.", token)
            star, row.tag = "*" * tokens.skip("*"), joined(tokens.argument(token))
            row.tokens.append(f"{star}{{{row.tag}}}")
        elif token == "\\begin":
            name = tokens.word(token)
            row.tokens.append(f"{{{name}}}")
            has_one_number.append(name.removesuffix("*") not in NUMBERED_BY_ROW)
        elif token == "{":
            has_one_number.append(True)
        elif token in ("\\end", "}"):
            del has_one_number[-1:]
        elif token in ("\\\\", "\\cr", "\\newline") and not any(has_one_number):
            yield row
            row = _Row()
    yield row


def _as_anchor(label: str) -> str:
    return "-".join(label.split())
