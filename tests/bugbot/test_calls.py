import os
import subprocess
import sys
from math import inf, nan

import numpy as np
import pytest

import bugbot
from bugbot import clock, connect, forward, host, led, plot, simulation, wait

MISSING = """
    trace marker_tags robot_tags edges faces camera_image
    camera_suspend camera_resume servo gripper holding kick tone no_tone send messages
"""
NEED_THE_ROBOT = """
    drive(1,1) forward() backward(50,1) left() right() spin_left() spin_right() turn(9) stop() heading() imu()
    position() velocity() reset_heading() reset_position() battery() led('red')
    distance() tof_grid() bumped() set_cv('line') line() apriltags() blobs()
"""


def star_imported():
    names = {}
    exec("from bugbot import *", names)
    return names


@pytest.mark.parametrize("name", MISSING.split())
def test_a_missing_call_says_so_by_name(name):
    with pytest.raises(NotImplementedError, match=rf"^This simulator does not have {name}\(\): "):
        star_imported()[name]("any", arguments=1)


@pytest.mark.parametrize("call", NEED_THE_ROBOT.split())
def test_a_forgotten_connect_is_explained(call):
    with pytest.raises(RuntimeError) as caught:
        eval(call, star_imported())
    name = call.partition("(")[0]
    assert str(caught.value) == f"{name}() needs the robot. Call connect() first, near the top of your program."


def test_go_connects_and_gives_the_caller_every_call():
    names = {}
    exec("import bugbot\nbugbot.go()\nforward(50, 5)", names)
    assert names.keys() - {"bugbot"} == star_imported().keys()
    assert host.truth()["y"] > 4


def test_connecting_again_changes_nothing():
    connect()
    forward(50, 5)
    before = host.truth()
    connect()
    assert host.truth() == before


@pytest.mark.parametrize(
    ("arguments", "rgb"),
    [(["red"], (255, 0, 0)), (["Cyan"], (0, 255, 255)), (["#fF8001"], (255, 128, 1)), ([300, 9.7, -1], (255, 10, 0))],
)
def test_led(arguments, rgb):
    connect()
    led(*arguments)
    assert host.truth()["led"] == rgb
    led("off")
    assert host.truth()["led"] == (0, 0, 0)


def test_plot_records_any_float_at_the_clock_time_without_a_robot():
    plot(np.str_("z"), True)
    wait(0.25)
    for value in (nan, -inf, 10**400):
        plot("a", value)
    assert repr(host.plots()) == "{'z': [(0.0, 1.0)], 'a': [(0.25, nan), (0.25, -inf), (0.25, inf)]}"


def test_plotting_takes_no_time():
    for value in range(500):
        plot("line", value)
    assert clock() == 0


def test_a_ninth_line_is_refused():
    for name in "abcdefgh":
        plot(name, 1)
    with pytest.raises(ValueError, match=r"up to 8 lines, so there is no room for 'i'.* 'a', 'b'"):
        plot("i", 1)
    plot("a", 2)
    assert [len(points) for points in host.plots().values()] == [2, 1, 1, 1, 1, 1, 1, 1]


def test_only_calls_are_exported():
    assert [name for name in bugbot.__all__ if getattr(getattr(bugbot, name), "__name__", None) != name] == []


@pytest.mark.parametrize(
    ("chosen", "seed", "world"), [({}, 0, "mat"), ({"BUGBOT_SEED": "7", "BUGBOT_WORLD": "wall"}, 7, "wall")]
)
def test_a_program_on_its_own_takes_its_seed_and_world_from_the_environment(chosen, seed, world):
    program = "from bugbot import *\nconnect()\ndrive(50, 0, 2)\nwait(2)\nresult = position(), distance()\n"
    names = {}
    host.start(seed, world)
    exec(program, names)
    printed = subprocess.check_output([sys.executable, "-c", program + "print(result)"], env=os.environ | chosen)
    assert printed.decode().strip() == str(names["result"])


def test_a_bad_seed_in_the_environment_is_explained(monkeypatch):
    monkeypatch.setenv("BUGBOT_SEED", "lucky")
    monkeypatch.setattr(simulation, "current", simulation.Simulation())
    with pytest.raises(ValueError, match="BUGBOT_SEED must be a whole number"):
        connect()


def test_importing_loads_nothing_heavy():
    script = "import sys; old = set(sys.modules); import bugbot.host; print(*set(sys.modules) - old)"
    source_root = bugbot.__path__[0] + "/.."
    loaded = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=source_root, text=True).split()
    assert {name.partition(".")[0] for name in loaded} <= {"bugbot", "math"}
