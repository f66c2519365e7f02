"""What the Download button puts round a reader's code, so that the file runs as the program did for the page."""

from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec

from lessonbake.read.model import Page
from lessonbake.render.taken_away import TakenAway, as_comments, unpacking_code, what_to_install


def wrappings_of(
    page: Page, programs: Mapping[str, TakenAway], files: Mapping[str, Path], say: Callable[[str], str]
) -> bytes | None:
    """For `templates/run/program-file.js`; or None if every program is complete as it is shown."""
    wrappings = {f"_{name}": _wrapping(each, files, say) for name, each in programs.items()}
    if not any(any(each.values()) for each in wrappings.values()):
        return None
    return msgspec.json.encode({"unpacking": unpacking_code(page, files) if files else "", "programs": wrappings})


def _wrapping(program: TakenAway, files: Mapping[str, Path], say: Callable[[str], str]) -> dict[str, str | bool]:
    blocks = program.job.blocks
    raises = sorted({block.raises.rpartition(".")[2] for block in blocks[:-1] if block.raises and not block.hidden})
    in_cells = blocks[-1].shows_last_value or bool(raises)
    with_lessonbake = program.needs_lessonbake or in_cells
    packages = program.packages | ({"lessonbake"} if with_lessonbake else set())
    notes = what_to_install(packages, {name: files[name] for name in sorted(program.files)}, say) + program.notes(say)
    start = [f"unpack_files({program.name!r})"] * bool(program.files) + program.starting_code(with_lessonbake)
    between = end = ""
    if in_cells:
        between = "# %%\n"
        start += [f"lessonbake.outside.run_cells(sys.argv[0], raises={raises!r})", "", "# %%"]
    elif with_lessonbake:
        between = "lessonbake.outside.show()\n"
    elif program.packages:
        end = 'import sys\nif "matplotlib.pyplot" in sys.modules:\n    sys.modules["matplotlib.pyplot"].show()\n'
    if program.files:  # they go beside it, wherever it is run from
        start.insert(0, "os.chdir(os.path.dirname(sys.argv[0]))")
    if program.files or in_cells:
        start.insert(0, "import os, sys; sys.argv[0] = os.path.abspath(__file__)")
    if start:
        notes.append(say("This sets the program up as it was for the page."))
    return {
        "notes": "\n".join(as_comments(notes)),
        "unpacks": bool(program.files),
        "start": "\n".join(start),
        "between": between,
        "end": end,
    }
