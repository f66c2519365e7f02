"""`lessonbake.simulation`: a seed, a world, records and a replay, for a helper or a package."""

import json
import subprocess
import sys

import pytest
from driver import assert_problems, run, task
from playwright.sync_api import expect
from reader import Block, reading
from sample import hosted

from lessonbake import simulation

WALK = """
import random
from lessonbake import simulation

class Walker:
    place = 0

def walk(stride=1):
    path = simulation.world("walk", steps=3, slope=0.0, name="lane", is_wet=False, posts=[(9, 0)], extra=None)
    if path.steps < 1:
        raise simulation.WorldError("steps", "must be at least 1")
    luck, walker, frames, places = random.Random(simulation.seed()), Walker(), [], [(0, 0)]
    for step in range(path.steps):
        walker.place += stride
        places[0] = walker.place, path.slope * (step == 1)
        frames.append(simulation.frame(f"Step <{step}>", points={"walker": places}, lines={"posts": path.posts}))
    simulation.record("truth", place=walker.place, luck=luck.randrange(1000), path=path, seed=simulation.seed())
    simulation.replay(frames)
"""
FILES = {"walking.py": WALK, "lane.yaml": "simulator: walk\nsteps: 4\n"}
PAGE = "---\nfiles: [walking.py]\nworld: lane.yaml\n---\n" + run("import walking\nwalking.walk()", "id=w seed=7")
TASK = task(
    starter="pass", solution="import walking\nwalking.walk(2)", mark="assert truth.place == 8, f'At {truth.place}.'"
)


def test_a_helper_has_a_seed_a_world_and_records_for_quotes_and_markers(project):
    world = "simulator: walk\nsteps: 4\nslope: 1\nname: 007\nis_wet: yes\nposts: [[1, 2]]\nextra: {a: [1, .5, '2', no]}"
    quotes = "\n{{ w.truth.place }} {{ w.truth.seed }} {{ str(vars(w.truth.path)) }}\n\n"
    robot = run("from bugbot import *\nconnect()\nprint('robot', heading())")
    page = project.build(PAGE + quotes + robot + TASK, FILES | {"lane.yaml": world})
    settings = "{'steps': 4, 'slope': 1.0, 'name': '007', 'is_wet': True, 'posts': [(1, 2)]"
    assert page.shows("walker posts Step <3>", f"4 7 {settings}, 'extra': {{'a': [1, 0.5, '2', False]}}}}", "robot 0")


@pytest.mark.parametrize(
    ("world", "place", "words"),
    [
        ("simulator: walk\n\nstep: 4", "lane.yaml:3", "`step` is not a setting of `walk`"),
        ("simulator: walk\nposts:\n- [1, 2]\n- [1, far]", "lane.yaml:4", "has `far` where it needs a whole number"),
        ("simulator: walk\nslope: 1\nsteps: 0", "lane.yaml:3", "`steps` must be at least 1"),
        ("steps: 1\nsimulator: wakl", "lane.yaml:2", "the program uses `walk`"),
        ("simulator: walk\nsteps: 1\nsteps: 2", "lane.yaml:3", "set twice"),
        ("simulator: walk\nposts: [1", "lane.yaml:2", "not valid YAML"),
        ("simulator:", "lane.yaml:1", "must be a name"),
        ("steps: 4", "lane.yaml:1", "unknown setting"),
        ("noise: 0", "lessons/walk.md:3", "Start its file `simulator: walk`"),
    ],
)
def test_a_slip_in_a_world_is_one_error_at_its_line(project, world, place, words):
    program = run("import walking\nwalking.walk()", "world=../lane.yaml")
    files = {
        "lessons/walk.md": program * (1 if "noise" in world else 2),
        "lessons/walking.py": WALK,
        "lane.yaml": world,
    }
    assert_problems(project.fail("Home", files), (place, words))
    assert world != "steps: 4" or "`simulator: NAME`" in project.outcome["problems"][0]["message"]


