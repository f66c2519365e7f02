"""Range and camera readings against geometry worked out here. The nose is 5 cm ahead of the robot's middle."""

import math
import statistics

import pytest

from bugbot import apriltags, blobs, distance, host, line, set_cv, tof_grid, wait


def wall(ahead, left=-500, right=500):
    return {"kind": "wall", "points": [[left, ahead + 5], [right, ahead + 5]]}


def tag(number, right, ahead):
    return {"kind": "tag", "id": number, "at": [right, ahead + 5]}


def blob(colour, right, ahead):
    return {"kind": "blob", "colour": colour, "at": [right, ahead + 5]}


@pytest.mark.parametrize(
    ("things", "expected"),
    [
        ([], 400),
        ([wall(450)], 400),
        ([wall(-20)], 400),
        ([wall(90), wall(30)], 30),
        ([wall(30, left=5)], 400),
        ([{"kind": "post", "at": [0, 35], "radius": 10}], 20),
        ([tag(1, 0, 20), {"kind": "zone", "at": [0, 40], "size": [20, 20]}], 400),
    ],
)
def test_distance(enter, things, expected):
    enter(*things)
    assert (distance(), host.truth()["ahead"]) == (expected, expected)


def test_the_grid_looks_up_ahead_and_down_from_left_to_right(enter):
    enter(wall(25, right=0))
    grid = tof_grid()
    rows = [grid[start : start + 8] for start in range(0, 64, 8)]
    level = [round(25 / math.cos(math.radians((3.5 - column) * 45 / 8))) for column in range(4)] + [400] * 4
    assert rows[2] == rows[3] == level
    assert (rows[0], rows[1][3]) == ([400] * 8, 25)  # the top row sees over the wall
    assert (rows[4], rows[7]) == ([20] * 8, [7] * 8)  # the mat


def test_range_noise_grows_with_range_and_distance_comes_from_the_grid(enter):
    def spread(ahead):
        enter(wall(ahead), noise=1)
        readings = []
        for _ in range(300):
            wait(0.02)
            readings.append(distance())
            assert readings[-1] in tof_grid()[27:29]
        assert statistics.mean(readings) == pytest.approx(ahead, rel=0.04)
        return statistics.stdev(readings)

    assert (spread(20), spread(200)) == pytest.approx((0.57, 2.3), rel=0.2)


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([[0, 0], [0, 50]], [160, 0]),
        ([[5, 50], [5, 0]], [206, 0]),
        ([[0, 10], [-30, 40]], [114, -45]),
        ([[-12, 0], [-12, 30], [3, 30], [3, 0]], [188, 0]),
        ([[20, 0], [20, 50]], []),
        ([[0, 0], [0, 14]], []),
    ],
)
def test_line(enter, points, expected):
    enter({"kind": "line", "points": points})
    set_cv("line")
    assert line() == expected


def test_the_camera_turns_with_the_robot(enter):
    enter({"kind": "line", "points": [[0, -5], [50, -5]]}, start={"heading": 90})
    set_cv("line")
    assert line() == [206, 0]


def test_tags_are_nearest_first_and_only_those_in_view(enter):
    unseen = [tag(3, 0, -30), tag(4, 60, 30), tag(5, 0, 160), tag(6, -20, 60)]
    enter(tag(1, 30, 40), tag(2, -10, 20), wall(20, -15, -5), *unseen)
    set_cv("apriltag")
    assert apriltags() == [[2, 114, 111, 22.4], [1, 229, 115, 50]]


def test_blobs_are_of_one_colour_and_largest_first(enter):
    enter(blob("red", 46, 92), blob("red", 0, 46), blob("blue", -20, 40), blob("red", 0, -40))
    set_cv("blob", "red")
    near, far = blobs()
    assert near == [160, 118, 256, 152, 110, 168, 126, 1]  # 8 cm at 46 cm is 16 px
    assert far[0] == pytest.approx(206, abs=1)


@pytest.mark.parametrize(("edge", "boxes"), [(0, [[160, 110, 168, 126]]), (10, [])])
def test_a_wall_hides_part_or_all_of_a_blob(enter, edge, boxes):
    enter(blob("red", 0, 46), wall(20, right=edge))
    set_cv("blob", "red")
    assert [found[3:7] for found in blobs()] == boxes


@pytest.mark.parametrize(("read", "mode"), [(line, '"line"'), (apriltags, '"apriltag"'), (blobs, '"blob", "red"')])
def test_a_detector_that_is_off_says_how_to_turn_it_on(enter, read, mode):
    enter()
    with pytest.raises(RuntimeError, match=rf"Call set_cv\({mode}\) first"):
        read()
