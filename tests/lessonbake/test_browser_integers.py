"""numpy's default integers are 64 bits wide in the browser too. The build's own numpy says what is right."""

from driver import run

EXPRESSIONS = """
np.arange(100000).sum(), np.sum(np.arange(100000)), sum(np.arange(100000)), np.sum(range(100000))
np.arange(1, 21).prod(), np.prod(range(1, 21)), np.cumprod([10**5] * 3), np.arange(100000).cumsum()[-2:]
np.array([50000, 60000]) ** 2, 10 ** np.arange(9, 13), np.power(10, 12), np.square([70000]), np.arange(3) << 40
np.dot([10**5] * 2, [10**5] * 2), np.arange(10**4) @ np.arange(10**4), np.outer([10**6], [10**6])
np.linalg.matrix_power([[1, 1], [1, 0]], 80), np.convolve([10**6, 1], [10**6]), np.polyval([1, 0, 0], 10**6)
np.einsum("i,i", [10**6], [10**6]), np.multiply.outer([10**6], [10**6]), np.add.reduce([2**30] * 4)
np.multiply.accumulate([10**5] * 3), np.maximum.reduce([[1, 2]], 0), np.add.reduceat(np.arange(6), np.array([0, 3]))
np.zeros(2, int) + 2**40, np.ones(2, dtype="int") * 2**40, np.full(2, 10**5) ** 2, np.array([1e12]).astype(int)
np.float64(1e12).astype(int), np.linspace(0, 1e12, 2, dtype=int), np.fromiter([2**40], int), np.r_[1:3] * 2**40
(np.arange(10**5) >= 0).sum() ** 2, np.count_nonzero(np.ones(10**5), axis=0) ** 2, np.where([True], 10**5, 0) ** 2
np.arange(10**5).argmax() ** 2, np.arange(10**5).argsort()[-1] ** 2, np.nonzero([0, 1]), np.multiply([True], 2**40)
np.array([2**30] * 4, np.int32).sum(), np.array([2**30], dtype="int32") * 4, np.full(10**5, 65535, np.uint16).sum()
np.array([100], np.int8) + 100, np.add(np.array([100], np.int8), 100), np.arange(3, dtype=np.float32).sum()
np.random.randint(10**9, size=9).sum(), np.random.randint(10**12), np.random.randint(1, 7, 3), np.random.randint(6)
np.random.RandomState(1).randint(0, 10**12, 2), np.random.choice(10**6, 2) ** 2, np.random.permutation(4)
np.random.binomial(np.array([9, 99]), 0.5), np.random.poisson(10**5, 2) ** 2, np.random.multinomial(9, [0.5, 0.5])
rng.integers(10**12, size=2, dtype=int), rng.permutation(3) * 2**40, rng.choice([10**5], 1) ** 2, rng.poisson(3, 2)
np.bincount(np.array([0, 2, 2])), np.repeat([1, 2], np.array([2, 1])), np.arange(2).repeat(np.array([1, 2]))
np.take([5, 6], np.array([1])), np.choose(np.array([0, 1]), [[1, 2], [3, 4]]), np.ldexp(1.0, np.arange(2))
np.unique([2, 2, 3], return_counts=True), np.histogram([1, 2], 2), np.meshgrid([1], [2]), np.tile(np.arange(2), 2)
np.delete(np.arange(3), np.array([1])), np.insert(np.arange(2), np.array([1]), 7), np.split(np.arange(4), np.array([1]))
np.unravel_index(np.array([3]), (2, 2)), np.partition(np.arange(3), np.array([1])), np.digitize(np.arange(2), [1])
np.arange(2).dtype, np.dtype(int), np.iinfo(int).max, np.int_(2**40), np.arange(2).nbytes, type(np.arange(2)[0])
np.arange(2)[0], np.array([], int), np.issubdtype(np.arange(2).dtype, int), isinstance(np.arange(2).dtype, np.dtype)
np.arange(2).dtype == int, np.arange(2).dtype != int, np.ones(2).dtype == int, {np.dtype(int): 1}[np.arange(2).dtype]
np.add, isinstance(np.add, np.ufunc), np.sum.__name__, arange(10**5).sum(), randint(10**12), helper.total()
"""
START = """\
import numpy as np, helper
from numpy import *
from numpy.random import default_rng, randint
from builtins import sum
rng = default_rng(1)
"""


def test_the_browser_does_whole_number_arithmetic_and_prints_arrays_as_the_build_does(project, kit):
    prints = "".join(f"print(({line}))\n" for line in EXPRESSIONS.strip().split("\n"))
    page = (
        "---\nfiles: [helper.py]\n---\n"
        + run(START + prints + "np.array([1j]).astype(float)\nnp.array([2j]).astype(int)")
        + "{{ np.arange(10**5).sum() }} {{ np.array([1e12]).astype(int)[0] }}\n\n"
        + run("np.arange(3).take(5)", "continue raises=IndexError")
    )
    helper = "import numpy\ndef total():\n    return numpy.arange(10**5).sum()"
    assert "4999950000" in project.with_run().build(page, {"helper.py": helper}).text
    project.command("accept")
    report = project.command("check", "--browser")
    assert "agrees with the build, in 1 trial" in report.stderr + report.stdout, report.stderr
