import re
import socket

from driver import assert_problems, run

PROGRAM = run("DT, SHARE = 0.25, 0.125  # not 7.77\nrmse = 3047 / 10000")


def warned_of(project, page):
    project.accept(page)
    return [re.search(r": (\S+) is typed", problem)[1] for problem in project.problems("check", status=0)]


def test_decimals_in_prose_are_warned_of(project):
    prose = """
It is 1.1, or **1.2**; -1.3 (1.4%), 1,000.5 or 1.6cm, from 1.7-1.8, 1.9e-3 and 7.77. It was 2.1.

- 2.2[^n]

| a |
|---|
| 2.3 |

<p>2.4 <b>2.5</b></p>

::: details At 2.6
$2.7 and 2.8/2.9 by 3.1
:::

[^n]: And 3.2.
"""
    expected = "1.1 1.2 -1.3 1.4% 1,000.5 1.6 1.7 1.8 1.9e-3 7.77 2.1 2.2 2.3 2.4 2.5 2.6 2.7 2.8 2.9 3.1 3.2"
    assert " ".join(warned_of(project, PROGRAM + prose)) == expected


def test_few_false_alarms(project):
    prose = """
## Part 1.1

Every 0.25 s, 0.250 s or 12.5% in [9.1]{.fixed}, [about 9.2]{check="rmse < 9.3"}, [9.4](https://example.com/9.5),
`9.6`, $9.7$, {{ rmse * 9.8:.1f }}, <code>9.9</code>, <a href="#top">8.1</a>, <span class="fixed">8.2</span>, [ref 8.3].
On 2.1.2027 at 10.30 am, Python 3.11 and 3.12, **numpy** 2.4, v1.2, version 1.3, 1.2.3, 127.0.0.1, GPL-3.0, CC BY 4.0.
See Section 4.2, Figs. 1.1–1.4, lesson U12.2, §3.4, data1.5.csv, 1.5.csv, https://example.com/a/1.6,
doi:10.1000/182, 1:30.5 <!-- 8.4 --> ![8.5](https://example.com/a.png) 42 and 3.

1. 8.7 Collecting data

```text
8.6
```

[ref 8.3]: https://example.com
"""
    assert warned_of(project, PROGRAM + prose) == []
    assert warned_of(project, "A page with no programs may say 1.5.") == []


def test_the_warning_gives_the_quote_to_paste(project):
    page = (
        run("far = 10 / 7\nprint(round(2 / 7, 3))", "id=p")
        + run("lost = 5 / 7")
        + run("near, twin, also, errors = 1 / 3, 1 / 8, 1 / 8, {'line': 9 / 7}")
        + "0.33\n33.3%\n1.43\n0.125\n1.29\n0.714\n0.286\n5.55\n"
    )
    project.accept(page)
    assert_problems(
        project.problems("check --strict"),
        ("index.md:11", "Write {{ near:.2f }}, or run `lessonbake check --fix`", "[0.33]{.fixed}"),
        ("index.md:12", "{{ near:.1% }}"),
        ("index.md:13", "{{ p.far:.2f }}"),
        ("index.md:14", "{{ twin:.3f }} or {{ also:.3f }}"),
        ("index.md:15", "Write {{ errors['line']:.2f }}."),
        ("index.md:16", "`lost` in the program on line 5: give that an `id=`"),
        ("index.md:17", "The block on line 1 prints this value"),
        ("index.md:18", "may be out of date"),
    )


