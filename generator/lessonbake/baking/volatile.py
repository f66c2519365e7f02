"""Which quotes read what a `volatile` block made, and so are not locked."""

import ast
from collections.abc import Collection, Iterator

from lessonbake.baking.plan import PlannedQuote, Run
from lessonbake.running.assignments import parse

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
    nodes = [node for block in blocks if not block.options.raises for node in ast.walk(parse(block.code))]
    made = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    if version > 1:
        made.update(name for node in nodes for name in _made_otherwise(node))
    return not {*made, *records, "printed"}.isdisjoint(names)


def _made_otherwise(node: ast.AST) -> Iterator[str]:
    """By defining or importing it, or by putting something into it."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.alias(name, other_name):
            yield other_name or name.partition(".")[0]
        case ast.Subscript(holder) | ast.Attribute(holder) if (
            isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _ADD_TO_THEIR_OBJECT
        ):
            while isinstance(holder, ast.Subscript | ast.Attribute):
                holder = holder.value
            yield getattr(holder, "id", "")
