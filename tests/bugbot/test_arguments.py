"""Expected messages are given whole, because beginners read them."""

from fractions import Fraction
from math import inf, nan

import numpy as np
import pytest

import bugbot
from bugbot import connect, drive, host, led, plot, wait

MISTAKES = [
    (
        "forward(50, '35')",
        "TypeError: forward() needs a number for distance, but got the text '35'. "
        "Use int() or float() to turn text into a number.",
    ),
    (
        "wait(np.str_('1'))",
        "TypeError: wait() needs a number for seconds, but got the text '1'. "
        "Use int() or float() to turn text into a number.",
    ),
    (
        "plot('h', heading)",
        "TypeError: plot() needs a number for value, but got the function heading. "
        "To call a function, put () after its name.",
    ),
    ("drive(None, 0)", "TypeError: drive() needs a number for fwd, but got None."),
    ("plot('p', position())", "TypeError: plot() needs a number for value, but got a value of type tuple."),
    ("turn(np.ones(1))", "TypeError: turn() needs a number for degrees, but got a value of type ndarray."),
    ("left(np.complex64(1j))", "TypeError: left() needs a number for speed, but got a value of type complex64."),
    (
        "drive(0, 0, nan)",
        "ValueError: drive() needs an ordinary number for rot, but got nan (not a number). "
        "Check how it was calculated.",
    ),
    (
        "spin_left(-inf)",
        "ValueError: spin_left() needs an ordinary number for speed, but got infinity. Check how it was calculated.",
    ),
    ("wait(-1)", "ValueError: wait() cannot go back in time: seconds must be 0 or more, but got -1."),
    ("wait(1e9)", "ValueError: wait() counts in seconds, and 1e+09 seconds is more than a day. Use a shorter wait."),
    ("forward(0, 10)", "ValueError: forward() would never cover 10 cm at speed 0. Give it a speed from 1 to 100."),
    ("turn(-90, 0)", "ValueError: turn() would never cover 90 degrees at speed 0. Give it a speed from 1 to 100."),
    (
        "right(1e-6, 10)",
        "ValueError: right() would take more than a day to cover 10 cm at speed 1e-06. "
        "Speed is a percentage, from 1 to 100.",
    ),
    (
        "left(50, -5)",
        "ValueError: left() needs a distance of 0 or more, but got -5. To go the other way, use right().",
    ),
    (
        "turn(90, -30)",
        "ValueError: turn() needs a speed above 0. To turn left, make the degrees negative, as in turn(-90).",
    ),
    (
        "plot(3, 'speed')",
        'TypeError: plot() needs the name of a line first, as in plot("speed", 12), but got the number 3.',
    ),
    ("set_cv('lines')", "ValueError: set_cv() does not know the mode 'lines'. Use one of line, apriltag, blob, none."),
    ("set_cv(1)", 'TypeError: set_cv() needs the name of a mode, as in set_cv("line"), but got the number 1.'),
    (
        "set_cv('blob')",
        'ValueError: set_cv() needs a colour to look for, as in set_cv("blob", "red"), but got None. '
        "Use one of red, green, blue, yellow.",
    ),
    ("draw('a', 5)", "TypeError: draw() needs a list of (x, y) points, as in [(0, 0), (0, 20)], but got the number 5."),
    (
        "draw('a', (3, 4))",
        "TypeError: draw() needs a list of (x, y) points, as in [(0, 0), (0, 20)], but one of them is not a pair: "
        "it is the number 3.",
    ),
    (
        "draw([(0, 0)], 'a')",
        'TypeError: draw() needs text for name, as in draw("plan", [(0, 0), (0, 20)], "red", "line"), '
        "but got a value of type list.",
    ),
    ("draw('a', [], style='dot')", "ValueError: draw() does not know the style 'dot'. Use one of dots, line, squares."),
    ("draw('a', [], size=0)", "ValueError: draw() needs a size above 0, in cm, but got 0."),
    ("draw('a', [(0, 0)] * 2001)", "ValueError: draw() can show up to 2,000 points in a layer. Try points[-2000:]."),
    *(
        (
            f"led({colour!r})",
            f"ValueError: led() does not know the colour {colour!r}. Use one of red, green, blue, yellow, cyan, "
            'magenta, white, orange, purple, pink, off, or # and six hex digits, as in "#FF8000".',
        )
        for colour in ["teal", "#F80", "#+F0000", ""]
    ),
    *(
        (call, f'TypeError: led() needs a colour, as in led("red"), or three numbers, as in led(255, 128, 0), {got}.')
        for call, got in [("led(1, 2)", "but got two values"), ("led(255)", "but got the number 255")]
    ),
]


@pytest.mark.parametrize(("call", "message"), MISTAKES, ids=[call for call, _ in MISTAKES])
def test_a_mistake_is_explained_and_leaves_the_robot_still(call, message):
    connect()
    with pytest.raises((TypeError, ValueError)) as caught:
        eval(call, {**vars(bugbot), "np": np, "nan": nan, "inf": inf})
    assert f"{caught.type.__name__}: {caught.value}" == message
    wait(1)
    assert (host.truth()["travelled"], host.truth()["heading"], host.plots()) == (0, 0, {})


@pytest.mark.parametrize("kind", [int, np.int8, np.int64, np.float32, np.float64, np.array, Fraction])
def test_any_real_number_acts_as_a_plain_float(kind):
    def run(number):
        host.start(0)
        connect()
        drive(number(50), number(0), number(20))
        led(number(1), number(2), number(3))
        wait(number(1))
        plot("line", number(7))
        return repr((host.truth(), host.plots()))

    assert run(kind) == run(float)
