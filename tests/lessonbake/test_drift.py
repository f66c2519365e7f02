"""What `check` calls a change, and how it shows one."""

from driver import assert_problems, run

READ = "K = float(open('k.txt').read())\n"
PYPLOT = READ + "import matplotlib.pyplot as plt, numpy as np\n"


def test_a_change_is_shown_in_its_sentence_and_ends_with_the_command(project):
    page = run(READ + "error = K * 10\nprint('fit')\nprint('error', error)\nprint('end')")
    page += "\nWe tried. The *bumps* are out by {{ error:.1f }}, e.g. at\ncommand {{ 40 }}. That is bad.\n"
    project.accept(page, {"k.txt": "2.51"})
    project.write({"k.txt": "2.75"})
    done = project.command("check")
    assert (done.returncode, done.stdout) == (1, "")
    assert (
        done.stderr
        == """\
content/index.md:1: error: this block's output has changed
  1 | ```python run
    - error 25.1
    + error 27.5
    help: If the new figure is right and the words around it still hold, run `lessonbake accept`.

content/index.md:9: error: 25.1 has become 27.5
  9 | We tried. The *bumps* are out by {{ error:.1f }}, e.g. at
    |                                  ^^^^^^^^^^^^^^^
    = was: The bumps are out by 25.1, e.g. at command 40.
    = now: The bumps are out by 27.5, e.g. at command 40.
    help: If the new figure is right and the words around it still hold, run `lessonbake accept`.

2 errors. Checked 1 page.
To accept the figures as they are now: lessonbake accept content/index.md
"""
    )
    assert not project.site.exists()


def test_a_quote_is_caught_wherever_it_stands(project):
    page = "---\ntitle: T {{ p.K }}\n---\n" + run(
        READ + "from bugbot import *\nplot('a', 1)", 'id=p alt="Alt {{ K }}."'
    )
    page += "| a | b |\n|-|-|\n| row | {{ K }} |\n\n<p>In <b>HTML</b> {{ K }}.</p>\n\nSo $k = {{ K }}$.\n\n"
    project.accept(page + "Other {{ p(K=2).K * p.K }}.", {"k.txt": "1", "far.md": "Far {{ page('index.md').p.K }}."})
    assert_problems(
        project.problems("check", files={"k.txt": "3"}),
        ("far.md:1", "was: Far 1.0.", "now: Far 3.0."),
        ("index.md:2", "now: T 3.0"),
        ("index.md:4", "now: Alt 3.0."),
        ("index.md:11", "now: row | 3.0"),
        ("index.md:13", "now: In HTML 3.0."),
        ("index.md:15", "now: So k = 3.0."),
        ("index.md:17", "2.0 has become 6.0"),
    )


A = run("import warnings\nx = 1\nprint('a', x)\nwarnings.warn('w')") + "A is {{ x }}.\n"
B = run("x = 2\nprint('b', x)\n1 / 0", "raises=ZeroDivisionError") + "B is {{ x }}.\n"


def test_what_is_not_drift(project):
    edits = [
        B + "\n## Moved\n\n" + A,
        (A + B).replace("is {{ x }}", "comes to {{x}}, yes, {{  x }}"),
        (A + B).replace("x = ", "# a comment\nx =   "),
        (A + B).replace("x", "renamed").replace("('w')", "('w')  # beware"),
        B.replace("x = 2", "x = 1 + 1") + A.replace("x = 1", "x = 2 - 1"),
        A.replace("run", "run id=a").replace("{{ x", "{{ a.x") + B,
        A.replace("print(", "```\n```python run continue\nprint(") + B,
    ]
    edited = {f"{number}.md": page for number, page in enumerate(edits)}
    project.accept(A + B, dict.fromkeys(edited, A + B))
    lock = project.source("index.lock")
    assert project.problems("check --strict", files=edited, status=0) == []
    project.accept()
    assert [page for page in edited if project.source(page.replace(".md", ".lock")) != lock] == []


def test_a_lock_does_not_depend_on_the_order_of_the_page(project):
    project.accept(A + B, {"other.md": B + A})
    assert project.source("index.lock") == project.source("other.lock")


def test_values_that_trade_places_are_drift(project):
    first, second = run(READ + "print(K)") + "{{ K }}\n", run(READ + "K = 3 - K\nprint(K)") + "{{ K }}\n"
    later = run(READ + "x = K") + "{{ x }}\n" + run("x = 3 - K", "continue") + "{{ x }}\n"
    project.accept(first + second + later, {"k.txt": "1"})
    places = [problem.split(": ")[0] for problem in project.problems("check", files={"k.txt": "2"})]
    assert places == [f"index.md:{line}" for line in (1, 5, 6, 11, 16, 20)]


