"""The value of each quote and the verdict on each claim, from the programs' results."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from lessonbake.baking.plan import ALWAYS_KNOWN, Plan, PlannedQuote, Run
from lessonbake.baking.references import Reference
from lessonbake.document.code import Quote
from lessonbake.messages.job import Job
from lessonbake.messages.results import Answer, BlockResult, NoValue, Result, Value, Verdict
from lessonbake.problems import Problem, ProblemError
from lessonbake.running.answers import job_for_mixing
from lessonbake.words.spelling import did_you_mean

RunJobs = Callable[[Sequence[Job]], list[Result]]


class Answerer:
    def __init__(
        self,
        plan: Plan,
        results: Mapping[Run, Result],
        problems: list[Problem],
        must_hold: Callable[[Quote], bool] = lambda claim: True,
    ) -> None:
        self._plan, self._results, self._problems, self._must_hold = plan, results, problems, must_hold
        self._answered: list[tuple[PlannedQuote, Answer | None]] = []
        self._mixed: dict[str, list[PlannedQuote]] = defaultdict(list)
        self._jobs: list[Job] = []
        self.mixing: dict[str, tuple[Job, Result]] = {}  # by page, once they have run

    def answer_all(self, run_jobs: RunJobs) -> list[tuple[PlannedQuote, Value | Verdict]]:
        return self.answers(run_jobs(self.ask(self._plan.planned_quotes)))

    def ask(self, wanted: Iterable[PlannedQuote]) -> list[Job]:
        """Quotes that mix programs are answered by one more job for each page, which sees only their plain data."""
        answered, mixed = self._answered, self._mixed
        given: dict[str, dict[str, bytes]] = defaultdict(dict)
        for planned in wanted:
            try:
                self._check_names(planned)
                if planned.is_inside:
                    answered.append((planned, self._block(planned.run, planned.block).answers.get(planned.expression)))
                    continue
                data = {reference.source: self._plain_data(reference, run) for reference, run in planned.references}
            except ProblemError as error:
                self._report(planned, error.message, error.advice)
                continue
            if all(data.values()):
                mixed[planned.page.path].append(planned)
                given[planned.page.path] |= {source: value for source, value in data.items() if value}
        self._jobs = [_job_for(planned_quotes, given[path]) for path, planned_quotes in mixed.items()]
        return self._jobs

    def answers(self, results: Iterable[Result]) -> list[tuple[PlannedQuote, Value | Verdict]]:
        """`results` are those of the jobs that `ask` gave."""
        answered = self._answered
        for (path, planned_quotes), job, result in zip(self._mixed.items(), self._jobs, results, strict=True):
            self.mixing[path] = job, result
            if result.failure and result.failure.kind != "quote":
                self._report(planned_quotes[0], result.failure.message, result.failure.advice_for("block"))
            answered += [
                (planned, block.answers.get(planned.expression))
                for block in result.blocks
                for planned in planned_quotes
            ]
        for planned, answer in answered:
            self._judge(planned, answer)
        return [(planned, answer) for planned, answer in answered if isinstance(answer, Value | Verdict)]

    def _report(self, planned: PlannedQuote, message: str, advice: str, details: tuple[str, ...] = ()) -> None:
        self._problems.append(
            Problem(planned.page.file, planned.quote.line, message, advice, planned.quote.source, details)
        )

    def _judge(self, planned: PlannedQuote, answer: Answer | None) -> None:
        """A quote has no answer when its program failed before it, which is reported there."""
        expression = " ".join(planned.expression.text.split())
        if isinstance(answer, NoValue):
            verb = "test" if planned.expression.is_claim else "quote"
            advice = answer.advice
            if answer.missing_name:
                advice = self._where_else(planned, answer.missing_name) or advice or _where_it_runs(planned)
            self._report(planned, f"cannot {verb} `{expression}`: {answer.message}", advice or _where_it_runs(planned))
        elif isinstance(answer, Verdict) and not answer.holds and self._must_hold(planned.quote):
            self._report(
                planned,
                f'the claim "{planned.quote.words}" is false: `{expression}` does not hold',
                "Reword the sentence and its test to say what happens, or mend the program.",
                tuple(f"{part} = {value}" for part, value in answer.values),
            )

    def _block(self, run: Run | None, block: int = -1) -> BlockResult:
        """Empty if the program did not get that far."""
        blocks = self._results[run].blocks if run and run in self._results else ()
        return blocks[block] if blocks and block < len(blocks) else BlockResult((), frozenset(), {})

    def _check_names(self, planned: PlannedQuote) -> None:
        """Raises ProblemError unless each name can mean only one thing."""
        variables = self._block(planned.run, planned.block).names
        named_here = [reference.program.name for reference, _ in planned.references if reference.program.page is None]
        for name in (*named_here, *planned.bare_names):
            if planned.page.program_named(name) is None:
                continue
            if planned.run and name in variables:
                message = f"`{name}` could mean the program of that name or a variable in {planned.run.name}"
                raise ProblemError(message, "Rename one of them.")
            if name in planned.bare_names and name not in ALWAYS_KNOWN:
                raise ProblemError(
                    f"`{name}` is a program, not a value", f"Quote one of its variables, as in `{name}.error`."
                )
        if planned.is_inside:
            return
        if planned.quote.inside is not None:
            inside, other = planned.run and planned.run.name, planned.references[0][0].source
            message = f"this runs inside {inside}, so it cannot also use `{other}`"
            raise ProblemError(message, "Use bare names with `in`, or `NAME.x` throughout without it.")
        for name in planned.bare_names:
            if name in ALWAYS_KNOWN and (name not in variables or name == "math"):
                continue
            advice = self._where_else(planned, name)
            if planned.references:
                raise ProblemError(
                    f"this mixes `{planned.references[0][0].source}` with the bare name `{name}`",
                    "A quote that names a program has only plain data, builtins and `math`. "
                    + (advice or "To use a program's own functions, write `in NAME: …` with bare names."),
                )
            otherwise = "Put it below a `python run` block. To show the braces themselves, write `\\{{`."
            raise ProblemError(f"there is no program above this to give `{name}` a value", advice or otherwise)

    def _where_else(self, planned: PlannedQuote, name: str) -> str:
        """Advice for a name that is not where the quote looks, but is somewhere on the page."""
        page_runs = self._plan.programs[planned.page.path]
        owners = [run for run in page_runs if name in self._block(run).names]
        if not owners:
            return did_you_mean(name, [run.program.name for run in page_runs if run.program.name])
        owner = planned.run if planned.run in owners else owners[0]
        program = owner.program.name or "NAME"
        naming = "" if owner.program.name else "give it `id=NAME` and "
        if owner is planned.run and planned.is_inside:
            return f"It is set in a later block. Move this below that block, or {naming}write `in {program}: …`."
        return f"`{name}` is in {owner.name}: {naming}write `{program}.{name}`, or `in {program}: …`."

    def _plain_data(self, reference: Reference, run: Run) -> bytes | None:
        """None if its program failed. Raises ProblemError."""
        result, variable = self._results.get(run), reference.variable
        if not result or result.failure:
            return None
        names, records = result.blocks[-1].names, {"printed", *result.records}
        inside = f"`in {reference.program}: …`"
        if variable in records and variable in names:
            message = f"`{reference.source}` could mean the program's own record or its variable `{variable}`"
            raise ProblemError(message, f"Rename the variable, or reach it with {inside}.")
        if (data := result.plain_data(variable)) is None:
            advice = did_you_mean(variable, [*names, *records], "Only its top-level variables can be quoted.")
            raise ProblemError(f"{run.name} has no variable `{variable}` at its end", advice)
        if isinstance(data, NoValue):
            advice = data.advice or f"To use functions and objects, quote inside the program, with {inside}."
            raise ProblemError(f"cannot quote `{reference.source}`: {data.message}", advice)
        return data


def _where_it_runs(planned: PlannedQuote) -> str:
    if not planned.run or not planned.is_inside:
        return "It has only the plain data that it names, builtins and `math`."
    return f"It runs at the end of the block on line {planned.run.blocks[planned.block].fence}."


def _job_for(planned_quotes: list[PlannedQuote], given: dict[str, bytes]) -> Job:
    page, settings = planned_quotes[0].page, planned_quotes[0].page.settings
    like = Job((), page.folder, settings.seed, settings.timeout, "", settings.language)
    return job_for_mixing(like, (planned.expression for planned in planned_quotes), given)
