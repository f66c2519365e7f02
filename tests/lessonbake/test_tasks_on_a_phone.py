"""A robot's task as a pupil meets it, on a narrow screen with no mouse."""

from driver import run, task
from playwright.sync_api import expect
from reader import Block, reading
from sample import hosted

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


def test_a_pupil_sees_the_world_the_verdict_the_robot_that_failed_and_a_stopped_run(project, browser, kit):
    project.with_run().build(task("world=wall", **WALL) + "More.\n\n" * 40)
    with hosted(project) as address, reading(browser, address, **PHONE) as page:
        block = Block(page, "t0-0")
        replay = block.node.locator(".replay")
        expect(page.locator(".task > .replay .wall")).to_have_count(1)

        gap = int(block.run(ROBOT + "print(distance())").printed.inner_text())
        block.edit(f"{ROBOT}forward(50, {gap} - 10)")
        block.button("Check").evaluate("button => button.scrollIntoView({block: 'end'})")
        expect(block.check()).to_be_in_viewport(ratio=1)
        expect(block.panel).to_contain_text("Run now uses robot 1, which failed.")
        failed = replay.locator("svg").get_attribute("aria-label")
        expect(block.run().status).to_have_text("Finished. This is robot 1.")
        expect(replay.locator("svg")).to_have_attribute("aria-label", failed)
        for button in block.node.locator("button:visible").all():
            assert min(button.bounding_box()[side] for side in ("width", "height")) >= 44

        expect(block.check(ROBOT + "backward(100)\nwhile True:\n    wait(1)")).to_contain_text("600 seconds")
        expect(replay).to_contain_text("This is only how the run began.")
        assert float(replay.locator("svg").get_attribute("viewBox").split()[3]) < 300  # cm, of the 100 m that it went

        waits_for_a_replay = "import signal\nsend = signal.getsignal(signal.SIGTERM)\n"
        waits_for_a_replay += "signal.signal(signal.SIGTERM, lambda *_: (send(), print('sent')))\n"
        block.edit(f"{ROBOT}forward(50, 20)\n{waits_for_a_replay}while True: pass").start()
        expect(block.printed).to_contain_text("sent")
        block.button("Stop").click()
        expect(block.status).to_have_text("Stopped.")
        expect(replay.get_by_role("img", name="The robot travels 2")).to_be_visible()
        expect(replay).not_to_contain_text("only how the run began")
