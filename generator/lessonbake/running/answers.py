"""The answer to a quote or a claim, from a program's variables."""

import ast
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from types import ModuleType
from typing import Any

from lessonbake.messages.job import BlockJob, Expression, Job
from lessonbake.messages.results import Answer, NoValue, Value, Verdict
from lessonbake.running import errors
from lessonbake.words import formats

Namespace = dict[str, Any]

_CONVERSIONS: dict[str, Callable[[object], str]] = {"r": repr, "s": str, "a": ascii}
_HARMLESS_CALLS = {"abs", "all", "any", "float", "int", "len", "max", "min", "round", "sorted", "str", "sum"}
_HARMLESS_NODES = (
    ast.BinOp, ast.BoolOp, ast.Compare, ast.Constant, ast.IfExp, ast.List, ast.Load, ast.Slice, ast.Subscript,
    ast.Tuple, ast.UnaryOp, ast.boolop, ast.cmpop, ast.operator, ast.unaryop,
)  # fmt: skip
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MOST_VALUES_SHOWN = 8
_LONGEST_VALUE = 70


def parse_expression(expression: str) -> ast.expr:
    """As in an f-string, it may run over several lines."""
    return ast.parse(f"({expression}\n)", mode="eval").body


def job_for_mixing(like: Job, expressions: Iterable[Expression], given: dict[str, bytes]) -> Job:
    """It answers quotes that name programs, and sees only the plain data that it is given."""
    block = BlockJob("import math\n", expressions=tuple(dict.fromkeys(expressions)))
    return replace(like, blocks=(block,), given=given)


def is_harmless(expression: Expression, namespace: Namespace, is_inert: Callable[[str], bool]) -> bool:
    """Whether answering it surely changes nothing: it only reads inert variables, through operators and builtins."""
    if "{" in expression.format:
        return False
    for node in ast.walk(_tree(expression)):
        if isinstance(node, ast.Call):
            if not isinstance(node.func, ast.Name) or node.func.id in namespace:
                return False
        elif isinstance(node, ast.Name):
            if not (is_inert(node.id) if node.id in namespace else node.id in _HARMLESS_CALLS):
                return False
        elif not isinstance(node, _HARMLESS_NODES):
            return False
    return True


def answer(expression: Expression, namespace: Namespace, language: str) -> Answer:
    """Evaluates in `namespace` itself, which a quote that is not harmless may change."""
    tree = _tree(expression)
    try:
        value = _evaluate(tree, namespace)
        if expression.is_claim:
            return _verdict(value, tree, namespace)
        if expression.conversion:
            value = _CONVERSIONS[expression.conversion](value)
        spec = eval(f"f{expression.format!r}", namespace) if "{" in expression.format else expression.format
        return Value(formats.quoted(value, spec, language))
    except formats.Unquotable as error:
        return NoValue(error.message, error.advice)
    except BaseException as error:
        return NoValue(errors.summary(error), errors.advice(error), errors.missing_name(error))


def _tree(expression: Expression) -> ast.expr:
    """The expression, with each reference to another program as one name, spelt as the reference is."""

    class ReferencesAsNames(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            if (source := ast.unparse(node)) in expression.references:
                return ast.copy_location(ast.Name(source, ast.Load()), node)
            return self.generic_visit(node)

    tree: ast.expr = ReferencesAsNames().visit(parse_expression(expression.text))
    return tree


def _evaluate(tree: ast.expr, namespace: Namespace) -> Any:
    return eval(compile(ast.Expression(tree), "<quote>", "eval", dont_inherit=True), namespace)


def _verdict(value: object, tree: ast.expr, namespace: Namespace) -> Answer:
    if type(value).__name__ not in ("bool", "bool_", "BooleanTrue", "BooleanFalse"):  # numpy and sympy have their own
        return NoValue(
            f"its test gives a value of type {type(value).__name__}, not True or False",
            "Compare something, as in `a < b`. For many comparisons, use `all(…)` or `any(…)`.",
        )
    if value:
        return Verdict(True)
    values: dict[str, str] = {}
    for part in _parts(tree):
        if len(values) == _MOST_VALUES_SHOWN:
            break
        try:
            shown = _evaluate(part, namespace)
            if not callable(shown) and not isinstance(shown, ModuleType):
                text = repr(shown) if type(shown) is str else formats.formatted(shown)
                values[ast.unparse(part)] = text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"
        except Exception:  # the test itself may have skipped this part, behind `and` or `or`
            continue
    return Verdict(False, tuple(values.items()))


def _parts(test: ast.expr) -> Iterator[ast.expr]:
    """The parts of a test whose values explain it: the sides of each comparison first, and then what is in them."""
    waiting: deque[ast.AST] = deque([test])
    while waiting:
        node = waiting.popleft()
        if isinstance(node, ast.Lambda) or not any(isinstance(inner, ast.Name) for inner in ast.walk(node)):
            continue
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp):
            yield node
        if isinstance(node, COMPREHENSIONS):
            waiting.append(node.generators[0].iter)
        elif isinstance(node, ast.Call):
            waiting += [*node.args, *node.keywords]
        elif not isinstance(node, ast.Attribute | ast.Subscript):
            waiting += ast.iter_child_nodes(node)
