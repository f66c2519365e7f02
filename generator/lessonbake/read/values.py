"""Settings and options as authors type them. Each function raises ProblemError, to follow the setting's name."""

import math
import re
from collections.abc import Callable

from lessonbake.problems import ProblemError
from lessonbake.running import simulators
from lessonbake.words.spelling import did_you_mean, listed

MAX_SEED = 2**32 - 1  # numpy's
MAX_TIMEOUT = 86_400
MAX_TASK_SEEDS = 100
MAX_SETTINGS = 100_000
LEAST_MEMORY = 100 * 10**6


def flag(text: str) -> bool:
    if text.lower() in ("true", "yes", "on"):
        return True
    if text.lower() in ("false", "no", "off"):
        return False
    raise ProblemError(f"is `{text}`, which is neither true nor false", "Write `true` or `false`.")


def seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", text) or int(text) > MAX_SEED:
        raise ProblemError(f"is `{text}`, which is not a seed", f"Write a whole number from 0 to {MAX_SEED}.")
    return int(text)


def seed_count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,3}", text) or not 1 <= int(text) <= MAX_TASK_SEEDS:
        raise ProblemError(
            f"is `{text}`, which is not a number of seeds", f"Write a whole number from 1 to {MAX_TASK_SEEDS}."
        )
    return int(text)


def settings_count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", text) or not 1 <= int(text) <= MAX_SETTINGS:
        raise ProblemError(
            f"is `{text}`, which is not a number of settings", f"Write a whole number from 1 to {MAX_SETTINGS}."
        )
    return int(text)


def typed_lines(text: str) -> str:
    return re.sub(r"\\([n\\])", lambda escape: "\n" if escape[1] == "n" else "\\", text) + "\n"


def seconds(text: str) -> float:
    try:
        number = float(text.removesuffix("s"))
    except ValueError:
        number = math.nan
    if not 0 < number <= MAX_TIMEOUT:
        raise ProblemError(
            f"is `{text}`, which is not a time", f"Write seconds, above 0 and up to {MAX_TIMEOUT}: 90, say."
        )
    return number


def memory(text: str) -> int:
    found = re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]{1,6})?)\s*([MG])i?B?", text, re.IGNORECASE)
    amount = int(float(found[1]) * (10**9 if found[2] in "Gg" else 10**6)) if found else 0
    if amount < LEAST_MEMORY:
        advice = f"Write at least {LEAST_MEMORY // 10**6} MB, with its unit: `8 GB`, say."
        raise ProblemError(f"is `{text}`, which is not an amount of memory that Python can run in", advice)
    return amount


def one_of(*choices: str) -> Callable[[str], str]:
    def choose(text: str) -> str:
        if text.lower() not in choices:
            raise ProblemError(f"cannot be `{text}`", did_you_mean(text, choices, f"Choose from {listed(choices)}."))
        return text.lower()

    return choose


def browser(text: str) -> str:
    synonyms = {"true": "on", "yes": "on", "false": "off", "no": "off"}
    if "://" in text:  # a mirror's
        return url(text)
    return one_of("on", "off", "cdn")(synonyms.get(text.lower(), text))


def is_world_file(text: str) -> bool:
    return text.lower().endswith((".yaml", ".yml"))


def world(text: str) -> str:
    names = simulators.with_worlds().worlds
    if not is_world_file(text) and text.lower() not in names:
        otherwise = f"Choose from {listed(names)}, or name a file of your own, as in `{text}.yaml`."
        raise ProblemError(f"cannot be `{text}`", did_you_mean(text, names, otherwise))
    return text if is_world_file(text) else text.lower()


def matching(pattern: str, what: str, advice: str) -> Callable[[str], str]:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ProblemError(f"is `{text}`, which is not {what}", advice)
        return text

    return check


label = matching(r"[^\W\d][\w:.-]*", "a label", "Use letters, digits and hyphens, as in `fig-loss`.")
language = matching(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*", "a language code", "Write one such as `en` or `pt-BR`.")
url = matching(r"https?://\S+", "a web address", "Write the site's whole address, starting with `https://`.")

RUN_SETTINGS: dict[str, Callable[[str], object]] = {
    "seed": seed,
    "timeout": seconds,
    "world": world,
    "browser": browser,
    "replay": flag,
}
"""Those that a block, a page and the site can each set."""
