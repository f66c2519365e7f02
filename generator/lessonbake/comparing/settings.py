"""Find a change that shows only once the reader has moved a control."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from lessonbake.baking.gather import BakedPage
from lessonbake.baking.swept import BakedSetting, BakedSweep

_MOST_VALUES_LISTED = 12


class Moved(NamedTuple):
    """The first such setting of some controls."""

    words: str
    before: BakedSetting
    after: BakedSetting


def controls_in_words(baked: BakedPage) -> str:
    """As HTML. A slider itself would not show its values."""
    lines = []
    for control, own in baked.ranges.items():
        texts = own.texts(str)
        values = texts if len(texts) <= _MOST_VALUES_LISTED else [*texts[:3], "…", f"{texts[-1]} ({len(texts)} values)"]
        lines.append(f"The control “{control.label}” starts at {texts[own.own]}, and offers {', '.join(values)}.")
    return "".join(f"<p>{escape(line)}</p>" for line in lines)


def moved_settings(before: BakedPage, after: BakedPage) -> Iterator[Moved]:
    """For each set of controls that both have, a setting at which something moved that did not as published."""
    earlier = {words: each for sweep in before.sweeps for words, each in _named(sweep)}
    as_published = _moved(BakedSetting((), before, frozenset()), BakedSetting((), after, frozenset()))
    for sweep in after.sweeps:
        pairs = (Moved(words, earlier[words], each) for words, each in _named(sweep) if words in earlier)
        if first := next((each for each in pairs if _moved(each.before, each.after) - as_published), None):
            yield first


def _named(baked: BakedSweep) -> Iterator[tuple[str, BakedSetting]]:
    """By labels, since a variable's name may be hidden code."""
    names = [[f"“{each.control.label}” at {text}" for text in each.texts(str)] for each in baked.sweep.ranges]
    for each in baked.settings:
        yield " and ".join(own[position] for own, position in zip(names, each.setting, strict=True)), each


def _moved(before: BakedSetting, after: BakedSetting) -> set[object]:
    old, new = _figures(before), _figures(after)
    return {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}


def _figures(setting: BakedSetting) -> dict[object, object]:
    """Under names that have no line in them."""
    baked = setting.baked
    return {
        **{(quote.source, quote.home): value for quote, value in baked.values.items()},
        **{(quote.source, quote.home): False for quote in setting.false_claims},
        **{place: [each.outputs for each in shown] for place, shown in baked.exhibits.items()},
        **{("file", path): data for path, data in baked.published_files.items()},
    }
