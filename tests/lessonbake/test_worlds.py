import json
import random
import re

import pytest
from driver import REPOSITORY, assert_problems, run

import bugbot
from bugbot import host
from bugbot.geometry import length, nearest_on
from bugbot.world import World
from lessonbake_simulators.robot.worlds import read_world

MANUAL = (REPOSITORY / "docs/simulator.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```yaml\n(.*?)```", MANUAL, re.S)[1]


def read(text):
    problems = []
    world = read_world("maze.yaml", text, problems)
    assert (world is None) == bool(problems)
    return world or [f"{problem.line}: {problem.message}. {problem.advice}" for problem in problems]


def facts(text, seed=0):
    host.start(seed, read(text))
    bugbot.connect()
    return host.truth()


def test_the_manuals_world_varies_with_the_seed():
    worlds = [facts(EXAMPLE, seed)["world"] for seed in range(30)]
    assert all(60 <= world.door.y <= 90 and world.goal.y == world.door.y + 25 for world in worlds)
    assert len({world.door.y for world in worlds}) == 30


def test_the_json_depends_only_on_what_the_world_is():
    one = read("noise: 0.5\nposts:\n  - {at: [0, 40 to 80], name: a}\ntags: [{id: 3, at: [1, 2]}]")
    other = read("# secret\ntags:\n  at: [1.0, +2]\n  id: 3\n\nposts:\n- name: a\n  at: [0, 40  to 80.]\nnoise: .5\n")
    assert one == other
    assert json.loads(one)["things"][0] == {"kind": "post", "name": "a", "at": [0, {"between": [40, 80]}]}


@pytest.mark.parametrize("name", host.WORLDS)
def test_extending_a_world_without_a_change_gives_that_world(name):
    extended = facts(f"extends: {name}", 5)
    host.start(5, name)
    bugbot.connect()
    assert extended == host.truth()


def test_a_thing_replaces_the_built_in_one_of_its_name():
    world = facts("extends: arena\nposts: {name: crate, at: [20, 30]}")["world"]
    assert (vars(world.crate), world.tag1.x, world.pillar.radius) == ({"x": 20, "y": 30, "radius": 4}, 20, 7)


