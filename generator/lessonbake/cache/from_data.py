"""Answer a new quote from the plain data that a result kept, where that surely gives what the program would."""

import ast
from collections.abc import Iterable
from dataclasses import replace

from lessonbake.runtime.answers import parse_expression
from lessonbake.runtime.records import Job, Question, Step, StepResult, Wanted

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


def can_answer(question: Question, step: StepResult) -> bool:
    if question.references or "{" in question.format:
        return False
    nodes = list(ast.walk(parse_expression(question.expression)))
    names = _names(question)
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    if not all(name in step.data if name in step.names else name in _BUILTINS | bound for name in names):
        return False
    if any(isinstance(node, ast.Is | ast.IsNot | ast.NamedExpr) for node in nodes):
        return False
    if any(isinstance(node, ast.Attribute) and node.attr not in _ATTRIBUTES for node in nodes):
        return False
    # An array's own text follows the print options, which the program may have set.
    makes_text = (
        question.conversion or names & _MAKES_TEXT or any(isinstance(node, ast.JoinedStr | ast.Mod) for node in nodes)
    )
    return not (makes_text and any(b"numpy" in step.data[name] for name in names & step.names))


def job_for(job: Job, step: StepResult, questions: Iterable[Question]) -> Job:
    asked = tuple(questions)
    given = {name: step.data[name] for question in asked for name in _names(question) & step.names}
    return replace(job, steps=(Step("", questions=asked),), given=given, wanted=Wanted())


def _names(question: Question) -> set[str]:
    return {node.id for node in ast.walk(parse_expression(question.expression)) if isinstance(node, ast.Name)}
