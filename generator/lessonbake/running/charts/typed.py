"""Which of a chart's labels and looks the author typed, and which the program works out.

Changing what is typed is rewording or restyling. Anything else that a reader can see may be a result.
"""

import ast
import functools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

# The functions and keywords that take each kind of label. The kinds are kept apart because a title that says "forest"
# may be a result, although the program also types `label="forest"`.
_LABELLED_BY = {
    "title": re.compile(r"(set_|sup)?titles?"),
    "label": re.compile(r"(set_|sup)?[xyz]?label|set_axis_labels"),
    "legend": re.compile(r"legend|labels?"),
    "note": re.compile(r"(fig)?text(2D)?|annotate"),
}
# Likewise for each look, by the name that matplotlib's `get_` methods give it.
_SET_BY = {
    "color": re.compile(r"(set_)?((face|edge|markerface)?colors?|c|fc|ec|mfc|palette|(cell|row|col)Colours|fmt)"),
    "marker": re.compile(r"(set_)?(markers?|fmt)"),
    "linestyle": re.compile(r"(set_)?(linestyles?|ls|fmt)"),
    "linewidth": re.compile(r"(set_)?(linewidths?|lw)"),
    "markersize": re.compile(r"(set_)?(markersize|ms|s|sizes)"),
    "fontweight": re.compile(r"(set_)?(font)?weight"),
    **{name: re.compile(f"(set_)?{name}") for name in ("alpha", "cmap", "hatch", "markevery")},
    "ticks": re.compile(r"(set_)?[xyz]?ticks"),
    "limits": re.compile(r"(set_)?[xyzr]lim|axis"),
}
_LIBRARIES = {"cm", "math", "matplotlib", "mpl", "np", "numpy", "plt", "range", "sns"}
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+ #0-9.]*[a-zA-Z]")


@dataclass
class Typed:
    labels: dict[str, list[list[str]]] = field(default_factory=dict)  # by kind; values go between each one's parts
    strings: set[str] = field(default_factory=set)  # every one in the code
    worked_out: set[str] = field(default_factory=set)  # the looks that some call takes from a value, or under an `if`

    def result_in(self, text: str, kind: str) -> str:
        """The text without the words that were typed for it: "forest" of `f"Best: {name}"`."""
        for parts in sorted(self.labels.get(kind, ()), key=lambda parts: -len("".join(parts))):
            if all(part in text for part in parts) and (
                found := re.fullmatch("(.*?)".join(map(re.escape, parts)), text, re.DOTALL)
            ):
                return " … ".join(found.groups())
        return text


def typed_in(sources: Iterable[str | bytes]) -> Typed:
    """`sources` are the program's blocks and its helpers."""
    return _typed_in(tuple(sources))


@functools.lru_cache(maxsize=1)
def _typed_in(sources: tuple[str | bytes, ...]) -> Typed:
    typed, tree = Typed(), ast.Module([], [])
    for source in sources:
        with suppress(SyntaxError, ValueError):  # a block may be meant to raise it
            tree.body += ast.parse(source).body
    nodes = list(ast.walk(tree))
    typed.strings = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    constants = _constants(tree, nodes)
    for call, is_conditional in _calls(tree):
        function = getattr(call.func, "attr", getattr(call.func, "id", ""))
        picks_one = function.startswith("set_") and _is_of_one_item(call.func, constants)
        arguments = [(function, each) for each in call.args] + [(each.arg or "", each.value) for each in call.keywords]
        for name, value in arguments:
            if name == "plot" and isinstance(value, ast.IfExp):  # as in `"r--" if late else "g"`
                name = "fmt"
            if (looks := _looks_set_by(name)) and (is_conditional or picks_one or not _is_fixed(value, constants)):
                typed.worked_out |= looks
            for kind in () if is_conditional else _labels_set_by(name):
                items = value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
                wordings = (parts for parts in map(_parts, items) if re.search(r"[^\W\d]", "".join(parts)))
                typed.labels.setdefault(kind, []).extend(wordings)
    return typed


@functools.cache
def _looks_set_by(name: str) -> set[str]:
    return {look for look, names in _SET_BY.items() if names.fullmatch(name)}


@functools.cache
def _labels_set_by(name: str) -> list[str]:
    return [kind for kind, names in _LABELLED_BY.items() if names.fullmatch(name)]


def _calls(tree: ast.Module) -> Iterator[tuple[ast.Call, bool]]:
    """Each with whether it is made only on some condition."""
    waiting: list[tuple[ast.AST, bool]] = [(tree, False)]
    while waiting:
        node, is_conditional = waiting.pop()
        if isinstance(node, ast.Call):
            yield node, is_conditional
        is_choice = isinstance(node, ast.If | ast.IfExp) and "__name__" not in _names(node.test)
        is_conditional |= is_choice or isinstance(node, ast.Match)
        waiting += [(child, is_conditional) for child in ast.iter_child_nodes(node)]


def _constants(tree: ast.Module, nodes: list[ast.AST]) -> set[str]:
    """The names that are given a typed value, once and for all."""
    stores = Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    stores.update(node.arg for node in nodes if isinstance(node, ast.arg))
    constants = set(_LIBRARIES)
    for statement in tree.body:
        is_assignment = isinstance(statement, ast.Assign) and not isinstance(statement.value, ast.List | ast.Dict)
        if is_assignment and isinstance(statement, ast.Assign) and _is_fixed(statement.value, constants):
            constants |= {name for target in statement.targets for name in _names(target) if stores[name] == 1}
    return constants


def _is_fixed(value: ast.expr, constants: set[str]) -> bool:
    """A library's own functions give a fixed value, apart from those that draw on chance or on a file."""
    attributes = " ".join(node.attr for node in ast.walk(value) if isinstance(node, ast.Attribute))
    return _names(value) <= constants and not re.search("random|load|from|gc[af]", attributes)


def _is_of_one_item(method: ast.expr, constants: set[str]) -> bool:
    """As `bars[best].set_color` is."""
    return any(isinstance(node, ast.Subscript) and not _is_fixed(node.slice, constants) for node in ast.walk(method))


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _parts(label: ast.expr) -> list[str]:
    """The typed text before, between and after the values in it."""
    match label:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(values):
            return functools.reduce(_joined, map(_parts, values), [""])
        case ast.BinOp(left, ast.Add(), right):
            return _joined(_parts(left), _parts(right))
        case ast.BinOp(ast.Constant(str(text)), ast.Mod()) | ast.Call(ast.Attribute(ast.Constant(str(text)), "format")):
            return _PLACEHOLDER.split(text)
    return ["", ""]


def _joined(left: list[str], right: list[str]) -> list[str]:
    return [*left[:-1], left[-1] + right[0], *right[1:]]
