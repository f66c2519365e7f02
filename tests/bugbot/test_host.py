import itertools
import math
from types import SimpleNamespace

import pytest

from bugbot import clock, connect, draw, drive, forward, host, led, plot, wait


def drive_an_arc(seconds):
    connect()
    drive(60, 0, 20)
    wait(seconds)
    plot("time", seconds)


def test_start_forgets_the_last_program():
    drive_an_arc(1)
    host.start(0, "mat")
    assert (host.truth(), host.plots(), clock()) == (None, {}, 0)


def test_an_unknown_world_is_refused():
    with pytest.raises(ValueError, match=r"^There is no world called 'moon'\. The worlds are: mat, arena, "):
        host.start(0, "moon")


def test_each_seed_is_its_own_robot():
    def end(seed):
        host.start(seed)
        drive_an_arc(1)
        return host.truth()["y"]

    seeds = [*range(20), -1, 2**63]
    ends = [end(seed) for seed in seeds]
    assert len(set(ends)) == len(seeds)
    assert ends == [end(seed) for seed in seeds]


def test_truth_is_plain_data_whose_path_runs_from_the_start_to_now():
    drive_an_arc(4.013)
    truth = host.truth()
    assert eval(repr(truth), {"namespace": SimpleNamespace}) == truth
    assert [point[0] for point in truth["path"]] == [tenth / 10 for tenth in range(41)] + [4.013]
    assert truth["path"][0] == (0, 0, 0, 0)
    assert truth["path"][-1] == (4.013, truth["x"], truth["y"], truth["heading"])
    length = sum(math.dist(a[1:3], b[1:3]) for a, b in itertools.pairwise(truth["path"]))
    assert truth["travelled"] == pytest.approx(length, rel=1e-3)


def test_a_long_path_is_thinned_evenly():
    drive_an_arc(500)
    path = host.truth()["path"]
    assert [point[0] for point in path] == pytest.approx([0.4 * index for index in range(1_251)])
    assert all(0 <= point[3] < 360 for point in path)


def test_looking_changes_nothing():
    drive_an_arc(1)
    before = repr((host.truth(), host.plots()))
    for _ in range(100):
        host.truth()["path"].clear()
        host.plots()["time"].clear()
    assert repr((host.truth(), host.plots())) == before
    assert clock() == 1


@pytest.mark.parametrize("text", ["{", '{"things": [{"kind": "moat"}]}', '{"things": [{"kind": "wall"}]}'])
def test_json_that_is_not_a_world_is_refused(text):
    with pytest.raises(ValueError, match="does not describe a world"):
        host.start(0, text)


def test_there_is_no_scene_until_something_moves_or_is_drawn():
    host.start(0, "arena")
    assert host.scene() is None
    connect()
    led("red")
    wait(5)
    draw("nothing", [])
    assert host.scene() is None
    drive(0, 0, 10)
    wait(0.5)
    assert host.scene()["path"][-1][3] > 3


def test_a_scene_holds_the_run_and_equals_that_of_a_rerun():
    def run(seed):
        host.start(seed, "wall")
        connect()
        draw("plan", [(9, 9)])
        draw("plan", iter([(0, 0), [1.26, 2]]), "red", "line", 3)
        forward(100)
        wait(1)
        for colour in ("blue", "green", "green"):
            led(colour)
        wait(6)
        return host.scene()

    scene, wall = run(4), host.truth()["world"].wall
    layer = {"name": "plan", "points": [(0, 0), (1.3, 2)], "colour": (255, 0, 0), "style": "line", "size": 3}
    assert (scene["layers"], scene["leds"]) == ([layer], [(1, (0, 255, 0))])
    assert [contact[2] for contact in scene["contacts"]] == [pytest.approx(wall.y, abs=0.05)]
    assert scene == run(4) != run(5)


def test_a_ninth_layer_is_refused():
    for name in "abcdefgh":
        draw(name, [(0, 0)])
    draw("a", [(1, 1)])
    with pytest.raises(ValueError, match="up to 8 layers, so there is no room for 'i'"):
        draw("i", [(0, 0)])


def test_a_long_blinking_keeps_a_short_record_that_ends_in_the_right_colour():
    drive_an_arc(1)
    for step in range(5_000):
        led(step % 2 * 255, 0, step % 200)
        wait(0.05)
    leds = host.scene()["leds"]
    assert 100 < len(leds) <= 400
    assert leds[-1] == (pytest.approx(251, abs=2), (255, 0, 199))


def test_a_run_that_is_cut_short_is_drawn_only_while_it_can_be_made_out():
    host.start(0, "wall")
    connect()
    drive(-100, 0, 0)
    wait(2)
    assert host.scene(is_cut_short=True) == host.scene()
    wait(60)
    led("red")
    whole, beginning = host.scene(), host.scene(is_cut_short=True)
    assert whole["path"][-1][2] < -500
    assert (-100 <= beginning["path"][-1][2] < -95, beginning["leds"], beginning["is_beginning"]) == (True, [], True)
    host.start(0, "wall")
    connect()
    drive(0, 0, 50)
    wait(150)
    assert host.scene(is_cut_short=True)["path"][-1][0] == 120
