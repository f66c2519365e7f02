"""What the names in a quote's expression point at."""

import ast
from collections.abc import Collection, Iterator

from msgspec import Struct

from lessonbake.problems import ProblemError
from lessonbake.running.answers import COMPREHENSIONS, parse_expression


class ProgramName(Struct, frozen=True):
    """`first`, `first(WIDTH=20)` or `page("fit.md").first`."""

    page: str | None
    name: str
    swaps: tuple[tuple[str, str], ...] = ()  # each a name and a literal

    def __str__(self) -> str:
        page = f"page({self.page!r})." if self.page is not None else ""
        arguments = ", ".join(f"{name}={value}" for name, value in self.swaps)
        return page + self.name + (f"({arguments})" if arguments else "")


class Reference(Struct, frozen=True):
    """`first.error`: a variable at the end of a named program."""

    source: str  # as `ast.unparse` spells it
    program: ProgramName
    variable: str


class Names(Struct, frozen=True):
    references: tuple[Reference, ...]
    bare: tuple[str, ...]


def names_in(expression: str, programs: Collection[str]) -> Names:
    """`programs` are the names of the page's programs. Raises ProblemError."""
    found = list(_free(parse_expression(expression), frozenset(), programs))
    return Names(
        references=tuple(dict.fromkeys(name for name in found if isinstance(name, Reference))),
        bare=tuple(dict.fromkeys(name for name in found if isinstance(name, str))),
    )


def program_after_in(text: str) -> ProgramName:
    """Raises ProblemError."""
    if program := _program(parse_expression(text), None, frozenset()):
        return program
    raise ProblemError(f"`{text}` is not a program", "After `in`, write a program's name: `in first: error`.", text)


def _free(node: ast.AST, bound: frozenset[str], programs: Collection[str]) -> Iterator[Reference | str]:
    if isinstance(node, ast.Attribute) and (program := _program(node.value, programs, bound)):
        yield Reference(ast.unparse(node), program, node.attr)
    elif isinstance(node, ast.Name):
        if isinstance(node.ctx, ast.Load) and node.id not in bound:
            yield node.id
    elif isinstance(node, ast.Lambda):
        yield from _free(node.args, bound, programs)
        arguments = {argument.arg for argument in ast.walk(node.args) if isinstance(argument, ast.arg)}
        yield from _free(node.body, bound | arguments, programs)
    else:
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, COMPREHENSIONS):
            for loop in node.generators:
                children.remove(loop)
                yield from _free(loop.iter, bound, programs)
                bound |= {name.id for name in ast.walk(loop.target) if isinstance(name, ast.Name)}
                children += loop.ifs
        for child in children:
            yield from _free(child, bound, programs)


def _program(node: ast.expr, programs: Collection[str] | None, bound: frozenset[str]) -> ProgramName | None:
    """With `programs` None, any name is taken for a program's."""
    call = node if isinstance(node, ast.Call) else None
    match call.func if call else node:
        case ast.Name(name) if name not in bound and (programs is None or name in programs):
            return ProgramName(None, name, _swaps(call, name))
        case ast.Attribute(ast.Call(ast.Name("page"), [ast.Constant(str(path))], []), name) if "page" not in bound:
            return ProgramName(path, name, _swaps(call, name))
    return None


def _swaps(call: ast.Call | None, program: str) -> tuple[tuple[str, str], ...]:
    if call is None:
        return ()
    if call.args or not all(argument.arg for argument in call.keywords):
        raise ProblemError(
            f"a variant of `{program}` must name what it changes", f"Write `{program}(WIDTH=20)`.", program
        )
    swaps: dict[str, str] = {}
    for argument in call.keywords:
        name, value = str(argument.arg), ast.unparse(argument.value)
        try:
            ast.literal_eval(argument.value)
        except (ValueError, TypeError):
            advice = "Write a number, a string, or a list of them. For anything else, use a `like=` block."
            raise ProblemError(
                f"a variant's values must be literals, and `{value}` is not one", advice, value
            ) from None
        if name in swaps:
            raise ProblemError(f"this variant sets `{name}` twice", "Keep one.", name)
        swaps[name] = value
    return tuple(sorted(swaps.items()))