def test_every_frame_is_locked_and_replay_off_hides_them(project):
    project.accept(PAGE, FILES)
    problems = project.problems("check", files={"lane.yaml": FILES["lane.yaml"] + "slope: 0.01"})  # in one frame
    assert_problems(problems, ("index.md:5", "chart has changed"))
    assert project.build(files={"other.md": PAGE.replace("id=w", "replay=off"), **FILES}).values("div", "data-frames")
    assert project.page("other").values("div", "data-frames") == []


def test_a_spawned_process_and_the_notebook_get_the_same_world(project, tmp_path):
    code = """
        import multiprocessing
        from lessonbake import simulation
        def look():
            return simulation.seed(), simulation.world("walk", steps=1).steps
        print("here", look()) if __name__ == "__main__" else None
    """
    pool = """
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print("there", pool.apply(look))
    """
    page = project.build(run(code, "seed=7 world=lane.yaml") + run(pool, "continue hide"), FILES)
    assert page.shows("here (7, 4)", "there (7, 4)")
    cells = json.loads((project.site / "_notebooks/index.ipynb").read_bytes())["cells"]
    source = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code" and "Pool" not in cell["source"])
    assert subprocess.check_output([sys.executable, "-c", source], cwd=tmp_path, text=True) == "here (7, 4)\n"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: simulation.record("truth", walker=object()), "only plain data"),
        (lambda: simulation.record("solution", a=1), "marking code has already"),
        (lambda: simulation.record("the truth"), "a name such as a variable has"),
        (lambda: simulation.replay([]), "nothing to draw"),
        (lambda: simulation.replay([{"a": [(0, 0)]}]), "made by simulation.frame"),
        (lambda: simulation.replay(iter(simulation.frame, None)), "up to 500 frames"),
        (lambda: simulation.frame({"a": [(0, 0)]}), "its label first"),
    ],
)
def test_a_slip_in_a_call_is_explained(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


def test_a_reader_plays_it_and_runs_it_on_another_seed_and_is_marked(project, kit, browser, tmp_path):
    installed = {  # as a package, which starts as Gymnasium does
        "walking.py": "from multiprocessing import connection, synchronize\n" + WALK,
        "walking-1.dist-info/METADATA": "Name: walking\nVersion: 1\nRequires-Dist: lessonbake\n",
        "walking-1.dist-info/RECORD": "walking.py,,\n",
    }
    project.with_run().write({f"../../packages/{name}": text for name, text in installed.items()})
    project.environment["PYTHONPATH"] = str(tmp_path / "packages")
    lesson = PAGE.replace("files: [walking.py]\n", "") + "\nLuck {{ w.truth.luck }}.\n\n" + TASK
    project.build(lesson, {"lane.yaml": FILES["lane.yaml"], "site.yaml": "packages: [walking]"})
    with hosted(project) as address, reading(browser, address) as page:
        slider, readout, walker = (
            page.get_by_role("slider"),
            page.locator(".replay span"),
            page.locator("[data-series]"),
        )
        expect(slider).to_have_value("3")
        last = walker.first.get_attribute("d")
        assert not any("_figures" in url for url in page.requested)

        page.route("**/_figures/*", lambda route: route.abort(), times=1)
        slider.fill("1")
        expect(readout).to_have_text("The frames could not be loaded.")
        slider.fill("0")
        expect(readout).to_have_text("Step <0>")
        assert walker.first.get_attribute("d") != last
        page.get_by_role("button", name="Play").click()
        expect(readout).to_have_text("Step <3>")
        expect(walker.first).to_have_attribute("d", last)

        block, luck = Block(page, "p0-0"), page.locator(".quote")
        assert block.run().status.text_content() == "Finished."
        assert luck.text_content() == "331"  # random.Random(7)
        block.run(name="Another seed")
        expect(luck).to_have_text("232")
        slider.fill("2")
        expect(readout).to_have_text("Step <2>")

        marked = Block(page, "t0-0")
        expect(marked.check()).to_contain_text("has not run the simulation yet")
        expect(marked.check("import walking\nwalking.walk()")).to_contain_text("At 4.")
