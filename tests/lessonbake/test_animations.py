"""A matplotlib animation is a replay."""

import json

import pytest
from driver import assert_problems, run
from playwright.sync_api import expect
from reader import reading
from sample import hosted

START = """
import matplotlib.pyplot as plt
from matplotlib.animation import ArtistAnimation, FuncAnimation
from lessonbake import display
class HTML(str):
    def _repr_html_(self):
        return str(self)
figure, axes = plt.subplots(figsize=(2, 2))
axes.set(xlim=(-1, 9), ylim=(-1, 9))
axes.set_axis_off()
(dot,) = axes.plot([], [], "o")
calls = []
def move(i):
    calls.append(i)
    dot.set_data([i], [1])
    return [dot]
"""
FILM = START + "film = FuncAnimation(figure, move, frames=3)\n"


def frames_in(project):
    """Those of each replay."""
    books = (json.loads((project.site / each).read_bytes()) for each in project.page().values("div", "data-frames"))
    return [
        ["\n".join(line for start, end in ranges for line in book["lines"][start:end]) for ranges in book["frames"]]
        for book in books
    ]


def test_however_it_is_shown_it_is_one_replay_whose_still_is_its_last_frame(project):
    ways = ["", "plt.show()", "display(film)", "display(figure)", "display(HTML(film.to_jshtml()))"]
    ways += ["plt.close()\ndisplay(HTML(film.to_html5_video()))"]
    programs = [run(FILM + way) for way in ways] + [run(START + "FuncAnimation(figure, move, frames=3, blit=True)")]
    programs += [run(START + "ArtistAnimation(figure, [axes.plot([i], [1], 'o') for i in range(3)])")]
    page = project.build("".join(programs) + run("pass", "continue"))
    replays = frames_in(project)
    assert [len({*frames}) for frames in replays] == [3] * len(programs)
    assert all(frames == replays[0] for frames in replays[:-1])
    assert [(project.site / still).read_text() for still in page.values("img", "src")] == [each[-1] for each in replays]
    assert "Warning" not in page.text


def test_it_is_played_once_even_where_nobody_sees_it(project):
    blocks = run("N = 1\n" + FILM, "id=a") + run("display(film, caption='Again')\nplayed = len(calls)", "continue")
    assert project.build(blocks + "\n{{ a.played }} {{ a(N=2).played }}").shows("Figure 1. Again", "4 4")


def test_a_figure_that_is_changed_afterwards_is_a_picture(project):
    page = project.build(run(FILM) + run("axes.set_title('Afterwards')\ndisplay(figure)", "continue"))
    assert page.values("img", "alt") == ["An animation. A chart with no title or labels.", "Chart: Afterwards."]


def test_every_frame_is_locked(project):
    code = START + (
        "height, title = open('k.txt').read().split()\n"
        "def step(i):\n"
        "    dot.set_data([i], [float(height) if i == 4 else 0])\n"
        "    axes.set_title(title if i == 5 else f'{i}')\n"
        "film = FuncAnimation(figure, step, frames=9)"
    )
    project.accept(run(code), {"k.txt": "1 a"})
    for changed in ("1.1 a", "1 b"):
        assert_problems(project.problems("check", files={"k.txt": changed}), ("index.md:1", "chart has changed"))


def test_a_lock_of_the_first_format_holds_what_it_held_of_the_unplayed_figure(project):
    lock = "version: 1\nprograms:\n- id: a\n  charts:\n  - series: {line 1: {x: 0 1, y: 2 3}}\n"
    code = START.replace("[], []", "[0, 1], [2, 3]") + "film = FuncAnimation(figure, move, frames=2)"
    assert project.problems("check", run(code, "id=a"), {"index.lock": lock}, status=0) == []


def test_too_many_frames_are_refused_and_an_error_is_at_its_line(project):
    programs = run(START + "film = FuncAnimation(figure, move, frames=501)")
    programs += run(START + "film = FuncAnimation(figure, lambda i: 1 / (i - 1), frames=3)")
    assert_problems(project.fail(programs), ("index.md:1", "up to 500 frames"), ("index.md:35", "ZeroDivisionError"))


def test_one_with_no_end_is_cut_short(project):
    program = run(START + "film = FuncAnimation(figure, move, cache_frame_data=False)", "quiet")
    assert project.build(program + "\nTo {{ calls[-1] }}.").shows("To 99.")


@pytest.mark.parametrize("address", ["", "film.html"])
def test_a_reader_scrubs_and_plays_it_on_the_page_or_in_a_file_that_the_program_wrote(project, browser, address):
    project.build(run(FILM + "open('film.html', 'w').write(film.to_jshtml())") + "\n[Film](film.html)")
    with hosted(project) as site, reading(browser, site + address) as page:
        expect(page.get_by_role("slider")).to_have_value("2")
        assert not any(url.endswith(".json") for url in page.requested)
        page.get_by_role("slider").fill("1")
        expect(page.locator(".replay span")).to_have_text("2 / 3")
        shown = page.locator(".replay img").evaluate("i => i.decode().then(() => decodeURIComponent(i.src))")
        assert shown == "data:image/svg+xml," + frames_in(project)[0][1]
        page.get_by_role("button", name="Play").click()
        expect(page.locator(".replay span")).to_have_text("3 / 3")
