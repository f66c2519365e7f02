import math
import random

import pytest

import bugbot
from bugbot import backward, bumped, clock, drive, forward, host, position, stop, velocity, wait

WALL = {"kind": "wall", "points": [[-200, 25], [200, 25]]}


@pytest.mark.parametrize(
    "thing",
    [
        WALL,
        {"kind": "box", "at": [0, 30], "size": [10, 40], "angle": 90},
        {"kind": "post", "at": [0, 33], "radius": 8},
        {"kind": "blob", "at": [0, 29], "colour": "red"},
    ],
    ids=lambda thing: thing["kind"],
)
def test_a_solid_stops_the_robot_and_its_odometry(enter, thing):
    enter(thing)
    forward(100)
    wait(0.9)
    assert not bumped()
    wait(5)
    truth = host.truth()
    assert (truth["y"], truth["travelled"], truth["ahead"], truth["speed"]) == pytest.approx((20, 20, 0, 0), abs=1e-6)
    assert (bumped(), position(), velocity(), truth["collisions"], truth["stopped"]) == (
        True,
        (0, 20),
        (0, 0),
        1,
        False,
    )


def test_a_bump_is_felt_briefly_and_counts_again_only_after_parting(enter):
    enter(WALL)
    for count in (1, 2):
        forward(50)
        while not bumped():
            wait(0.02)
        backward(50)
        wait(0.25)
        assert bumped()
        wait(0.2)
        assert (bumped(), host.truth()["collisions"]) == (False, count)
    for _ in range(3):
        forward(100)
        wait(1)
        stop()
        wait(1)
    assert (bumped(), host.truth()["collisions"], host.truth()["stopped"]) == (False, 3, True)


@pytest.mark.parametrize(("sideways", "slides"), [(20, False), (80, True)])
def test_friction_holds_a_steep_push_and_lets_a_glancing_one_slide(enter, sideways, slides):
    enter(WALL)
    drive(50, sideways)
    wait(4)
    before = host.truth()["x"]
    wait(2)
    assert (host.truth()["x"] - before > 1, host.truth()["collisions"]) == (slides, 1)


def test_a_move_that_is_blocked_gives_up(enter):
    enter(WALL)
    forward(100, 40)  # two seconds' driving, and half a second to settle
    assert (clock(), host.truth()["stopped"]) == (pytest.approx(4 * 2.5, abs=0.03), True)


def random_things(rng):
    def place():
        radius, angle = rng.uniform(22, 40), rng.uniform(0, math.tau)
        return [radius * math.cos(angle), radius * math.sin(angle)]

    things = [{"kind": "wall", "points": [[-45, -25], [rng.uniform(-20, 20), 90], [45, -25]], "closed": True}]
    for _ in range(3):
        things.append({"kind": "box", "at": place(), "size": [rng.uniform(1, 20), 9], "angle": rng.uniform(0, 90)})
        things.append({"kind": "post", "at": place(), "radius": rng.uniform(1, 10)})
    things += [{"kind": "blob", "at": place(), "colour": "red"}, {"kind": "tag", "at": place(), "id": 1}]
    things += [{"kind": "zone", "at": place(), "radius": 15}, {"kind": "line", "points": [place(), place(), place()]}]
    return [{**thing, "name": f"{thing['kind']}{index}"} for index, thing in enumerate(things)]


def gap_to(thing, x, y):
    if hasattr(thing, "radius"):
        return math.dist((x, y), (thing.x, thing.y)) - thing.radius
    corners = [complex(*point) - complex(x, y) for point in thing.points]
    sides = zip(corners, corners[1:] + corners[:1], strict=True)
    return min(abs(a + (b - a) * min(max((-a / (b - a)).real, 0), 1)) for a, b in sides)


@pytest.mark.parametrize("seed", range(20))
def test_the_robot_is_never_inside_a_solid(enter, seed):
    rng = random.Random(seed)
    enter(*random_things(rng), seed=seed, noise=1)
    solids = [thing for name, thing in vars(host.truth()["world"]).items() if name[:3] in ("wal", "box", "pos", "blo")]
    pose, gaps = bugbot.simulation.current.robot.body.pose, []
    for _ in range(30):
        drive(rng.uniform(-150, 150), rng.uniform(-150, 150), rng.uniform(-20, 20))
        for _ in range(40):
            wait(rng.uniform(0, 0.15))
            x, y, _ = pose.at(bugbot.simulation.current.into_tick)
            gaps.append(min(gap_to(thing, x, y) for thing in solids))
    assert min(gaps) == pytest.approx(5, abs=1e-6)
    assert host.truth()["travelled"] > 200  # it never sticks


@pytest.mark.parametrize("seed", range(10))
def test_extra_reads_and_looks_change_nothing(enter, seed):
    def read_everything():
        readings = [bugbot.distance(), bugbot.tof_grid(), bumped()]
        for mode, read in (("line", bugbot.line), ("apriltag", bugbot.apriltags), ("blob", bugbot.blobs)):
            bugbot.set_cv(mode, "red")
            readings.append(read())
        return readings, host.truth() | {"last_look": None}, host.scene()

    def run(is_curious):
        rng = random.Random(seed)
        enter(*random_things(rng), seed=seed, noise=1)
        for _ in range(40):
            drive(rng.uniform(0, 100), rng.uniform(-50, 50), rng.uniform(-20, 50))
            wait(rng.random())
            if is_curious:
                read_everything()
        return read_everything()

    assert run(True) == run(False)