def test_fix_rewrites_only_what_one_variable_matches_and_nothing_else(project):
    def saved(prose):
        page = "---\ntitle: 0.33\n---\n" + run("a, b, c, d = 1 / 3, -1e4 / 3, 1 / 8, 1 / 8") + prose
        return "\ufeff" + page.replace("\n", "\r\n")

    prose = "É\t{}, `0.33`,  {} and {}   \n\n| x |\n|-|\n|{}| \n\n0.125 −3333.3 9.99 **0.33**cm {{0.33}} \x0c end"
    project.write({"index.md": saved(prose.format("0.33", "-3,333.3", "33.3%", "0.333"))})
    (project.root / "content/index.md").chmod(0o640)
    before = project.build().text
    assert len(project.problems("check --fix", status=0)) == 4
    assert project.outcome["changed"][0] == "content/index.md:7: 0.33 is now {{ a:.2f }}"
    assert project.source("index.md") == saved(
        prose.format("{{ a:.2f }}", "{{ b:,.1f }}", "{{ a:.1% }}", "{{ a:.3f }}")
    )
    assert (project.root / "content/index.md").stat().st_mode & 0o777 == 0o640
    assert project.build().text == before


def test_fix_leaves_a_page_that_was_saved_while_it_ran(project):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        program = run(f"import socket\na = 1 / 3\nsocket.create_connection({server.getsockname()}).recv(1)")
        with project.write({"index.md": program + "Is 0.33."}).start("check", "--fix") as check:
            with server.accept()[0]:  # the program waits until this is closed
                project.write({"index.md": program + "It is 0.33."})
            said = check.communicate(timeout=60)[1]
    assert re.search(r"index.md:1: .*changed while[\s\S]*index.md:6: .*is typed", said), said
    assert project.source("index.md").endswith("It is 0.33.")


CLASS = run(
    """
    marks = list(range(3, 140))
    total, rooms, year, classes, top = sum(marks), 3 * 4, 1900 + 87, 4 * 7, 25 * 4
    share, percent, covered = sum(mark > 40 for mark in marks) / len(marks), 700 / 11, 0.9 + 0.048
    mean, sizes = 311 / 7, [5 * 7, 11 * 31]
    for step in range(60):
        pass
    print(17 * 29)
    """,
    "id=p",
)


def test_whole_numbers_that_were_computed_are_warned_of(project):
    project.accept(CLASS + "137 pupils\n72% pass\n9,727 marks\n28 classes\n64%\n341\n493\n\n" + run("") + "137")
    assert_problems(
        project.problems("check --strict"),
        ("index.md:10", "Write {{ len(marks) }}."),
        ("index.md:11", "Write {{ share:.0% }}."),
        ("index.md:12", "Write {{ total:, }}, or run"),
        ("index.md:13", "Write {{ classes }}."),
        ("index.md:14", "Write {{ percent:.0f }}%."),
        ("index.md:15", "Write {{ sizes[1] }}."),
        ("index.md:16", "prints this value"),
        ("index.md:21", "Write {{ in p: len(marks) }}."),
    )
    before = project.build().text
    project.problems("check --fix", status=0)
    assert project.outcome["changed"] == ["content/index.md:12: 9,727 is now {{ total:, }}"]
    assert project.build().text == before


def test_whole_numbers_that_match_by_chance_are_not(project):
    prose = """
In 1987 it had 12 rooms, 100 desks, 35 hooks, 44 pegs, 59 keys and 555 books, with a 95% confidence interval.
On 28 May, May 28, 28/5 and 2024-05-28, at 10:28, on page 137 and pp. 137-139, in Room 137, ISO 9727, the 137th, A137.

28. An item

Marks over 40, [137]{.fixed}, `137`, 1 137 000 and 137,5.[^137]

[^137]: A note.
"""
    assert warned_of(project, CLASS + prose) == []


def test_a_percentage_that_the_program_rounded(project):
    project.accept(run("passed = round(100 * 5 / 7)") + "71% pass.")
    assert_problems(project.problems("check", status=0), ("index.md:4", "Write {{ passed }}%."))


def test_a_percentage_in_words(project):
    project.accept(run("rate = 99 / 137") + "So 72 per cent pass.\n\nThat is 72 %.")
    quote = "{{ rate * 100:.0f }}"
    assert_problems(
        project.problems("check", status=0), ("index.md:4", f"{quote} per cent"), ("index.md:6", f"{quote} %")
    )
