"""Whole programs, judged by what `truth()` tells a marker."""

import statistics

import pytest

from bugbot import backward, clock, connect, distance, drive, forward, host, line, right, set_cv, spin_right, stop, wait

SEEDS = range(50)


def outcomes(program, world, seeds=SEEDS):
    for seed in seeds:
        host.start(seed, world)
        connect()
        program()
        yield host.truth()


def stopped_near_the_wall(truth):
    return truth["stopped"] and not truth["collisions"] and 7 <= truth["ahead"] <= 13


def test_a_wall_stopper_passes_on_every_seed():
    def program():
        forward(50)
        while distance() > 10:
            wait(0.05)
        stop()

    assert all(map(stopped_near_the_wall, outcomes(program, "wall", range(200))))


@pytest.mark.parametrize("seconds", [3, 4, 5, 6, 7])
def test_no_timed_guess_passes_five_seeds(seconds):
    def program():
        forward(50)
        wait(seconds)
        stop()

    passes = list(map(stopped_near_the_wall, outcomes(program, "wall")))
    assert not any(all(passes[first : first + 5]) for first in range(0, 50, 5))
    assert sum(passes) < 15


def test_the_wall_is_40_to_80_ahead_and_the_marker_is_told_where():
    truths = list(outcomes(stop, "wall", range(200)))
    aheads = [truth["ahead"] for truth in truths]
    assert (round(min(aheads)), round(max(aheads))) == (40, 80)
    assert aheads == pytest.approx([truth["world"].wall.y - 5 for truth in truths])


def test_a_line_follower_completes_the_track_on_every_seed():
    def program():
        set_cv("line")
        while clock() < 45:
            drive(65, 0, 0.6 * (line()[0] - 160))
            wait(0.1)

    for truth in outcomes(program, "track"):
        assert 1 < truth["laps"] < 1.7
        assert truth["progress"] == pytest.approx(truth["travelled"], rel=0.05)
        assert truth["off_line"] < 3


def test_driving_in_circles_completes_no_lap():
    def program():
        drive(100, 0, 25)
        wait(300)

    for truth in outcomes(program, "track", range(5)):
        assert truth["off_line"] > 20
        assert truth["laps"] < 0.5


def test_progress_is_signed_and_a_short_cut_earns_none(enter):
    enter({"kind": "line", "points": [[0, -50], [0, 200], [100, 200], [100, -50]]})
    forward(50, 40)
    backward(50, 10)
    right(50, 100)
    wait(1)
    truth = host.truth()
    assert (truth["progress"], truth["off_line"]) == pytest.approx((30, 50), abs=2.5)
    assert truth["laps"] == pytest.approx(0.05, abs=0.005)


def test_zones_in_order_and_at_the_end(enter):
    enter(
        {"kind": "zone", "name": "far", "at": [0, 60], "radius": 15},
        {"kind": "zone", "name": "strip", "at": [0, 30], "size": [1, 80], "angle": 90},
        {"kind": "zone", "name": "home", "size": [20, 20]},
        {"kind": "zone", "name": "aside", "at": [12, 30], "size": [20, 20]},
    )
    assert (host.truth()["zones"], host.truth()["zone"]) == (["home"], ["home"])
    forward(100, 60)
    assert host.truth()["zone"] == ["far"]
    backward(100, 45)
    assert (host.truth()["zones"], host.truth()["zone"]) == (["home", "strip", "far", "strip"], [])


def test_a_named_thing_keeps_its_place_when_others_come_and_can_carry_them(enter):
    box = {"kind": "box", "name": "box", "at": [0, {"between": [30, 90]}], "size": [10, 10]}
    enter(box, seed=3)
    alone = host.truth()["world"].box
    enter({"kind": "tag", "name": "tag", "id": {"between": [4, 5]}, "from": "box", "at": [1, -5]}, box, seed=3)
    world = host.truth()["world"]
    assert (world.box, world.tag.x, world.tag.y) == (alone, 1, alone.y - 5)
    assert repr(world.tag.id) in ("4", "5")


def test_noise_scales_the_differences_between_robots(enter):
    def spread(noise):
        ends = []
        for seed in range(20):
            enter(seed=seed, noise=noise)
            forward(80)
            wait(3)
            ends.append(host.truth()["y"])
        return statistics.stdev(ends)

    assert spread(0) == 0
    assert spread(0.5) == pytest.approx(spread(1) / 2, rel=0.05)


def test_a_model_fitted_on_one_seed_does_a_little_worse_on_the_next():
    commands = range(20, 101, 10)

    def turn_rates():
        rates = []
        for command in commands:
            spin_right(command)
            wait(0.4)
            before = host.truth()["heading"]
            wait(2)
            rates.append((host.truth()["heading"] - before) % 360 / 2)
        return rates

    def error(fit, rates):
        return statistics.mean(abs(fit.slope * c + fit.intercept - r) for c, r in zip(commands, rates, strict=True))

    same, following = [], []
    for seed in SEEDS:
        host.start(seed)
        connect()
        fit = statistics.linear_regression(commands, turn_rates())
        same.append(error(fit, turn_rates()))
        host.start(seed + 1)
        connect()
        following.append(error(fit, turn_rates()))
    assert 1.2 < statistics.mean(following) / statistics.mean(same) < 3


def test_power_is_the_speed_asked_for_and_a_look_counts_only_if_driving_follows():
    host.start(0, "wall")
    connect()
    forward(85)
    wait(1)
    distance()
    wait(0.5)
    distance()
    stop()
    wait(1)
    distance()
    assert (host.truth()["power"], host.truth()["last_look"]) == (85, 1)