def test_new_figures_are_errors_and_dropped_ones_warnings(project):
    project.accept(run("x = 1\nprint(x)", "id=a") + run("print(5)", "id=b") + "Is {{ a.x }} of {{ a.x * 9 }}.")
    assert_problems(
        project.problems("check", run("x = 1\nprint(x)", "id=a") + "Is {{ a.x }}.", status=0),
        ("index.md:1", "no longer has program `b`"),
        ("index.md:1", "a.x * 9 = 9"),
    )
    problems = project.problems(
        "check", run("x = 1", "id=a") + run("print(5)", "id=b") + "{{ a.x }} {{ a.x * 9 }} {{ 7 }}"
    )
    assert_problems(problems, ("index.md:1", "- 1"), ("index.md:7", "7 is a new figure"))


def test_a_failure_is_reported_alone_and_a_false_claim_beside_its_drift(project):
    project.accept(run(READ + "print(1 / K)") + '{{ K }} is [small]{check="K < 2"}.', {"k.txt": "1"})
    assert_problems(project.problems("check", files={"k.txt": "0"}), ("index.md:3", "ZeroDivisionError"))
    assert_problems(
        project.problems("check", files={"k.txt": "4"}),
        ("index.md:1", "+ 0.25"),
        ("index.md:5", "is false"),
        ("index.md:5", "1.0 has become 4.0"),
    )


def test_tables_and_displayed_text_are_figures_but_their_markup_is_not(project):
    code = """
        from lessonbake import display
        display([{"name": "k", "value": int(K)}])
        html = f"<style>#T{K} {{}}</style><p id='T{K}'>about <b>{K:.0f}</b></p>"
        display(type("Thing", (), {"_repr_html_": lambda self: html})())
    """
    project.accept(run(READ) + run(code, "continue"), {"k.txt": "1"})
    assert project.problems("check", files={"k.txt": "1.2"}, status=0) == []
    assert_problems(
        project.problems("check", files={"k.txt": "2"}), ("index.md:4", "- k | 1\n+ k | 2\n- about 1\n+ about 2")
    )


def test_the_last_bits_of_a_printed_float_are_not_drift(project):
    project.accept(run(READ + "print([K], K / 3e9)"), {"k.txt": "0.3"})
    assert project.problems("check", files={"k.txt": repr(0.1 + 0.2)}, status=0) == []
    assert project.problems("check", files={"k.txt": "0.3000000001"})


def test_a_difference_far_into_long_output_is_shown(project):
    project.accept(
        run(READ + "for n in range(5000): print(n, 'x' * (999 if n == 4321 else 1), K if n == 4321 else 0)"),
        {"k.txt": "1"},
    )
    (problem,) = project.problems("check", files={"k.txt": "2"})
    assert "x 1.0\n" in problem
    assert "x 2.0\n" in problem
    assert len(problem) < 400


def test_a_chart_says_which_series_moved_and_by_how_much(project):
    code = PYPLOT + (
        "y = np.sin(np.arange(8000) / 100)\ny[4321] += K\nplt.plot(y, label='wave')\nplt.plot(y * 0, label='still')\n"
        "plt.scatter([1, 2, 3], [4, 5 + K, 6], label='dots')\nplt.legend()"
    )
    project.accept(run(code), {"k.txt": "0"})
    assert len(project.source("index.lock")) < 1500
    (problem,) = project.problems("check", files={"k.txt": "0.01"})
    assert problem.split("\n")[1:-1] == [
        "wave: y moved among points 4,001 to 5,000 of 8,000, by about +0.01 in all",
        "dots: y moved at point 2 of 3, from 5 to 5.01 (+0.01)",
    ]


