"""A robot's task as a pupil meets it, on a narrow screen with no mouse."""

from driver import run, task

ROBOT = "from bugbot import *\nconnect()\n"
WALL = {
    "starter": ROBOT,
    "solution": ROBOT + "forward(40)\nwhile distance() > 12:\n    wait(0.05)\nstop()",
    "mark": "assert 4 < robot.ahead < 16, f'It is {robot.ahead:.0f} cm away.'",
}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


def test_only_a_robots_task_in_a_world_with_things_shows_it(project):
    plain = {"starter": "x = 0", "solution": "x = 1", "mark": "assert program.x"}
    on_the_mat = WALL | {"solution": ROBOT + "forward(50, 5)", "mark": "assert robot.y > 1"}
    page = project.build(
        "---\nworld: wall\n---\n"
        + task("id=a", **WALL)
        + task("id=b", **plain)
        + task("id=c replay=off", **WALL)
        + task("id=d world=mat", **on_the_mat)
        + run(ROBOT + "forward(50, 5)", "id=first replay=off")
        + task("id=e after=first replay=on", **WALL)
    )
    pictures = [label for label in page.values("svg", "aria-label") if "mat" in label]
    assert pictures == ["The robot is at (0, 0), facing 0°. On the mat: 1 wall.", "On the mat: 1 wall."]
