"""Which quotes come from `volatile` blocks, and so are not locked."""

import ast
from collections.abc import Collection

from lessonbake.figures.plan import Ask, Run
from lessonbake.runtime.assignments import parse


def is_volatile(ask: Ask) -> bool:
    if ask.run and ask.is_inside:
        return _depends(ask.run, ask.block, ask.bare_names)
    return any(_depends(run, len(run.blocks) - 1, [reference.variable]) for reference, run in ask.references)


def _depends(run: Run, index: int, names: Collection[str]) -> bool:
    """Whether it is asked at the end of a volatile block, or reads what an earlier one assigned, printed or drove."""
    if run.blocks[index].options.volatile:
        return True
    codes = [block.code for block in run.blocks[:index] if block.options.volatile and not block.options.raises]
    nodes = (node for code in codes for node in ast.walk(parse(code)))
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return bool(codes) and not {*assigned, "printed", "plots", "robot"}.isdisjoint(names)