DRAWINGS = [
    "plt.bar(['a', 'b'], [1, K])",
    "plt.barh(['a', 'b'], [1, K])",
    "plt.bar(['a', 'b' * int(K)], [1, 1])",
    "plt.hist([1, 1, K, 5], bins=4)",
    "plt.hist([1, 1, K, 5], bins=4, histtype='step')",
    "plt.pie([1, K])",
    "plt.errorbar([1], [1], yerr=K)",
    "plt.fill_between([0, 1], [0, 0], [1, K])",
    "plt.boxplot([1, 1.5, K, 5, 6])",
    "plt.axhline(K)",
    "plt.axvspan(0, K)",
    "plt.scatter([1, 2, 3], [1, 2, 3], c=[0, K, 3])",
    "plt.scatter([1, 2], [1, 2], s=[9, K])",
    "plt.imshow(np.eye(9) * K); plt.colorbar()",
    "plt.pcolormesh(np.eye(3) * K, vmax=3)",
    "plt.contour(np.eye(3) * K, levels=[0.5])",
    "plt.quiver([0], [0], [1], [K])",
    "plt.semilogy([1e9, 1e-9 * K])",
    "plt.plot(np.ma.masked_greater([0, 1, 2], K))",
    "plt.plot(np.array(['2027-01-01', f'202{int(K)}-01-01'], dtype='datetime64[D]'), [1, 2])",
    "plt.plot(np.array([0, int(K)], 'm8[m]') + np.datetime64('2027-01-01'), [1, 2])",
    "plt.bar([0, 1], [1, 1], tick_label=[6, K])",
    "plt.scatter([1, 2, 3], [1, 2, 3], c=['r', 'b', 'rb'[int(K) - 1]])",
    "plt.plot([0, 1]); plt.plot([1, 0]); plt.legend(['boy', 'girl'][:: 3 - 2 * int(K)])",
    "plt.hexbin([0, K, 9], [0, 5, 9], gridsize=30, mincnt=1)",
    "plt.axline((0, 0), slope=K); plt.gca().secondary_xaxis('top')",
    "plt.annotate('here', (K / 4, 0), (0, 1), arrowprops={})",
    "plt.plot([1], label='a'); plt.legend(title=f'n = {K}')",
    "plt.imshow([[1]]); plt.colorbar(label=f'per {K}')",
    "plt.subplot(projection='3d').bar([1, 2], [3, K], zs=1, zdir='y')",
    "plt.plot([1]); plt.title(f'error {K}')",
    "plt.plot([1], label=f'k = {K}'); plt.legend()",
    "plt.gca().inset_axes((0, 0, 0.5, 0.5)).plot([1, K])",
    "plt.subplot(projection='3d').plot([0, 1], [0, 1], [0, K])",
    "plt.subplot(projection='3d').scatter([0, 1], [0, 1], [0, K])",
    "plt.subplot(projection='3d').plot_surface(*np.indices((3, 3)), np.eye(3) * K)",
    "plt.subplot(projection='3d').plot_wireframe(*np.indices((3, 3)), np.eye(3) * K)",
    "import bugbot; bugbot.plot('a', K)",
]


def test_the_data_of_every_kind_of_chart_is_locked_and_its_style_is_not(project):
    page = "".join(run(f"{PYPLOT}{each}; plt.show()", "continue" * bool(at)) for at, each in enumerate(DRAWINGS))
    assert project.problems("accept", page, {"k.txt": "1"}, status=0) == []
    style = (
        "figure.figsize: 3, 2\nfont.size: 6\nlines.linewidth: 4\naxes.grid: True\naxes.prop_cycle: cycler(color='rg')"
    )
    assert project.problems("check", files={"matplotlibrc": style}, status=0) == []
    problems = project.problems("check", files={"k.txt": "2"})
    assert_problems(problems, *((f"index.md:{1 + 5 * index}", "chart has changed") for index in range(len(DRAWINGS))))


def test_a_renamed_series_is_not_drift_but_one_more_or_fewer_is(project):
    def page(*lines):
        return run(PYPLOT + "\n".join(f"plt.plot([0, {y}], label='{name}')" for name, y in lines) + "\nplt.legend()")

    project.accept(page(("up", 1), ("down", -1)), {"k.txt": "1"})
    assert project.problems("check", page(("falling", -1), ("rising", 1)), status=0) == []
    assert_problems(project.problems("check", page(("up", 1))), ("index.md:1", "down: no longer drawn"))
    assert_problems(
        project.problems("check", page(("up", -1), ("down", 1))), ("index.md:1", "up: y moved", "down: y moved")
    )


def test_widths_caps_and_shadows_are_style(project):
    code = """
        plt.bar([1, 2], [3, 4], width=K, yerr=1, capsize=4 * (K > 0.6))
        plt.barh([1], [3], height=K)
        plt.figure().gca().bar(np.arange(2) + K / 4, [1, 2], width=K / 2)
        plt.xticks([0, 1], ["a", "b"])
        plt.figure().gca().pie([1, 2], shadow=K > 0.6)
    """
    project.accept(run(PYPLOT) + run(code, "continue"), {"k.txt": "0.8"})
    assert project.problems("check", files={"k.txt": "0.5"}, status=0) == []


def test_volatile_blocks_are_not_locked(project):
    page = run("steady = 1\nprint(steady)", "id=p") + run(
        "import time\nnow = time.time_ns()\nprint(now)", "continue volatile"
    )
    project.accept(page + "{{ now }}\n" + run("print(2)", "continue") + "{{ now + 1 }} {{ p.now }} {{ steady * 77 }}")
    assert "now" not in project.source("index.lock")
    assert "77" in project.source("index.lock")


