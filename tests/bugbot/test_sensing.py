import math
import statistics

import pytest

from bugbot import (
    battery,
    connect,
    drive,
    forward,
    heading,
    host,
    imu,
    position,
    reset_heading,
    reset_position,
    turn,
    velocity,
    wait,
)


@pytest.fixture(autouse=True)
def connected(fresh_simulation):
    connect()


def test_velocity_is_right_then_forward_in_the_robots_frame():
    turn(90)
    drive(60, -30)
    wait(1)
    assert velocity() == pytest.approx((-6, 12), rel=0.2)


def test_imu_gives_the_heading_and_a_level_mat():
    turn(40)
    readings = []
    for _ in range(20):
        wait(0.1)
        degrees, pitch, roll = imu()
        assert degrees == heading()
        readings += [pitch, roll]
    assert 0 < max(map(abs, readings)) < 1


def test_heading_stays_below_360_when_passing_north():
    drive(0, 0, -0.1)
    readings = set()
    for _ in range(100):
        wait(0.02)
        readings.add(heading())
    assert {0.0, 359.9} <= readings
    assert max(readings) == 359.9


@pytest.mark.parametrize("seed", range(10))
def test_a_loop_that_spins_until_a_heading_does_not_end_at_once(seed):
    host.start(seed)
    connect()
    drive(0, 0, 30)
    while heading() < 90:
        pass
    assert host.truth()["heading"] == pytest.approx(90, abs=2)


def test_resets_zero_their_own_reading_only_even_on_the_move():
    drive(80, 0, 50)
    wait(1.013)
    truth, place = host.truth(), position()
    reset_heading()
    assert (heading(), position()) == (0, place)
    wait(0.5)
    degrees, truth_later = heading(), host.truth()
    reset_position()
    assert (heading(), position()) == (degrees, (0, 0))
    assert degrees == pytest.approx(truth_later["heading"] - truth["heading"], abs=1)
    assert host.truth() == truth_later


def test_after_reset_heading_ahead_is_y():
    turn(90)
    reset_heading()
    forward(50, 20)
    assert position() == pytest.approx((0, 20), abs=0.5)
    assert host.truth()["x"] == pytest.approx(20, abs=1)


def test_the_gyro_drifts_while_the_robot_stands_still():
    drifts = []
    for seed in range(20):
        host.start(seed)
        connect()
        wait(120)
        assert (position(), host.truth()["heading"]) == ((0, 0), 0)
        drifts.append((heading() + 180) % 360 - 180)
    assert 1 < statistics.stdev(drifts) < 5


def test_odometry_strays_from_the_truth():
    errors = []
    for seed in range(20):
        host.start(seed)
        connect()
        forward(100, 200)
        errors.append(math.dist(position(), (host.truth()["x"], host.truth()["y"])))
    assert 1 < statistics.mean(errors) < 5


def test_driving_drains_the_battery_and_slows_the_robot():
    def cm_in_100_seconds():
        before = host.truth()["travelled"]
        wait(100)
        return host.truth()["travelled"] - before

    assert 85 <= battery() <= 100
    forward(100)
    fresh = cm_in_100_seconds()
    wait(2_900)
    assert battery() == 0
    assert cm_in_100_seconds() / fresh == pytest.approx(0.82, abs=0.04)
