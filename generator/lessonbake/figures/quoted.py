"""The value of each quote and the verdict on each claim, from the programs' results."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from lessonbake.figures.plan import ALWAYS_KNOWN, Ask, Plan, Run
from lessonbake.figures.references import Reference
from lessonbake.problems import Problem, Slip
from lessonbake.runtime.answers import job_for_mixing
from lessonbake.runtime.records import Answer, Job, Refusal, Result, StepResult, Value, Verdict
from lessonbake.runtime.spelling import did_you_mean

RunJobs = Callable[[Sequence[Job]], list[Result]]


class Answerer:
    def __init__(
        self, plan: Plan, results: Mapping[Run, Result], problems: list[Problem], reports_false_claims: bool = True
    ) -> None:
        self._plan, self._results, self._problems = plan, results, problems
        self._reports_false_claims = reports_false_claims
        self.mixing: dict[str, tuple[Job, Result]] = {}  # by page, once they have run

    def answer_all(self, run_jobs: RunJobs) -> list[tuple[Ask, Value | Verdict]]:
        """Quotes that mix programs are answered by one more job for each page, which sees only their plain data."""
        answered: list[tuple[Ask, Answer | None]] = []
        mixed: dict[str, list[Ask]] = defaultdict(list)
        given: dict[str, dict[str, bytes]] = defaultdict(dict)
        for ask in self._plan.asks:
            try:
                self._check_names(ask)
                if ask.is_inside:
                    answered.append((ask, self._step(ask.run, ask.block).answers.get(ask.question)))
                    continue
                data = {reference.source: self._plain_data(reference, run) for reference, run in ask.references}
            except Slip as slip:
                self._report(ask, slip.message, slip.advice)
                continue
            if all(data.values()):
                mixed[ask.page.path].append(ask)
                given[ask.page.path] |= {source: value for source, value in data.items() if value}
        jobs = [_job_for(asks, given[path]) for path, asks in mixed.items()]
        for (path, asks), job, result in zip(mixed.items(), jobs, run_jobs(jobs), strict=True):
            self.mixing[path] = job, result
            if result.failure and result.failure.kind != "quote":
                self._report(asks[0], result.failure.message, result.failure.advice_for("block"))
            answered += [(ask, step.answers.get(ask.question)) for step in result.steps for ask in asks]
        for ask, answer in answered:
            self._judge(ask, answer)
        return [(ask, answer) for ask, answer in answered if isinstance(answer, Value | Verdict)]

    def _report(self, ask: Ask, message: str, advice: str, details: tuple[str, ...] = ()) -> None:
        self._problems.append(Problem(ask.page.file, ask.quote.line, message, advice, ask.quote.source, details))

    def _judge(self, ask: Ask, answer: Answer | None) -> None:
        """A quote has no answer when its program failed before it, which is reported there."""
        expression = " ".join(ask.question.expression.split())
        if isinstance(answer, Refusal):
            verb = "test" if ask.question.is_claim else "quote"
            advice = answer.advice
            if answer.missing_name:
                advice = self._where_else(ask, answer.missing_name) or advice or _where_it_runs(ask)
            self._report(ask, f"cannot {verb} `{expression}`: {answer.message}", advice or _where_it_runs(ask))
        elif isinstance(answer, Verdict) and not answer.holds and self._reports_false_claims:
            self._report(
                ask,
                f'the claim "{ask.quote.words}" is false: `{expression}` does not hold',
                "Reword the sentence and its test to say what happens, or mend the program.",
                tuple(f"{part} = {value}" for part, value in answer.values),
            )

    def _step(self, run: Run | None, block: int = -1) -> StepResult:
        """Empty if the program did not get that far."""
        steps = self._results[run].steps if run and run in self._results else ()
        return steps[block] if steps and block < len(steps) else StepResult((), frozenset(), {})

    def _check_names(self, ask: Ask) -> None:
        """Raises Slip unless each name can mean only one thing."""
        variables = self._step(ask.run, ask.block).names
        named_here = [reference.program.name for reference, _ in ask.references if reference.program.page is None]
        for name in (*named_here, *ask.bare_names):
            if ask.page.program_named(name) is None:
                continue
            if ask.run and name in variables:
                message = f"`{name}` could mean the program of that name or a variable in {ask.run.name}"
                raise Slip(message, "Rename one of them.")
            if name in ask.bare_names and name not in ALWAYS_KNOWN:
                raise Slip(f"`{name}` is a program, not a value", f"Quote one of its variables, as in `{name}.error`.")
        if ask.is_inside:
            return
        if ask.quote.inside is not None:
            message = (
                f"this runs inside {ask.run and ask.run.name}, so it cannot also use `{ask.references[0][0].source}`"
            )
            raise Slip(message, "Use bare names with `in`, or `NAME.x` throughout without it.")
        for name in ask.bare_names:
            if name in ALWAYS_KNOWN and (name not in variables or name == "math"):
                continue
            advice = self._where_else(ask, name)
            if ask.references:
                raise Slip(
                    f"this mixes `{ask.references[0][0].source}` with the bare name `{name}`",
                    "A quote that names a program has only plain data, builtins and `math`. "
                    + (advice or "To use a program's own functions, write `in NAME: …` with bare names."),
                )
            otherwise = "Put it below a `python run` block. To show the braces themselves, write `\\{{`."
            raise Slip(f"there is no program above this to give `{name}` a value", advice or otherwise)

    def _where_else(self, ask: Ask, name: str) -> str:
        """Advice for a name that is not where the quote looks, but is somewhere on the page."""
        page_runs = self._plan.programs[ask.page.path]
        owners = [run for run in page_runs if name in self._step(run).names]
        if not owners:
            return did_you_mean(name, [run.program.name for run in page_runs if run.program.name])
        owner = ask.run if ask.run in owners else owners[0]
        program = owner.program.name or "NAME"
        naming = "" if owner.program.name else "give it `id=NAME` and "
        if owner is ask.run and ask.is_inside:
            return f"It is set in a later block. Move this below that block, or {naming}write `in {program}: …`."
        return f"`{name}` is in {owner.name}: {naming}write `{program}.{name}`, or `in {program}: …`."

    def _plain_data(self, reference: Reference, run: Run) -> bytes | None:
        """None if its program failed. Raises Slip."""
        result, variable = self._results.get(run), reference.variable
        if not result or result.failure:
            return None
        names, records = result.steps[-1].names, {"printed", *result.records}
        inside = f"`in {reference.program}: …`"
        if variable in records and variable in names:
            message = f"`{reference.source}` could mean the program's own record or its variable `{variable}`"
            raise Slip(message, f"Rename the variable, or reach it with {inside}.")
        if (data := result.plain_data(variable)) is None:
            advice = did_you_mean(variable, [*names, *records], "Only its top-level variables can be quoted.")
            raise Slip(f"{run.name} has no variable `{variable}` at its end", advice)
        if isinstance(data, Refusal):
            advice = data.advice or f"To use functions and objects, quote inside the program, with {inside}."
            raise Slip(f"cannot quote `{reference.source}`: {data.message}", advice)
        return data


def _where_it_runs(ask: Ask) -> str:
    if not ask.run or not ask.is_inside:
        return "It has only the plain data that it names, builtins and `math`."
    return f"It runs at the end of the block on line {ask.run.blocks[ask.block].fence}."


def _job_for(asks: list[Ask], given: dict[str, bytes]) -> Job:
    page, settings = asks[0].page, asks[0].page.settings
    like = Job((), page.folder, settings.seed, settings.timeout, "", settings.language)
    return job_for_mixing(like, (ask.question for ask in asks), given)