def test_a_volatile_block_unlocks_only_what_it_makes(project):
    timing = (
        "import time\ntimes.append(time.time_ns())\nby_name['a'] = time.time_ns()\ndef now(): return time.time_ns()"
    )
    page = run(READ + "times, by_name = [], {}") + run(
        f"{timing}\nK.is_integer(), [K for K in [1]]\nimport math", "continue volatile"
    )
    project.accept(page + "{{ times }} {{ by_name }} {{ now() }}\n\n{{ math.fabs(K) }}", {"k.txt": "1"})
    assert_problems(project.problems("check", files={"k.txt": "2"}), ("index.md:15", "1.0 has become 2.0"))


def test_pictures_markup_and_replays_are_locked(project):
    start = (
        READ + "from lessonbake import display\ndef shown(way, data): return type('T', (), {way: lambda _: data})()\n"
    )
    displays = [
        "from PIL import Image; display(Image.new('RGB', (8, 8), (int(K), 0, 0)))",
        "display(shown('_repr_svg_', f'<svg><circle r=\"{K}\"/></svg>'))",
        "display(shown('_repr_html_', f'<progress value=\"{K}\"></progress>'))",
        "display(shown('_repr_html_', '<table><tr><td>%s<td>%s</table>' % ('', 5)[:: 3 - 2 * int(K)]))",
        "display(shown('_repr_html_', f'<style>#c{K:.0f} {{color: red}}</style><p id=c1>a<p id=c2>b'))",
        "from bugbot import *; connect(); drive(40 * K, 0, 0); wait(1)",
    ]
    unchanged = (
        "import uuid; display(shown('_repr_html_', f'<p id=\"p{(u := uuid.uuid4())}\"><a href=\"#p{u}\">a</a>'))"
    )
    project.accept("".join(run(start + each) for each in [*displays, unchanged]), {"k.txt": "1"})
    problems = project.problems("check", files={"k.txt": "2"})
    assert_problems(problems, *((f"index.md:{1 + 6 * index}", "has changed") for index in range(len(displays))))


def test_a_label_that_a_helper_types_may_be_reworded(project):
    helper = "import matplotlib.pyplot as plt\nBEST = 'forest'\ndef draw(): plt.plot([1]); plt.title(f'Best: {BEST}')"
    project.accept(run("import helper\nhelper.draw()"), {"helper.py": helper})
    assert project.problems("check", files={"helper.py": helper.replace("Best:", "The winner is")}, status=0) == []
    problems = project.problems("check", files={"helper.py": helper.replace("forest", "linear")})
    assert_problems(problems, ("index.md:1", "- title: forest\n+ title: linear"))


def test_build_warns_of_drift_and_publishes_the_true_figure(project):
    project.accept(run(READ) + "Is {{ K }}.", {"k.txt": "1"})
    lock = project.source("index.lock")
    assert project.build(files={"k.txt": "2"}).shows("Is 2.0.")
    assert [(each["line"], each["severity"]) for each in project.outcome["problems"]] == [(4, "warning")]
    assert project.source("index.lock") == lock


def test_annotations_under_github_actions(project):
    project.write({"a, b.md": "Text\n{{ '100%' + 1 }}"})
    project.environment |= {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(project.root.parent)}
    (annotation,) = project.command("check").stdout.splitlines()
    assert annotation.startswith("::error file=my lessons/content/a%2C b.md,line=2::cannot quote `'100%25' + 1`")
    assert "%0A" in annotation
    as_json = project.command("check", "--json")
    assert (as_json.stdout[0], as_json.stderr) == ("{", annotation + "\n")


def test_a_sentence_keeps_the_place_of_an_empty_link(project):
    page = "$$x$$ {#eq-x}\n\n" + run("x = 1") + "By [](#eq-x), it is {{ x }}."
    project.accept(page)
    assert "now: By [#eq-x], it is 2." in project.problems("check", page.replace("x = 1", "x = 2"))[0]


def test_a_typed_caption_may_be_reworded_but_a_computed_one_is_locked(project):
    page = run(READ + "from lessonbake import display\ndisplay([{'a': 1}], caption='One', alt=f'{K}')")
    page += run(READ + "from lessonbake import display\ndisplay([{'a': 1}], caption='up' if K < 2 else 'down')")
    project.accept(page, {"k.txt": "1"})
    problems = project.problems("check", page.replace("One", "Another"), {"k.txt": "2"})
    assert_problems(problems, ("index.md:6", "- up\n+ down"))
