"""`check --seeds` and `check --site`."""

import random
import shutil

from driver import assert_problems, run

DRAW = run("import random\nK = 1\nx = random.random() * K", "id=p")
PAGE = run("K = float(open('k.txt').read())\nprint('got', K)", "id=p") + "It is {{ K }}.\n"


def test_seeds_give_each_claims_odds_and_each_quotes_range(project):
    page = DRAW + '[Always]{check="x < 1"}\n[Luckily]{check="p(K=2).x > 1"}\n{{ x:.1% }} {{ x > 0.5 }} {{ K }}'
    draws = [random.Random(seed).random() for seed in range(1, 21)]
    held = sum(draw > 0.5 for draw in draws)
    assert_problems(
        project.problems("check --seeds 20", page, status=0), ("index.md:7", f"only {held} of 20 other seeds")
    )
    luck = project.outcome["luck"]
    assert [(claim["words"], claim["held"]) for claim in luck["claims"]] == [("Always", 20), ("Luckily", held)]
    number, word, steady = luck["quotes"]
    assert (number["published"], number["low"], number["high"]) == ("84.4%", f"{min(draws):.1%}", f"{max(draws):.1%}")
    assert (word["low"], sorted(word["commonest"]), steady["distinct"]) == (None, ["False", "True"], 1)

    done = project.command("check", "--seeds", "20", "--strict")
    assert done.returncode == 1
    assert "holds on 20 of 20 (100%)" in done.stdout
    assert f"from {min(draws):.1%} to {max(draws):.1%}" in done.stdout
    assert "1 quote came out the same on every seed" in done.stdout


def test_a_program_that_fails_on_other_seeds_is_reported_once(project):
    page = DRAW + run("assert x > 0.2, x", "continue") + '[Small]{check="x < 1"}'
    failures = [seed for seed in range(1, 11) if random.Random(seed).random() <= 0.2]
    problems = project.problems("check --seeds 10", page, status=0)
    assert f"on {len(failures)} of 10 other seeds: AssertionError" in problems[0]
    assert f"add {failures[0]} to the page's `seed`" in problems[0]
    assert project.outcome["luck"]["claims"][0]["held"] == 10 - len(failures)


def deploy(project):
    chart = run("from bugbot import *\nplot('line', float(open('c.txt').read()))")
    project.build(PAGE, {"k.txt": "1", "c.txt": "1", "chart.md": chart, "still.md": "{{ 7 }}", "prose.md": "Words"})
    shutil.copytree(project.site, project.root / "live")


def test_a_deployed_site_is_current_until_a_figure_moves(project):
    deploy(project)
    assert project.problems("check --site live", "# Reworded\n" + PAGE, {"new.md": "Words"}, status=0) == []
    project.accept(files={"k.txt": "2", "c.txt": "3"})
    assert_problems(
        project.problems("check --site live"),
        ("chart.md:1", "out of date", "from 1 to 3"),
        ("index.md:2", "- got 1.0"),
        ("index.md:6", "was: It is 1.0.", "deploy site/ again"),
    )
    project.build()
    assert project.problems("check --site site", status=0) == []


def test_pages_missing_from_left_in_or_edited_in_a_deployed_site(project):
    deploy(project)
    home = project.root / "live/index.html"
    home.write_text(home.read_text().replace('"quote"', "quote").replace("</body>", "<script>added()</script>"))
    assert project.problems("check --site live", status=0) == []
    home.write_text(home.read_text().replace(">1.0<", ">5.0<"))
    (project.root / "content/still.md").rename(project.root / "content/moved.md")
    assert_problems(
        project.problems("check --site live", files={"prose.md": "{{ 1 }}"}),
        ("index.md:1", "edited, or only partly deployed"),
        ("moved.md:1", "is not in the site"),
        ("prose.md:1", "no record"),
        ("still.md:1", "still has this page"),
    )


def test_the_sites_record_names_nothing_that_is_hidden(project):
    unnamed = run("SECRET = 'SECRET value'\nprint(1)", "hide") + "{{ len(SECRET) }}\n"
    project.build(unnamed + run("x = 1", "id=SECRETS hide") + "{{ x }} {{ SECRETS.x }}")
    assert any(path.endswith(".json") and path.startswith("_figures") for path in project.published())
    assert not project.publishes("SECRET")
    before = project.published()
    project.build(project.source("index.md").replace("SECRET value", "GUESS! value"))
    assert project.published() == before
