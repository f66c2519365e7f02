"""Answer a new quote from the plain data that a result kept, where that surely gives what the program would."""

import ast
from collections.abc import Iterable
from dataclasses import replace

from lessonbake.messages.job import BlockJob, Expression, Job, Wanted
from lessonbake.messages.results import BlockResult
from lessonbake.running.answers import parse_expression

_BUILTINS = {
    *("abs", "all", "any", "bool", "dict", "divmod", "enumerate", "float", "format", "int", "len", "list", "map"),
    *("max", "min", "pow", "range", "repr", "reversed", "round", "set", "sorted", "str", "sum", "tuple", "zip"),
}
# None of these changes its object, or can tell a copy from the original.
_ATTRIBUTES = {
    *("count", "endswith", "get", "index", "isdisjoint", "items", "join", "keys", "lower", "most_common", "replace"),
    *("split", "startswith", "strip", "title", "upper", "values", "days", "year", "month", "day", "imag", "real"),
    *("T", "all", "any", "argmax", "argmin", "item", "max", "mean", "min", "ndim", "round", "shape", "size", "std"),
    *("sum", "tolist", "var", "numerator", "denominator"),
}
_MAKES_TEXT = {"format", "repr", "str"}


def can_answer(expression: Expression, block: BlockResult) -> bool:
    if expression.references or "{" in expression.format:
        return False
    nodes = list(ast.walk(parse_expression(expression.text)))
    names = _names(expression)
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    if not all(name in block.data if name in block.names else name in _BUILTINS | bound for name in names):
        return False
    if any(isinstance(node, ast.Is | ast.IsNot | ast.NamedExpr) for node in nodes):
        return False
    if any(isinstance(node, ast.Attribute) and node.attr not in _ATTRIBUTES for node in nodes):
        return False
    # An array's own text follows the print options, which the program may have set.
    makes_text = (
        expression.conversion or names & _MAKES_TEXT or any(isinstance(node, ast.JoinedStr | ast.Mod) for node in nodes)
    )
    return not (makes_text and any(b"numpy" in block.data[name] for name in names & block.names))


def job_for(job: Job, block: BlockResult, expressions: Iterable[Expression]) -> Job:
    asked = tuple(expressions)
    given = {name: block.data[name] for expression in asked for name in _names(expression) & block.names}
    return replace(job, blocks=(BlockJob("", expressions=asked),), given=given, wanted=Wanted())


def _names(expression: Expression) -> set[str]:
    return {node.id for node in ast.walk(parse_expression(expression.text)) if isinstance(node, ast.Name)}
