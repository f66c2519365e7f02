"""Projects to time, each as its files under content/. Every index.md has the word "carefully" and `GAIN = 1.0`."""

import random
from collections.abc import Callable

Files = dict[str, str]

_WORDS = ["robot", "model", "error", "the", "of", "a", "turns", "measures", "slowly", "fits", "noise", "and", "line"]


def _prose(seed: object, paragraphs: int) -> str:
    rng = random.Random(str(seed))
    return "".join(" ".join(rng.choices(_WORDS, k=70)).capitalize() + ".\n\n" for _ in range(paragraphs))


def _block(code: str, options: str = "") -> str:
    return f"```python run {options}\n{code.strip()}\n```\n\n"


def _page(number: int, code: str, quotes: str) -> str:
    program = _block(f"GAIN = 1.0\nN = {number}\n{code}")
    body = f"{_prose(number, 6)}## Try it\n\n{program}{quotes}\n\n{_prose(-number, 6)}"
    return f"# Lesson {number}\n\nRead carefully.\n\n{body}"


def _site(count: int, code: str, quotes: str) -> Files:
    return {f"{f'p{number}' if number else 'index'}.md": _page(number, code, quotes) for number in range(count)}


def lessons(count: int) -> Files:
    code = "import random\nrolls = [random.gauss(N, GAIN) for _ in range(20_000)]\n"
    code += "mean = sum(rolls) / len(rolls)\nprint(mean)"
    return _site(count, code, 'The mean is {{ mean:.2f }}, [near N]{check="abs(mean - N) < 1"}.')


def robots(count: int) -> Files:
    code = """
from bugbot import *
connect()
for side in range(8):
    forward(50, 20 * GAIN + N)
    turn(45)
    plot("heading", heading())
"""
    return _site(count, code, "It ends at {{ position()[0]:.1f }} cm after {{ clock():.0f }} s.")


def baked(count: int) -> Files:
    code = "import matplotlib.pyplot as plt, numpy as np\nx = np.linspace(0, 9, 300)\nplt.plot(x, GAIN * np.sin(x + N))"
    return _site(count, code, "It has {{ len(x) }} points.")


def tasks(count: int) -> Files:
    """Each is proved on five seeds, as its starter and as its solution."""
    start = "from bugbot import *\nconnect()\n"
    solution = start + "while distance() > 12:\n    forward(40)\n    wait(0.05)\nstop()\n"
    mark = "assert 4 < robot.ahead < 16, 'Stop 10 cm from the wall.'\n"

    def task(number: int) -> str:
        roles = {"starter": start, "solution": solution, "mark": mark}
        fences = "".join(f"```python {role}\n{code}N = {number}\n```\n" for role, code in roles.items())
        return f"::: task id=stop world=wall\nStop at the wall.\n\n{fences}:::\n"

    return {name: page + task(number) for number, (name, page) in enumerate(lessons(count).items())}


def many_programs(count: int) -> Files:
    others = "".join(_block(f"x = {number} ** 2\nprint(x)") + "It is {{ x }}.\n\n" for number in range(count - 1))
    return {"index.md": _page(0, "print(GAIN)", "") + others}


def many_quotes(count: int) -> Files:
    """One in ten calls a function, and so needs a fork."""
    quotes = (f"{{{{ xs[{n}]:.2f }}}}, " if n % 10 else f"\n\n{{{{ f({n}):.2f }}}}, " for n in range(count))
    code = f"xs = [GAIN * n / 7 for n in range({count})]\ndef f(n): return xs[n]"
    return {"index.md": _page(0, code, "".join(quotes))}


def long_chart(points: int) -> Files:
    code = f"from bugbot import *\nfor n in range({points}):\n    plot('saw', GAIN * (n % 997))\n    wait(0.001)"
    return {"index.md": _page(0, code, "")}


def large_data(megabytes: int) -> Files:
    code = "total = sum(int(row.rpartition(',')[2]) for row in open('rows.csv')) * GAIN"
    return {"index.md": _page(0, code, "In all {{ total }}."), "rows.csv": f"{'x' * 95},123\n" * (megabytes * 10_000)}


SHAPES: dict[str, Callable[[], Files]] = {
    "20 lessons": lambda: lessons(20),
    "200 lessons": lambda: lessons(200),
    "2,000 lessons": lambda: lessons(2000),
    "200 robot lessons": lambda: robots(200),
    "200 figure lessons": lambda: baked(200),
    "50 lessons with a task": lambda: tasks(50),
    "200 programs on one page": lambda: many_programs(200),
    "5,000 quotes": lambda: many_quotes(5000),
    "a 100,000-point chart": lambda: long_chart(100_000),
    "a 100 MB data file": lambda: large_data(100),
}
