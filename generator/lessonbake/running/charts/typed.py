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
    "note": re.compile(r"(fig)?text(2D)?|annotate|fmt|autopct"),
}
# Likewise for each look, by the name that matplotlib's `get_` methods give it.
_SET_BY = {
    "color": re.compile(r"(set_)?((face|edge|markerface)?colors?|c|fc|ec|mfc|palette|(cell|row|col)Colours|fmt)"),
    "marker": re.compile(r"(set_)?(markers?|fmt)"),
    "linestyle": re.compile(r"(set_)?(linestyles?|ls|fmt)"),
    "linewidth": re.compile(r"(set_)?(linewidths?|lw)"),
    "markersize": re.compile(r"(set_)?(markersize|ms|s|sizes)"),
    "fontweight": re.compile(r"(set_)?(font)?weight"),
    **{name: re.compile(f"(set_)?{name}") for name in ("alpha", "cmap", "fontsize", "hatch", "markevery")},
    "ticks": re.compile(r"(set_)?[xyz]?ticks"),
    "limits": re.compile(r"(set_)?[xyzr]lim|axis"),
}
_LIBRARIES = {"cm", "math", "matplotlib", "mpl", "np", "numpy", "plt", "range", "sns"}
_TAKE_TEMPLATES = ("set_titles", "fmt", "autopct")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-+ #0-9.]*[a-zA-Z]")


@dataclass
class Typed:
    labels: dict[str, list[list[str]]] = field(default_factory=dict)  # by kind; values go between each one's parts
    strings: set[str] = field(default_factory=set)  # every one in the code
    worked_out: set[str] = field(default_factory=set)  # the looks that some call takes from a value, or under an `if`
    chosen: set[str] = field(default_factory=set)  # likewise, the kinds of label whose place is a result
    has_hue: bool = False  # so a library chooses among colours, even typed ones, by the data

    def result_in(self, text: str, kind: str) -> str:
        """The text without the words that were typed for it: "forest" of `f"Best: {name}"`."""
        for parts in sorted(self.labels.get(kind, ()), key=lambda parts: -len("".join(parts))):
            if all(part in text for part in parts) and (
                found := re.fullmatch("(.*?)".join(map(re.escape, parts)), text, re.DOTALL)
            ):
                return " … ".join(found.groups()) or "…" * (kind in self.chosen)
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
    constants, values = _constants(tree, nodes), _values(nodes)
    for name, value, is_chosen in _arguments(tree, constants):
        own = values.get(value.id, []) if isinstance(value, ast.Name) else []
        if name == "plot" and any(map(_is_choice_of_text, [value, *own])):  # as in `"r--" if late else "g"`
            name = "fmt"
        if (looks := _looks_set_by(name)) and (is_chosen or not _is_fixed(value, constants)):
            typed.worked_out |= looks
        if name == "style_order":  # by which seaborn gives each group its own, whatever other groups there are
            typed.worked_out |= {"marker", "linestyle"}
        typed.has_hue |= name == "hue"
        if len(own) == 1 and isinstance(own[0], ast.JoinedStr):
            value = own[0]
        for kind in _labels_set_by(name):
            typed.chosen.update([kind] * is_chosen)
            for item in () if is_chosen and isinstance(value, ast.Constant) else getattr(value, "elts", [value]):
                parts = _PLACEHOLDER.split(_parts(item)[0]) if name in _TAKE_TEMPLATES else _parts(item)
                if re.search(r"[^\W\d]", "".join(parts)) and (len(parts) > 1 or not is_chosen):
                    typed.labels.setdefault(kind, []).append(parts)
    return typed


@functools.cache
def _looks_set_by(name: str) -> set[str]:
    return {look for look, names in _SET_BY.items() if names.fullmatch(name)}


@functools.cache
def _labels_set_by(name: str) -> list[str]:
    return [kind for kind, names in _LABELLED_BY.items() if names.fullmatch(name)]


def _arguments(tree: ast.Module, constants: set[str]) -> Iterator[tuple[str, ast.expr, bool]]:
    """Each with its keyword or else its function's name, and whether a value chooses if or where it applies."""
    waiting: list[tuple[ast.AST, bool]] = [(tree, False)]
    while waiting:
        node, is_chosen = waiting.pop()
        if isinstance(node, ast.Call):
            function = getattr(node.func, "attr", getattr(node.func, "id", ""))
            is_own = is_chosen or (function.startswith("set") and _is_of_one_item(node.func, constants))
            yield from ((function, value, is_own) for value in node.args)
            yield from ((keyword.arg or "", keyword.value, is_own) for keyword in node.keywords)
        elif isinstance(node, ast.Dict):  # which may be given as `**style`
            keys = (str(getattr(key, "value", "")) for key in node.keys)
            yield from ((key, value, is_chosen) for key, value in zip(keys, node.values, strict=True))
        is_choice = isinstance(node, ast.If | ast.IfExp) and "__name__" not in _names(node.test)
        may_skip = isinstance(node, ast.For) and any(isinstance(each, ast.Continue) for each in ast.walk(node))
        is_chosen |= is_choice or may_skip or isinstance(node, ast.Match)
        waiting += [(child, is_chosen) for child in ast.iter_child_nodes(node)]


def _values(nodes: list[ast.AST]) -> dict[str, list[ast.expr]]:
    """All that is assigned to each name."""
    values: dict[str, list[ast.expr]] = {}
    for node in nodes:
        if isinstance(node, ast.Assign) and isinstance(name := node.targets[0], ast.Name):
            values.setdefault(name.id, []).append(node.value)
    return values


def _is_choice_of_text(value: ast.expr) -> bool:
    return isinstance(value, ast.IfExp) and isinstance(getattr(value.body, "value", None), str)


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
