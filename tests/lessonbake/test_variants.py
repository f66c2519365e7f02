from driver import assert_problems, run

ORIGINAL = run("K = 3  # the gain\nprint('got', 12 / K)", "id=a") + run("twice = K * 2", "continue fold")


def test_like_shows_the_whole_program_with_its_changes_marked(project):
    page = project.build(ORIGINAL + run("K = 4", "id=b like=a") + "{{ a.twice }} {{ b.twice }} {{ twice }}")
    assert page.shows("got 4.0", "K = 4 # the gain print('got', 12 / K) got 3.0", "twice = K * 2", "6 8 8")
    assert page.markup.count("<mark>") == 1
    assert page.values("details", "class") == ["code folded"] * 2
    assert project.build(ORIGINAL + run("K = 4", "like=a fold")).shows("Code 2 lines, with another K")


def test_like_takes_values_of_any_shape_and_can_be_continued(project):
    original = run("é = 'é'; XS: list = [\n    1,\n    2,\n]\nK = (3)\nprint(sum(XS) * K)", "id=a")
    copies = run("XS = [5]  # fewer\nK = (1 +\n     1)", "id=b like=a") + run("print(K + 100)", "continue")
    page = project.build(original + copies + run("K = 7", "like=b"))
    assert page.shows("9", "XS: list = [5] # fewer K = (1 + 1)", "10", "102", "K = 7", "35", "107")
    assert page.markup.count("<mark>") == 4


def test_like_keeps_the_originals_options_unless_it_sets_its_own(project):
    original = run("import random\nK = 1\nprint('«', input(), random.random() * K)", "id=a seed=5 input=x")
    page = project.build(original + run("", "like=a") + run("", "like=a seed=6 input=y"))
    assert page.shows("« x 0.6229", "« x 0.6229", "« y 0.7933")


def test_a_variant_runs_once_and_is_never_shown(project):
    page = project.build(ORIGINAL + "{{ a(K=1).twice }} {{ a(K = 1).printed }} {{ in a(K=-6): twice + K }}")
    assert page.text.endswith("2 got 12.0 -18")
    assert project.outcome["programs_run"] == 3


def test_what_cannot_be_swapped(project):
    program = run("K = 1\nTWICE = 1\nTWICE = 2\nA, B = 1, 2\nif K:\n    INNER = 1", "id=a")
    quotes = {
        "a(k=1).K": "Did you mean `K`?",
        "a(TWICE=1).K": "more than once, on lines 3, 4",
        "a(A=1).K": "a line of its own",
        "a(INNER=1).K": "not indented",
        "a(K=B).K": "must be literals",
        "a(1).K": "must name what it changes",
    }
    problems = project.fail(program + "".join(f"{{{{ {quote} }}}}\n" for quote in quotes))
    assert_problems(problems, *((f"index.md:{9 + line}", words) for line, words in enumerate(quotes.values())))


def test_mistakes_in_like(project):
    assert_problems(
        project.fail(
            ORIGINAL
            + run("K = 1\nprint(K)\nJ = 2", "like=a")
            + run("", "like=aa")
            + run("", "id=c like=c")
            + run("K =", "like=a")
        ),
        ("index.md:10", "only plain assignments"),
        ("index.md:11", "no top-level line `J = …`"),
        ("index.md:13", "no program on this page is named `aa`"),
        ("index.md:16", "leads back"),
        ("index.md:20", "SyntaxError"),
    )


def test_a_failure_is_blamed_on_the_values_that_caused_it(project):
    assert_problems(
        project.fail(ORIGINAL + "{{ a(K=0).twice }}\n" + run("K = 0", "like=a") + run("K = nothing", "like=a")),
        ("index.md:8", "the variant `a(K=0)` fails: ZeroDivisionError", "index.md:3"),
        ("index.md:9", "with these values", "index.md:3"),
        ("index.md:13", "NameError"),
    )


def test_a_fault_in_the_original_is_reported_once(project):
    page = run("K = 1\n1 / 0", "id=a") + run("K = 2", "like=a") + "{{ a(K=3).K }} {{ K }}"
    assert_problems(project.fail(page), ("index.md:3", "ZeroDivisionError"))
