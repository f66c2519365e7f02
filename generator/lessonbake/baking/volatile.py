"""Which quotes read what a `volatile` block made, and so are not locked."""

import ast
from collections.abc import Collection, Iterator

from lessonbake.baking.plan import PlannedQuote, Run
from lessonbake.running.answers import COMPREHENSIONS
from lessonbake.running.assignments import parse

_CLOCKS = {"date", "datetime", "perf_counter", "time", "timeit", "uuid"}  # which a quote may call itself
_ADD_TO_THEIR_OBJECT = {"add", "append", "appendleft", "extend", "insert", "setdefault", "update"}


def is_volatile(planned: PlannedQuote, records: Collection[str], version: int) -> bool:
    """For a lock of that format. `records` are the names of what simulators record, which any block may add to."""
    if planned.run and planned.is_inside:
        return _depends(planned.run, planned.block, planned.bare_names, records, version)
    return any(
        _depends(run, len(run.blocks) - 1, [each.variable], records, version) for each, run in planned.references
    )


def _depends(run: Run, index: int, names: Collection[str], records: Collection[str], version: int) -> bool:
    blocks = [block for block in run.blocks[: index + 1] if block.options.volatile]
    if not blocks or (version == 1 and run.blocks[index].options.volatile):
        return bool(blocks)
    trees = [parse(block.code) for block in blocks if not block.options.raises]
    nodes = [node for tree in trees for node in (ast.walk(tree) if version == 1 else _outside_scopes(tree))]
    made = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    if version > 1:
        made.update(name for tree in trees for node in ast.walk(tree) for name in _added_to(node))
        made.update(node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef))
        made.update(_CLOCKS & {node.asname or node.name for node in nodes if isinstance(node, ast.alias)})
    return not {*made, *records, "printed"}.isdisjoint(names)


def _outside_scopes(tree: ast.AST) -> list[ast.AST]:
    """A function's or a comprehension's own variables are not the program's."""
    nodes = [tree]
    for node in nodes:
        is_scope = isinstance(node, (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS))
        nodes += (
            ()
            if is_scope and not any(isinstance(each, ast.Global) for each in ast.walk(node))
            else ast.iter_child_nodes(node)
        )
    return nodes


def _added_to(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Subscript | ast.Attribute) and (
        isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _ADD_TO_THEIR_OBJECT
    ):
        holder = node.value
        while isinstance(holder, ast.Subscript | ast.Attribute):
            holder = holder.value
        yield getattr(holder, "id", "")
