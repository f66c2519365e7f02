import pytest

import bugbot
from bugbot import backward, clock, connect, drive, forward, heading, host, left, position, right, stop, turn, wait
from bugbot.motors import Motors

DIRECTIONS = [(forward, 0, 1), (backward, 0, -1), (left, -1, 0), (right, 1, 0)]


@pytest.fixture(autouse=True)
def connected(fresh_simulation):
    connect()


def true_place():
    return host.truth()["x"], host.truth()["y"]


def truth_after(*command):
    host.start(0)
    connect()
    drive(*command)
    wait(3)
    return host.truth()


@pytest.mark.parametrize(("move", "x", "y"), DIRECTIONS)
def test_a_move_returns_at_once_and_carries_on_through_a_wait(move, x, y):
    move()
    assert clock() == 0
    wait(3)
    assert true_place() == pytest.approx((30 * x, 30 * y), abs=4)
    assert not 3 < host.truth()["heading"] < 357


@pytest.mark.parametrize(("move", "x", "y"), DIRECTIONS)
@pytest.mark.parametrize("sign", [1, -1])
def test_a_move_with_a_distance_covers_it_by_odometry_and_stops(move, x, y, sign):
    wait(0.013)
    move(50 * sign, 40)
    along = position()[0] * x + position()[1] * y
    assert along * sign == pytest.approx(40.1, abs=0.2)
    wait(2)
    assert bugbot.velocity() == (0, 0)
    assert true_place() == pytest.approx((41 * x * sign, 41 * y * sign), abs=2)


def test_a_move_makes_up_for_having_been_going_the_other_way():
    backward(100)
    wait(1)
    start = position()[1]
    forward(20, 5)
    assert position()[1] - start == pytest.approx(5, abs=0.15)


@pytest.mark.parametrize(("spin", "expected"), [(bugbot.spin_right, 60), (bugbot.spin_left, 300)])
def test_spinning_stays_on_the_spot(spin, expected):
    spin()
    wait(1)
    assert host.truth()["heading"] == pytest.approx(expected, abs=10)
    assert true_place() == (0, 0)


def test_commands_are_in_the_robots_own_frame():
    turn(90)
    forward(50, 30)
    right(50, 10)
    assert true_place() == pytest.approx((31, -10), abs=2)


@pytest.mark.parametrize(("degrees", "speed"), [(90, 30), (-90, 30), (2, 100), (180, 5), (450, 100)])
@pytest.mark.parametrize("seed", range(3))
def test_turn_comes_to_rest_at_the_angle(degrees, speed, seed):
    host.start(seed)
    connect()
    turn(degrees, speed)
    assert clock() == pytest.approx(abs(degrees) / (1.25 * speed), rel=0.2, abs=0.5)
    wait(1)
    assert heading() == pytest.approx(degrees % 360, abs=0.5)


def test_turn_gives_up_when_the_robot_is_stuck(monkeypatch):
    monkeypatch.setattr(Motors, "step", lambda self: None)
    turn(124, 100)  # one second's turning, and half a second to settle
    assert clock() == pytest.approx(4 * 1.5, abs=0.03)
    monkeypatch.undo()
    wait(1)
    assert host.truth()["heading"] == 0


def test_moves_of_nothing_take_no_time():
    forward(50, 0)
    forward(0, 0)
    turn(0)
    assert clock() == 0


def test_commands_are_clamped():
    assert truth_after(250, -1e9, 101) == truth_after(100, -100, 100)


def test_top_speed_is_about_20_in_any_direction():
    ahead = truth_after(100, 0)["travelled"]
    assert ahead / 3 == pytest.approx(20, abs=2.5)
    assert truth_after(100, 100)["travelled"] == pytest.approx(ahead)


def test_the_robot_coasts_briefly_after_stop():
    forward(100)
    wait(2)
    stop()
    stopped_at = host.truth()["y"]
    wait(1)
    assert 0.5 < host.truth()["y"] - stopped_at < 3
