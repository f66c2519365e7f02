from driver import assert_problems, run

PROGRAM = run("import numpy as np\nlow, high, errors = 1, 2, {'line': 4.25}", "id=p")


def test_true_claims_leave_their_words(project):
    page = project.build(
        PROGRAM
        + '[It is *lower*, at {{ low }}]{check="low < high"}, by [0.4]{.fixed}.\n'
        + """[a]{check='p.low < p.high' } [b]{ CHECK = "errors["line"] > 4" } [c]{check="in p: np.all([low])"}\n"""
        + '[[d]{check="[low][0] == 1"} e](https://example.com) [[f](https://example.com)]{check="low < high"}\n\n'
        + '| x |\n|---|\n| [g]{check="low | high == 3"} |\n'
    )
    assert page.shows("It is lower, at 1, by 0.4. a b c d e f x g")
    assert page.values("a", "href").count("https://example.com") == 2
    assert "<em>lower</em>" in page.markup


def test_a_false_claim_shows_its_values(project):
    problems = project.fail(PROGRAM + "One line,\nand [it is\nclose]{check=\"abs(p.errors['line'] - 25) < p.high\"}.")
    assert problems == [
        """index.md:6: the claim "it is close" is false: `abs(p.errors['line'] - 25) < p.high` does not hold\n"""
        "abs(p.errors['line'] - 25) = 20.75\n"
        "p.high = 2\n"
        "p.errors['line'] - 25 = -20.75\n"
        "p.errors['line'] = 4.25\n"
        "Reword the sentence and its test to say what happens, or mend the program."
    ]


def test_a_test_that_could_not_fail_is_refused(project):
    tests = ["low", "(low > high, 1)", "x > 9 for x in [1]", "np.array([1, 2]) > 9", "'low > high'"]
    problems = project.fail(PROGRAM + "\n".join(f'[words]{{check="{test}"}}' for test in tests))
    assert_problems(problems, *((f"index.md:{5 + line}", "not True or False") for line in range(len(tests))))


def test_a_near_miss_is_an_error(project):
    misses = {
        '[a]{chek="low < 0"}': "Did you mean `check=`?",
        "[a]{check=“low < 0”}": "curly quote marks",
        "[a]{check=low<0}": "nearly a claim",
        '[a]{check: "low < 0"}': "nearly a claim",
        '[a] {check="low < 0"}': "nearly a claim",
        '[a]{check="low < 0"': "nearly a claim",
        '[a]{check="low < 0}': "nearly a claim",
        'a{check="low < 0"}': "nearly a claim",
        '[a](check="low < 0")': "curly brackets",
        '[a](https://example.com){check="low < 0"}': "nearly a claim",
        '[a]{assert="low < 0"}': "unknown attribute `assert`",
        '[a]{check="low = 0"}': "not a Python expression",
        '[a]{check=""}': "is empty",
        "[3.1]{fixed}": "nearly a claim",
        "[3.1]{.fxed}": "Did you mean `.fixed`?",
        '<p>[a]{check="low < 0"}</p>': "part of the HTML",
    }
    problems = project.fail(PROGRAM + "\n\n".join(misses))
    assert_problems(problems, *((f"index.md:{5 + 2 * line}", words) for line, words in enumerate(misses.values())))


def test_ordinary_braces_are_left_alone(project):
    assert project.build("The set {a, b}, f[x]{y}, {x = 1} and {check}.").shows("{a, b}, f[x]{y}, {x = 1} and {check}.")
