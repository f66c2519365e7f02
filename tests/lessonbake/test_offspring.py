"""The processes that work for a program keep to its seed, and give away no more than it does."""

import pytest
from driver import run

POOLS = """
    import concurrent.futures, multiprocessing, random, time
    import joblib, numpy as np
    def draw(number):
        time.sleep(random.SystemRandom().random() / 100)
        return random.random(), np.random.rand(), np.random.default_rng().random()
    if __name__ == "__main__":
        context = multiprocessing.get_context("METHOD")
        with context.Pool(SIZE) as pool:
            drawn = [*pool.map(draw, range(4)), *pool.imap(draw, iterable=range(4)), pool.apply(draw, [0])]
            drawn += pool.starmap(draw, [[0], [1]])
        with concurrent.futures.ProcessPoolExecutor(SIZE, context) as executor:
            drawn += executor.map(draw, range(4))
        drawn += joblib.Parallel(SIZE)(joblib.delayed(draw)(number) for number in range(4))
        print(*np.ravel(drawn))
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_task_draws_the_same_whichever_process_gets_it(project, method):
    code = POOLS.replace("METHOD", method)
    sizes_and_seeds = [("2", 0), ("3", 0), ("2", 1)]
    page = "".join(run(code.replace("SIZE", size), f"hide timeout=100 seed={seed}") for size, seed in sizes_and_seeds)
    numbers = project.build(page).text.split()[1:]
    assert numbers[:57] == numbers[57:114]
    assert len({*numbers}) == 114


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_lone_process_has_a_seed_and_quotes_no_hidden_code(project, method):
    code = f"""
        import multiprocessing, os, random, warnings, helper
        class Doomed:
            def __del__(self): raise ValueError("late")  # SECRET
        def work():
            warnings.warn("careful")  # SECRET
            helper.warn()
            Doomed()
            print("«", random.random(), *os.listdir(), "»")
            raise KeyError("gone")  # SECRET
        if __name__ == "__main__":
            process = multiprocessing.get_context("{method}").Process(target=work)
            process.start()
            process.join()
    """
    page = project.build(
        run(code, "hide") * 2, {"helper.py": "import warnings\ndef warn(): warnings.warn('b')  # SECRET"}
    )
    assert page.shows("program.py:5: UserWarning: careful helper.py:2: UserWarning: b", "helper.py index.md »", "gone")
    first, second = (part.split()[0] for part in page.text.split("«")[1:])
    assert first == second
    assert not project.publishes("SECRET")
