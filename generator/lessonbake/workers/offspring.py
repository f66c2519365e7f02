"""Carry a program's seed and world, its hidden lines and its view of the files into the processes that work for it."""

import functools
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass
from typing import Any

from lessonbake.running import own_simulation, seeds
from lessonbake.running.imports import when_imported
from lessonbake.running.program_file import ProgramFile
from lessonbake.workers.files import guard
from lessonbake.workers.files.places import Places
from lessonbake.workers.wrapping import is_looking_away, looking_away

_MAIN = os.path.join(os.path.dirname(__file__), "offspring_main.py")
_MAPS = ("map", "map_async", "imap", "imap_unordered", "starmap", "starmap_async")

_process_number = os.getpid  # as it is before the cache watches it
_source: ProgramFile


def prepare_for_offspring(source: ProgramFile, places: Places) -> None:
    global _source
    _source = source
    for name in ("multiprocessing.spawn", "joblib.externals.loky.backend.spawn", "loky.backend.spawn"):
        when_imported(name, functools.partial(_send_inheritance, places))
    when_imported("multiprocessing.pool", _seed_pools)
    when_imported("concurrent.futures.process", _seed_executors)
    when_imported("joblib.parallel", _seed_joblib)


def _send_inheritance(places: Places, spawn: Any) -> None:
    """A spawned process first unpickles this data, and then imports the main module that it names."""
    usual_data = spawn.get_preparation_data

    def with_inheritance(name: str, *arguments: Any, **options: Any) -> dict[str, Any]:
        data: dict[str, Any] = usual_data(name, *arguments, **options)
        if name == "ignore":  # for a fork server, which is sent nothing, and so must leave the import to its forks
            return {key: value for key, value in data.items() if key != "init_main_from_path"}
        if data.get("init_main_from_path") == _source.path:
            data["init_main_from_path"] = _MAIN
        return data | {"lessonbake": _Inheritance(_source, places, seeds.for_process(), _own_start())}

    spawn.get_preparation_data = with_inheritance


@dataclass(frozen=True)
class _Inheritance:
    source: ProgramFile
    places: Places
    seed: int
    own_start: tuple[int, str, str]

    def __reduce__(self) -> tuple[Any, ...]:
        return _inherit, (self.source, self.places, self.seed, self.own_start)


def _own_start() -> tuple[int, str, str]:
    return own_simulation.current.seed, own_simulation.current.world, own_simulation.current.folder


def _inherit(source: ProgramFile, places: Places, seed: int, own_start: tuple[int, str, str]) -> None:
    own_simulation.start(*own_start)
    sys.dont_write_bytecode = True
    source.stand_in_for_file()
    warnings.formatwarning = source.format_warning
    seeds.seed_everything(seed)
    prepare_for_offspring(source, places)
    files = guard.Guard(places)

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event in guard.HEARD and not is_looking_away():
            with looking_away():
                files.hear(event, arguments)

    sys.addaudithook(hear)


def import_program(variables: dict[str, Any]) -> None:
    variables["__file__"] = _source.path
    exec(compile(_source.text, _source.path, "exec", dont_inherit=True), variables)


class _Seeded:
    """A function for a pool. Chance decides which process gets a task, so it is the task that has the seed."""

    def __init__(self, function: Callable[..., Any], seed: int, number: int = 0) -> None:
        self._function, self._seed, self._number, self._sender = function, seed, number, _process_number()

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        self._start(self._number)
        return self._function(*arguments, **options)

    def of_item(self, numbered: tuple[int, Any]) -> Any:
        self._start(numbered[0])
        return self._function(numbered[1])

    def of_arguments(self, number: int, arguments: Iterable[Any]) -> Any:
        self._start(number)
        return self._function(*arguments)

    def _start(self, number: int) -> None:
        if _process_number() != self._sender:  # a thread shares the program's own generators
            seeds.start_again(seeds.derived(self._seed, number))


def _seed_pools(module: Any) -> None:
    """A pool of one takes its tasks in order, and is left as it is."""

    def seeding(name: str) -> None:
        usual = getattr(module.Pool, name)

        @functools.wraps(usual)
        def method(pool: Any, func: Any, *arguments: Any, **options: Any) -> Any:
            if pool._processes > 1 and not isinstance(pool, module.ThreadPool):
                func = _Seeded(func, seeds.for_tasks())
                if name in _MAPS:
                    items = arguments[0] if arguments else options.pop("iterable")
                    arguments = (enumerate(items), *arguments[1:])
                    func = func.of_arguments if name.startswith("star") else func.of_item
            return usual(pool, func, *arguments, **options)

        setattr(module.Pool, name, method)

    for name in ("apply_async", *_MAPS):
        seeding(name)


def _seed_executors(module: Any) -> None:
    usual = module.ProcessPoolExecutor.submit

    @functools.wraps(usual)
    def submit(executor: Any, function: Any, /, *arguments: Any, **options: Any) -> Any:
        if executor._max_workers > 1:
            function = _Seeded(function, seeds.for_tasks())
        return usual(executor, function, *arguments, **options)

    module.ProcessPoolExecutor.submit = submit


def _seed_joblib(module: Any) -> None:
    usual = module.Parallel.__call__

    @functools.wraps(usual)
    def call(parallel: Any, iterable: Iterable[tuple[Any, Any, Any]]) -> Any:
        seed = seeds.for_tasks()
        tasks = ((_Seeded(function, seed, number), *rest) for number, (function, *rest) in enumerate(iterable))
        return usual(parallel, list(tasks) if isinstance(iterable, Sized) else tasks)

    module.Parallel.__call__ = call
