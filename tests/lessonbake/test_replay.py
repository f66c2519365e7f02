import gzip
import math
import random
import re
from xml.etree import ElementTree

import pytest
from driver import REPOSITORY, run
from playwright.sync_api import expect

from bugbot import connect, draw, drive, forward, host, led, spin_right, turn, wait
from lessonbake_simulators.robot.replay import as_html, describe

TEMPLATES = REPOSITORY / "templates"
CHART = '<svg class="chart" data-from="0" data-to="20" data-top="5" data-bottom="90"></svg>'


def spinning(rounds=1):
    host.start(0)
    connect()
    for command in [*range(20, 101, 10), *range(95, 10, -10)] * rounds:
        spin_right(command)
        wait(1.5)
    return host.scene()


def bumping():
    host.start(0, "wall")
    connect()
    drive(0, 50, 10)
    wait(2)
    led("red")
    forward(100)
    wait(8)
    return host.scene()


def weight(text):
    return len(gzip.compress(text.encode()))


def test_a_spin_is_a_small_dial():
    html = as_html(spinning(), "a")
    assert ElementTree.fromstring(html).find("svg").get("class") == "dial"
    assert weight(html) < 450
    assert weight(as_html(spinning(rounds=14), "a")) < 600


def test_a_long_wild_run_stays_bounded():
    rng = random.Random(0)
    host.start(0, "arena")
    connect()
    for _ in range(2_000):
        drive(rng.uniform(-100, 100), rng.uniform(-100, 100), rng.uniform(-100, 100))
        led(rng.randrange(256), 0, 0)
        wait(1)
    assert weight(as_html(host.scene(), "a")) < 8_000


def test_the_text_alternative_says_what_happened():
    host.start(0, '{"noise": 0, "things": [{"kind": "box", "at": [0, 30], "size": [10, 10]}]}')
    connect()
    led(250, 160, 10)
    forward(100)
    wait(2)
    draw("plan", [(0, 0)])
    assert describe(host.scene()) == (
        "The robot travels 20 cm from (0, 0) to (0, 20) in 2 s and ends facing 0°. It has 1 collision. "
        "Its LED ends orange. On the mat: 1 box. Drawn: plan (1 point)."
    )
    assert re.fullmatch(r"The robot turns on the spot for 27 s and ends facing \d+°\.", describe(spinning()))


def test_text_from_users_is_escaped():
    host.start(0)
    draw('<b a="&">\0\ud800', [(0, 0)])
    for alt, label in [(None, 'Drawn: <b a="&"> (1 point).'), ('"><i>', '"><i>')]:
        svg = ElementTree.fromstring(as_html(host.scene(), "a", alt)).find("svg")
        assert (svg.get("role"), svg.get("aria-label")) == ("img", label)
        assert '<b a="&">' in svg.itertext()


@pytest.mark.parametrize("seed", range(30))
def test_everything_drawn_is_in_view_at_any_scale(seed):
    rng = random.Random(seed)
    host.start(seed, rng.choice(host.WORLDS))
    wait(rng.choice([0, 0.013]))
    if seed % 4:
        connect()
        drive(rng.choice([0, 1, 100]), 0, rng.choice([0, 5]))
        wait(rng.choice([0, 0.001, 3, 300]))
    scale = 10 ** rng.randint(-3, 8)
    points = [(rng.gauss(0, scale), rng.gauss(0, scale)) for _ in range(rng.choice([1, 2, 300]))]
    draw("layer", points, "#123456", rng.choice(["dots", "line", "squares"]), rng.choice([None, 1e-9, scale]))
    svg = ElementTree.fromstring(as_html(host.scene(), "a")).find("svg")
    left, top, width, height = map(float, svg.get("viewBox").split())
    assert width / height == pytest.approx(int(svg.get("width")) / int(svg.get("height")), rel=0.01)
    drawn = [
        svg.find("path[@class='layer']").get("d").replace("h0", " "),
        *(p.get("points") for p in svg.iter("polyline")),
    ]
    numbers = [float(number) for number in " ".join(drawn).replace("M", " ").split()]
    assert all(left < x < left + width for x in numbers[::2])
    assert all(top < y < top + height for y in numbers[1::2])


def test_labels_of_layers_in_one_place_do_not_cover_each_other():
    host.start(0)
    for name in "abc":
        draw(name, [(0, 0), (0, 30)])
    svg = ElementTree.fromstring(as_html(host.scene(), "a")).find("svg")
    first, second, third = sorted(float(text.get("y")) for text in svg.find("g[@class='labels']"))
    assert min(second - first, third - second) >= float(svg.get("font-size")) - 0.1