def test_the_start_moves_the_robot_but_odometry_begins_at_zero():
    truth = facts("start: {at: [10, -20], heading: -90}")
    assert (truth["path"], bugbot.position()) == ([(0, 10, -20, 270)], (0, 0))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("noise: 0\nwals: []", 2, "unknown setting `wals`. Did you mean `walls`?"),
        ("extends: arean", 1, "Did you mean `arena`?"),
        ("noise: 2", 1, "`noise` cannot be `2`. Write a number from 0 to 1."),
        ("noise: nan", 1, "not a number"),
        ("posts:\n- at: [0, 40cm]", 2, "is `40cm`, which is not a number. Write a number with no unit"),
        ("posts:\n- at: [0, 80 to 40]", 2, "runs backwards. Write `40 to 80`."),
        ("posts:\n- at: [0, 5000]", 2, "from -1000 to 1000"),
        ("posts:\n- at: 0, 40", 2, "`at` must be two numbers in brackets"),
        ("posts:\n- at: [0, 40]\n  raduis: 3", 3, "Did you mean `radius`?"),
        ("boxes:\n- at: [0, 40]", 2, "this box has no `size`. Add one, as in `size: [30, 20]`."),
        ("blobs:\n- at: [0, 40]\n  colour: gren", 3, "Did you mean `green`?"),
        ("tags:\n- {id: 1.5, at: [0, 9]}", 2, "a whole number from 0 to 99"),
        ("zones:\n- name: a", 2, "needs either `size` or `radius`"),
        ("zones:\n- {name: far wall, radius: 3}", 2, "`robot.world.NAME`"),
        ("zones:\n- {name: a, radius: 3}\nposts:\n- {name: a, at: [0, 50]}", 4, "already names the thing on line 2"),
        ("extends: wall\nzones:\n- {name: a, radius: 3, from: wal}", 3, "Did you mean `wall`?"),
        ("zones:\n- {name: a, radius: 3, from: a}", 2, "`a` is itself measured from something"),
        ("line:\n  points: [0, 50]", 2, "a list of 2 to 100 points"),
        ("line:\n  points: [[0, 50], [0, 50]]", 2, "all in one place"),
        ("walls: [", 1, "not valid YAML"),
        ("tags:\n" + "- {id: 1, at: [0, 9]}\n" * 201, 202, "up to 200 things"),
        ("walls:\n" + f"- points: {[[x, 50] for x in range(100)]}\n" * 11, 12, "1,000 points"),
        ("boxes:\n- {at: [0, 0], size: [100, 100]}", 2, "the robot starts inside this box"),
        ("posts:\n- {name: p, at: [0, 8.999 to 900]}", 2, "the robot can start inside `p`"),
        ("walls:\n- points: [[-50, -900 to 900], [50, 30]]", 2, "can start inside this wall"),
        ("boxes:\n- {at: [0, 20], size: [40, 2], angle: 0 to 180}", 2, "can start inside"),
        ("\nextends: wall\nstart: {at: [0, 0 to 41]}", 2, "can start inside `wall`"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_reported_once_at_its_line(text, line, words):
    (problem,) = read(text)
    assert problem.startswith(f"{line}: ")
    assert words in problem


@pytest.mark.parametrize(
    "text",
    [
        "",
        "posts: {at: [0, 9 to 900]}",
        "boxes: {at: [0, 20], size: [40, 2], angle: -30 to 30}",
        "walls: {points: [[-30, 10], [10, -30]], at: [-5 to 5, -5 to 0]}",
        "zones: {name: home, radius: 20}",
    ],
)
def test_a_start_that_is_always_clear_is_allowed(text):
    assert facts(text)["collisions"] == 0


def test_the_start_is_clear_on_every_seed_of_a_world_that_is_accepted():
    rng = random.Random(0)

    def number(low, high):
        first = rng.randint(low, high)
        return f"{first} to {first + rng.choice([0, 5, 20])}"

    def pair(low=-30, high=20):
        return f"[{number(low, high)}, {number(low, high)}]"

    gaps = []
    for _ in range(100):
        for thing in (
            f"walls: {{at: {pair()}, points: [{pair()}, {pair()}]}}",
            f"boxes: {{at: {pair()}, size: {pair(1, 20)}, angle: {number(0, 90)}}}",
            f"posts: {{at: {pair()}, radius: {number(1, 9)}}}",
        ):
            if isinstance(text := read(f"start: {{at: {pair(-5, 0)}}}\n{thing}"), str):
                for world in (World(seed, json.loads(text)) for seed in range(30)):
                    pieces = world.solids.pieces
                    gaps += [length(*nearest_on(side, *world.start[:2])[1:]) - radius for _, side, radius in pieces]
    assert 5 <= min(gaps) < 6


def test_any_text_gives_problems_or_a_world_that_runs():
    rng = random.Random(0)
    tokens = re.findall(r"\w+|\s+|.", EXAMPLE)
    junk = [*tokens, "", "&a ", "*a", "!!x ", "1e999", "-", "~", "[]", "{}", "\0", "\t", "٣", "9" * 5_000, "? ", "---"]
    accepted = 0
    for _ in range(600):
        damaged = list(tokens)
        for _ in range(rng.randint(1, 2)):
            damaged[rng.randrange(len(damaged))] = rng.choice(junk)
        if isinstance(world := read("".join(damaged)), str):
            accepted += 1
            host.start(accepted, world)
            bugbot.connect()
            bugbot.forward(100, 50)
            assert host.truth()["travelled"] > 0
            assert host.scene()
    assert 30 < accepted < 500


LOOK_AHEAD = run("from bugbot import *\nconnect()\nforward(50, 1)\nprint('sees', distance())", "id=a world=maze.yaml")


def test_a_page_follows_its_world_as_the_file_changes(project):
    page = LOOK_AHEAD + "\nIt is at {{ a.robot.world.end.y:.0f }}.\n"
    for y in (46, 76):
        world = f"# a private note\nnoise: 0\nwalls: {{name: end, points: [[-9, 0], [9, 0]], at: [0, {y}]}}"
        assert project.build(page, {"maze.yaml": world}).shows(f"sees {y - 6}", f"It is at {y}.")
    assert not project.publishes("a private note")


def test_the_build_reports_a_mistake_in_the_worlds_own_file(project):
    problems = project.fail(LOOK_AHEAD, {"maze.yaml": "noise: 0\nposts:\n  - at: [0, 5 to 50]\n"})
    assert_problems(problems, ("maze.yaml:3", "the robot can start inside this post"))


def test_a_program_in_the_usual_world_runs_beside_one_in_the_authors(project):
    page = run("x = 6 * 7") + "It is {{ x }}.\n" + run("print('in the room')", "world=room.yaml")
    assert project.build(page, {"room.yaml": "noise: 0"}).shows("It is 42.", "in the room")
