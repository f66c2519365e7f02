"""Measure the simulator: its speed, and its spread over many seeds beside the figures published for the real API.

    python benchmarks/simulator.py [speed | calibration]

Exits with 1 if a speed misses its target, or a published figure lies outside our 5th to 95th percentile.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import bugbot
from bugbot import host

Array = NDArray[np.float64]

SEEDS = range(200)
TRAINING_COMMANDS = np.arange(20.0, 96.0, 15.0)
FRESH_COMMANDS = TRAINING_COMMANDS + 5
PUBLISHED = {
    "Turn rate at command 40, deg/s": 50.2,
    "Turn rate at command 100, deg/s": 126.9,
    "Fresh error of the mean": 30.0,
    "Fresh error of the line": 4.2,
    "Fresh error of narrow bumps": 25.1,
    "Fresh error of wide bumps": 9.4,
    "Training error of wide bumps": 1.4,
    "Line plus bumps: training error after the first pass": 2.57,
    "Line plus bumps: training error after the last pass": 0.15,
    "Line plus bumps: best fresh error": 4.13,
}


class Spread(NamedTuple):
    figure: str
    published: float
    low: float
    median: float
    high: float

    @property
    def agrees(self) -> bool:
        return self.low <= self.published <= self.high


def calibration() -> list[Spread]:
    runs = np.array([experiment(seed) for seed in SEEDS])
    percentiles = np.percentile(runs, [5, 50, 95], axis=0).T
    return [Spread(*figure, *spread) for figure, spread in zip(PUBLISHED.items(), percentiles, strict=True)]


def experiment(seed: int) -> list[float]:
    """Measure turn rates on one robot, fit models of them, and return the figures in the order of PUBLISHED."""
    host.start(seed)
    bugbot.connect()
    bugbot.spin_right(60)
    bugbot.wait(0.6)
    training = np.array([measure_turn_rate(command) for command in TRAINING_COMMANDS])
    fresh = np.array([measure_turn_rate(command) for command in FRESH_COMMANDS])

    line = np.poly1d(np.polyfit(TRAINING_COMMANDS, training, 1))
    missed_in_training, missed_when_fresh = training - line(TRAINING_COMMANDS), fresh - line(FRESH_COMMANDS)
    _, narrow_fresh = bump_errors(training, fresh, width=8, block=0.1, passes=300)
    wide_training, wide_fresh = bump_errors(training, fresh, width=20, block=0.1, passes=300)
    both_training, both_fresh = bump_errors(missed_in_training, missed_when_fresh, width=8, block=0.05, passes=60)
    return [
        *fresh[np.isin(FRESH_COMMANDS, [40, 100])],
        float(rms(fresh - training.mean())),
        float(rms(missed_when_fresh)),
        narrow_fresh[-1],
        wide_fresh[-1],
        wide_training[-1],
        both_training[0],
        both_training[-1],
        both_fresh.min(),
    ]


def measure_turn_rate(command: float) -> float:
    bugbot.spin_right(command)
    bugbot.wait(0.4)
    bugbot.reset_heading()
    bugbot.wait(0.8)
    return bugbot.heading() / 0.8


def bump_errors(training: Array, fresh: Array, width: float, block: float, passes: int) -> tuple[Array, Array]:
    """Training and fresh error after each pass of descent, with a Gaussian bump at every training command."""
    on_training, on_fresh = (
        np.exp(-np.square(np.subtract.outer(commands, TRAINING_COMMANDS) / width))
        for commands in (TRAINING_COMMANDS, FRESH_COMMANDS)
    )
    # Correcting the weights after each point in turn is one Gauss-Seidel sweep, which is this one matrix.
    sweep = on_training.T @ np.linalg.inv(np.eye(len(training)) / block + np.tril(on_training @ on_training.T, -1))
    weights = np.zeros((passes + 1, len(training)))
    for done in range(passes):
        weights[done + 1] = weights[done] + sweep @ (training - on_training @ weights[done])
    return rms(weights[1:] @ on_training.T - training), rms(weights[1:] @ on_fresh.T - fresh)


def rms(errors: Array) -> Array:
    return np.asarray(np.sqrt(np.square(errors).mean(axis=-1)))


def one_long_wait() -> None:
    bugbot.drive(60, 20, 30)
    bugbot.wait(600)


def steering_loop() -> None:
    for _ in range(6_000):
        bugbot.drive(60, 0, (180 - bugbot.heading()) / 2)
        bugbot.wait(0.1)


def squares() -> None:
    for _ in range(100):
        bugbot.forward(50, 30)
        bugbot.turn(90)


def polling_loop() -> None:
    while bugbot.clock() < 60:
        bugbot.drive(0, 0, 30)


def roaming(nearest: Callable[[], int]) -> Callable[[], None]:
    def program() -> None:
        for _ in range(3_000):
            bugbot.drive(*((70, 0, 5) if nearest() > 20 and not bugbot.bumped() else (-10, 0, 60)))
            bugbot.wait(0.1)

    return program


def line_following() -> None:
    bugbot.set_cv("line")
    for _ in range(3_000):
        seen = bugbot.line()
        bugbot.drive(60, 0, 0.6 * (seen[0] - 160) if seen else 30)
        bugbot.wait(0.1)


def pushing() -> None:
    bugbot.forward(60)
    bugbot.wait(300)


# What is measured, in which world, and the least that is acceptable in simulated seconds a second.
SPEEDS = [
    ("Driving through one long wait", one_long_wait, "mat", 4_000),
    ("Steering by the gyro ten times a second", steering_loop, "mat", 4_000),
    ("Blocking moves and turns", squares, "mat", 4_000),
    ("Driving in circles among obstacles and zones", one_long_wait, "arena", 4_000),
    ("Roaming by `distance()` ten times a second", roaming(bugbot.distance), "arena", 1_000),
    ("Roaming by `tof_grid()` ten times a second", roaming(lambda: min(bugbot.tof_grid()[24:32])), "arena", 1_000),
    ("Following `line()` ten times a second", line_following, "track", 0),
    ("Pushing against a wall", pushing, "wall", 0),
    ("Polling without a wait", polling_loop, "mat", 0),
]


def simulated_seconds_per_second(program: Callable[[], None], world: str) -> float:
    host.start(0, world)
    bugbot.connect()
    began = time.process_time()
    program()
    return bugbot.clock() / (time.process_time() - began)


def import_seconds() -> float:
    """With the bytecode cached, as it is once installed."""
    script = "from time import process_time as now; began = now(); import bugbot.host; print(now() - began)"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-X", f"pycache_prefix={cache}", "-c", script]
        return statistics.median(float(subprocess.check_output(command, env=environment)) for _ in range(7))


def print_speed() -> bool:
    """Whether every target is met."""
    print("| Measure | World | Simulated s/s | Target |\n|---|---|---|---|")
    met = True
    for label, program, world, target in SPEEDS:
        speed = statistics.median(simulated_seconds_per_second(program, world) for _ in range(7))
        met &= speed >= target
        goal = f"{target:,}" if target else ""
        print(f"| {label} | {world} | {speed:,.0f} | {goal}{' MISSED' * (speed < target)} |")
    print(f"\n`import bugbot.host` takes {import_seconds() * 1e3:.1f} ms.\n")
    return met


def print_calibration(spreads: list[Spread]) -> None:
    print("| Figure | Published | 5th | Median | 95th | Inside |\n|---|---|---|---|---|---|")
    for spread in spreads:
        ours = " | ".join(f"{value:.2f}" for value in (spread.low, spread.median, spread.high))
        print(f"| {spread.figure} | {spread.published:g} | {ours} | {'yes' if spread.agrees else 'NO'} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="?", choices=["speed", "calibration"])
    only = parser.parse_args().only
    is_fast = only == "calibration" or print_speed()
    if only == "speed":
        return 0 if is_fast else 1
    spreads = calibration()
    print_calibration(spreads)
    return 0 if is_fast and all(spread.agrees for spread in spreads) else 1


if __name__ == "__main__":
    sys.exit(main())
