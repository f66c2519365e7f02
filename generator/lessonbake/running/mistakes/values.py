"""Values of the wrong kind, in a line that Python could read."""

import ast
import inspect
import re
from collections.abc import Mapping

_WHOLE = "This needs a whole number. Use `round(...)` to make one, or divide with `//` instead of `/`."
_TEXT_AS_NUMBER = "One of these is text, not a number. Take off its quote marks, or turn it into one with `{}(...)`."
_JOINING = re.compile(r"can only concatenate str \(not \"(?:int|float)|for \+=?: '(?:int|float)' and 'str'")

_BY_MESSAGE = {
    r"'[\w.]*float\d*' object cannot be interpreted as an integer|indices must be .*not '?float": _WHOLE,
    r"can't multiply sequence by non-int of type 'float'": (
        "A list or a text cannot be multiplied by a decimal. Use a loop for a list, or `float(...)` for a text."
    ),
    r"'str' object cannot be interpreted as an integer|list indices must be .*not str": _TEXT_AS_NUMBER.format("int"),
    r"(?:unsupported operand|not supported between).*(?:'str' and '(?:int|float)'|'(?:int|float)' and 'str')": (
        _TEXT_AS_NUMBER.format("float")
    ),
    r"NoneType": "A value here is `None`, which means nothing. If it comes from a function, give that a `return`.",
    r"'(?:int|float)' object is not iterable": "This needs a list, not one number. To repeat 4 times, use `range(4)`.",
    r"missing \d+ required": "This needs more values in its brackets. The message above names the missing ones.",
    r"takes .* (?:was|were) given": "Its brackets hold the wrong number of values. A decimal is `4.5`, not `4,5`.",
    r"unexpected keyword argument": "The function has no argument of that name. Check its spelling.",
    r"index out of range": "There is no item at that position. They count from 0, so the last of 3 items is `[2]`.",
    r"^ZeroDivisionError": "This divides by 0. Find out why that number is 0, or check it first with `if`.",
    r"^KeyError": "The dictionary has no such key. Check its spelling and its capitals.",
    r"invalid literal for int": "`int` needs text that is only digits. For a number with a point, use `float`.",
    r"could not convert string to float": "`float` needs text that is only a number, such as `4.5`, with no unit.",
    r"values to unpack": "There must be as many names as there are values to put in them.",
    r"^RecursionError": "A function keeps calling itself. Check that it has a way to stop.",
}


def advice_on(message: str, node: ast.expr | None, variables: Mapping[str, object]) -> tuple[str, ast.expr | None]:
    """`node` is the expression that failed. Gives the advice, and the part of that to mark."""
    if node and re.search(r"function|method", message) and (found := _uncalled(node, variables)):
        return found
    if node and (found := _side_by_side(message, node)):
        return found
    if _JOINING.search(message):
        return _on_joining(message, node), node
    return next((text for words, text in _BY_MESSAGE.items() if re.search(words, message)), ""), node


def _uncalled(node: ast.expr, variables: Mapping[str, object]) -> tuple[str, ast.expr] | None:
    for part in ast.iter_child_nodes(node):
        if not isinstance(part, ast.Name | ast.Attribute) or part is getattr(node, "func", None):
            continue
        if inspect.isroutine(value := _value_of(part, variables)):
            typed, own = ast.unparse(part), getattr(value, "__name__", "")
            if isinstance(part, ast.Name) and own.isidentifier() and own != typed and variables.get(own) is value:
                return f"`{typed}` is the function `{own}`, not its answer. Where you set it, write `{own}()`.", part
            return f"`{typed}` is a function. To get its answer, put round brackets after it: `{typed}()`.", part
    return None


def _value_of(node: ast.expr, variables: Mapping[str, object]) -> object:
    """Without running any of the reader's code."""
    if isinstance(node, ast.Attribute):
        return inspect.getattr_static(_value_of(node.value, variables), node.attr, None)
    return variables.get(node.id) if isinstance(node, ast.Name) else None


def _side_by_side(message: str, node: ast.expr) -> tuple[str, ast.expr] | None:
    """Python takes a bracket straight after a value as a call, or as an index."""
    first = node.func if isinstance(node, ast.Call) else node.value if isinstance(node, ast.Subscript) else None
    is_uncallable = message.endswith("object is not callable")
    if isinstance(first, ast.Tuple | ast.List) and (is_uncallable or message.endswith("not tuple")):
        return f"Put a comma after `{ast.unparse(first)}`. Each item in a list needs one before the next.", first
    if not first or not is_uncallable:
        return None
    if isinstance(first, ast.Name):
        text = (
            f"`{first.id}` is not a function here. If you gave a function's name to a value, call the value something "
            "else. To multiply, write `*`. To pick an item, use `[ ]`."
        )
        return text, first
    return "Something is missing before the bracket: `*` to multiply, or a comma between two values.", first


def _on_joining(message: str, node: ast.expr | None) -> str:
    number = "..."
    if isinstance(node, ast.BinOp):
        number = ast.unparse(node.right if "concatenate" in message else node.left)
    return (
        f"`+` cannot join text and a number. To join them as text, write `str({number})`. "
        "To add them as numbers, put `float(...)` round the text."
    )
