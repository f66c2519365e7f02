import pytest

from bugbot import battery, clock, connect, drive, forward, heading, host, imu, position, stop, velocity, wait


@pytest.mark.parametrize(
    ("seconds", "times", "total"),
    [(0.1, 150, 15.0), (0.001, 3_000, 3.0), (1 / 3, 300, 100.0), (1 / 60, 600, 10.0), (0.033, 100, 3.3), (7, 1, 7.0)],
)
def test_waits_add_up_exactly(seconds, times, total):
    connect()
    for _ in range(times):
        wait(seconds)
    assert clock() == total


def test_how_a_wait_is_divided_does_not_change_the_path():
    def run(waits):
        host.start(3)
        connect()
        drive(70, 20, 30)
        for seconds in waits:
            wait(seconds)
        return host.truth()

    assert run([2.1]) == run([0.007] * 300) == run([0.7] * 3)


def test_readings_move_on_within_a_tick():
    connect()
    drive(0, 0, 100)
    wait(1)
    for _ in range(10):
        before = heading()
        wait(0.007)
        assert (heading() - before) / 0.007 == pytest.approx(125, abs=40)


@pytest.mark.parametrize("offset", [0.0, 0.007, 0.018])
def test_pulses_shorter_than_a_tick_count_for_their_length(offset):
    def travel(pulse):
        host.start(0)
        connect()
        wait(offset)
        for _ in range(100):
            forward(100)
            wait(pulse)
            stop()
            wait(0.04 - pulse)
        return host.truth()["y"]

    assert travel(0.005) == pytest.approx(travel(0.04) / 8, rel=0.02)


def test_a_handful_of_reads_between_waits_is_free():
    connect()
    for _ in range(50):
        for read in (heading, imu, position, velocity, battery, clock) * 3:
            read()
        wait(0.1)
    assert clock() == 5.0


@pytest.mark.parametrize("read", [clock, heading, imu, position, velocity, battery])
@pytest.mark.parametrize("with_empty_wait", [False, True])
def test_polling_sees_time_pass(read, with_empty_wait):
    connect()
    forward()
    for _ in range(532):
        read()
        if with_empty_wait:
            wait(0)
    assert host.truth()["time"] == 1.0
    assert host.truth()["y"] > 5


def test_time_runs_without_a_robot_and_through_connect():
    wait(1.505)
    assert clock() == 1.505
    connect()
    assert clock() == 1.505
    assert host.truth()["path"] == [(1.505, 0.0, 0.0, 0.0)]
