"""A cache that also uses another's results, where they hold for its own files."""

from lessonbake.cache.inputs import CurrentInputs, Tools
from lessonbake.cache.results import Cache
from lessonbake.cache.store import Store
from lessonbake.messages.job import Job
from lessonbake.messages.results import Result
from lessonbake.workers.runner import Runner


class BorrowingCache(Cache):
    """A store has one result for a job, so two versions of a helper would keep replacing each other's in one."""

    def __init__(self, runner: Runner, own: Store, lender: Store, inputs: CurrentInputs, tools: Tools) -> None:
        super().__init__(runner, own, inputs, tools)
        self._lender = lender

    def _stored(self, key: str, job: Job | None = None) -> Result | str:
        if isinstance(own := super()._stored(key, job), Result):
            return own
        if isinstance(lent := Cache(self.runner, self._lender, self.inputs, self._tools)._stored(key, job), Result):
            self._save(key, lent)
            return lent
        return own