def test_a_build_shows_a_replay_under_each_program_that_moves(project):
    moves = ["forward(50, 10)", "print(distance())", "backward(50, 10)"]
    page = project.build("\n".join(run(f"from bugbot import *\nconnect()\n{move}", "world=arena") for move in moves))
    assert [label[:23] for label in page.values("svg", "aria-label")] == ["The robot travels 10 cm"] * 2
    assert len(set(page.values("pattern", "id"))) == 2


@pytest.fixture
def shown(browser):
    """Opens a scene's replay, enlivened twice over, on a clock that the test moves."""
    context, errors = browser.new_context(viewport={"width": 360, "height": 700}), []

    def show(scene, **media):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.emulate_media(**media)
        page.clock.install(time=0)
        page.clock.pause_at(1_000)
        css, script = ((TEMPLATES / name).read_text(encoding="utf-8") for name in ("replay.css", "replay.js"))
        call = "enliven(document.querySelector('.replay'), (text) => text.toUpperCase());"
        page.set_content(
            f'<style>{css}</style><div class="block">{as_html(scene, "a")}{CHART}</div>'
            f'<script type="module">{script}{call * 2}</script>'
        )
        return page

    yield show
    context.close()
    assert errors == []


def robot_on(page):
    return [
        float(number) for number in re.findall(r"-?[\d.]+(?:e-\d+)?", page.locator(".robot").get_attribute("transform"))
    ]


def test_scrubbing_follows_the_true_path_with_led_contact_and_cursor(shown):
    scene = bumping()
    page = shown(scene)
    slider = page.get_by_role("slider", name="TIME")
    for step in (0, 7, 19, 20, 43, 100):
        slider.fill(str(step))
        time, *place, heading = scene["path"][step]
        x, down, turned = robot_on(page)
        assert math.dist((x, -down), place) < 0.5
        assert turned == pytest.approx(heading, abs=3.5)
        assert page.locator(".led").get_attribute("fill") == ("#ff0000" if time >= 2 else "none")
        expect(page.locator(".contact")).to_have_css("opacity", "1" if step == 100 else "0")
        assert float(page.locator(".chart .cursor").get_attribute("x1")[:-1]) == pytest.approx(time * 5)
    slider.press("ArrowLeft")
    assert slider.get_attribute("aria-valuetext").startswith("9.9 s")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_it_plays_only_when_asked_and_pauses_and_ends(shown):
    page = shown(bumping())
    button, readout = page.get_by_role("button"), page.locator(".replay span")

    def time_after(milliseconds):
        page.clock.run_for(milliseconds)
        return float(readout.text_content().split()[0])

    assert (time_after(1_000), button.text_content()) == (10, "PLAY")
    button.press("Enter")
    assert (time_after(2_500), button.text_content()) == (pytest.approx(2.5, abs=0.11), "PAUSE")
    button.press("Space")
    assert time_after(0) == time_after(1_000)
    button.press("Enter")
    assert (time_after(8_000), button.text_content()) == (10, "PLAY")


def test_with_reduced_motion_it_plays_as_stills(shown):
    page = shown(spinning(), reduced_motion="reduce")
    page.get_by_role("button").press("Enter")
    headings = set()
    for _ in range(25):
        page.clock.run_for(100)
        headings.add(robot_on(page)[-1])
    assert len(headings) == 3


def test_a_long_run_gives_its_heading_as_a_number_only_where_it_is_exact(shown):
    scene = spinning(rounds=4)
    page = shown(scene)
    for step, text in (("150", "54.0 s"), ("300", f"108.0 s · {round(scene['path'][-1][3]) % 360}°")):
        page.get_by_role("slider").fill(step)
        assert page.locator(".replay span").text_content() == text


def test_a_turn_goes_the_way_that_the_robot_went(shown):
    host.start(0)
    connect()
    turn(-400, 100)
    page = shown(host.scene())
    page.get_by_role("slider").fill("10")
    assert robot_on(page)[-1] == pytest.approx(-115, abs=20)


def test_a_drawing_with_no_robot_has_no_controls(shown):
    host.start(0)
    draw("plan", [(0, 0), (5, 5)])
    page = shown(host.scene())
    expect(page.get_by_role("img", name="Drawn: plan")).to_be_visible()
    assert page.locator("button, input").count() == 0
