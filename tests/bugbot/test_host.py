import itertools
import math
from types import SimpleNamespace

import pytest

from bugbot import clock, connect, drive, host, plot, wait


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
