"""Whether figures come out the same twice, and the likely cause when they do not."""

import re
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lessonbake.locks.drift import Change, changes_since
from lessonbake.locks.record import PageRecord, as_lock
from lessonbake.problems import Problem
from lessonbake.read.model import Page
from lessonbake.workers.helpers import READS_DATE, Helpers

_CLOCK = rf"\b(?:time|timeit)(?:\.| import)|{READS_DATE.pattern}"
_CAUSES = {
    r"\buuid": "`uuid`, which is new on every run",
    r"\b(?:secrets|urandom|SystemRandom)\b": "the system's random numbers, which no seed fixes",
    _CLOCK: "the clock",
    r"\bid\(|\bat 0x[0-9a-f]+": "a memory address",
    r"\b(?:getpid|tempfile|mkstemp|mkdtemp)\b": "a process number or a temporary file's name",
    r"\b(?:threading|multiprocessing|concurrent|asyncio)\b": "threads or processes, which finish in any order",
    r"\b(?:requests|urllib|httpx|socket)\b": "the network",
    r"\b(?:subprocess|system)\b": "another command that it runs",
}
_SET_ORDER = (
    "The cause is the order of a set of strings, or `hash()`, which differs from one Python to the next."
    " Use `sorted()` on the set."
)


def other_circumstances() -> dict[str, str]:
    """The environment for a second run: another hash order, and a time zone in which it is another day or hour."""
    return {"PYTHONHASHSEED": "1", **other_time_zone()}


def other_time_zone() -> dict[str, str]:
    east = time.gmtime(time.time() + 14 * 3600).tm_yday != time.localtime().tm_yday
    return {"TZ": "FAR-14" if east else "FAR+12"}


def reads_clock(pages: Iterable[Page], content: Path) -> bool:
    return any(re.search(_CLOCK, _code_of(page, content)) for page in pages)


def differences(first: PageRecord, second: PageRecord) -> list[Change]:
    return changes_since(as_lock(first), second)


def only_on_second_run(problem: Problem) -> Problem:
    advice = "Something differs from run to run: look for the order of a set of strings, the clock or `uuid`."
    return replace(problem, message=f"on a second run, {problem.message}", advice=advice)


def refusals(first: PageRecord, second: PageRecord, same_hash_order: PageRecord, content: Path) -> list[Problem]:
    """`same_hash_order` is a third run, which tells the order of a set from every other cause."""
    page = first.page
    differs_anyway = {change.line for change in differences(first, same_hash_order)}
    problems = []
    for change in differences(first, second):
        details = change.details_as("1st run", "2nd run")
        advice = _cause(page, change, content) if change.line in differs_anyway else _SET_ORDER
        message = "this figure does not repeat: a second run gave another, so the page was not accepted"
        problems.append(Problem(page.file, change.line, message, advice, change.mark, details))
    return problems


def _cause(page: Page, change: Change, content: Path) -> str:
    """From what the figure itself looks like, then the program nearest to it, and then the rest of the page."""
    above = [program for program in page.programs if program.blocks[0].fence <= change.line]
    nearest = "".join(block.code for program in above[-1:] for block in program.blocks)
    addresses = " ".join(re.findall(r"at 0x[0-9a-f]+", " ".join(change.details_as())))
    remedy = "Make it repeat; or, if it is meant to vary, mark its block `volatile`."
    for text in (addresses, change.mark, nearest, _code_of(page, content)):
        if causes := [cause for pattern, cause in _CAUSES.items() if re.search(pattern, text)]:
            return f"The likely cause is {', or '.join(causes)}. {remedy}"
    return f"Look for the clock, `uuid`, threads or anything else that differs from run to run. {remedy}"


def _code_of(page: Page, content: Path) -> str:
    """With that of the helpers that it names."""
    codes = (block.code for program in page.programs for block in program.blocks)
    return " ".join([*Helpers(content).along_with(codes, page.folder), *(quote.source for quote in page.quotes)])
