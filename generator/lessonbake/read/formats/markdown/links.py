"""What was meant for a link or an image, and Markdown would publish as it stands."""

import re

from markdown_it.rules_inline import StateInline

from lessonbake.problems import ProblemError
from lessonbake.read.formats.markdown.tokens import take

# Only these tell a file from code, such as `f[i](x, np.pi)`.
_SUFFIXES = """
    md markdown html? pdf txt csv tsv json ya?ml xml py ipynb zip gz parquet sqlite xlsx? docx? pptx? od[pst]
    svg png jpe?g gif webp avif mp[34] webm mov wav ogg
"""
_ADDRESS = re.compile(
    rf"(?:https?://|www\.|mailto:|file:|\.\.?/|#[^\W\d]).*|.*\w\)?\.(?:{'|'.join(_SUFFIXES.split())})(?:[#?].*)?",
    re.IGNORECASE,
)
_WORDS = r"\[(?P<words>(?:[^\[\]]|\[[^\[\]]{0,100}\]){0,300}+)\]"
_INLINE = re.compile(rf"{_WORDS}(?P<gap> ?)\((?P<inside>(?:[^()\n]|\([^()\n]{{0,100}}\)){{1,300}}+)(?P<closing>\)?)")
_DEFINITION = re.compile(rf"(?<![^\n]){_WORDS}: +(?P<address>.{{1,300}})")
_ALONE = re.compile(r"\[(?P<second>\[)?(?P<address>[^\[\]|\n]{1,300})(?(second)(?:\|[^\[\]\n]{0,300})?\])\]")
_SIZE = re.compile(r"(?P<address>.+?) +=(?P<width>\d*)(?:px)?(?:x(?P<height>\d*)(?:px)?)?(?: +\".*\")?")
_TITLE = re.compile(r"(?P<address>.+?) +[\"'“‘](?P<title>.*?)[\"'”’]?")


def near_link(state: StateInline, silent: bool) -> bool:
    """Runs where the rules for links and images did not take the text."""
    text, start, end = state.src, state.pos, state.posMax
    if silent or text[start] != "[":
        return False
    before = text[max(0, start - 300) : start]
    bang = "!" * before.endswith("!")
    if found := _INLINE.match(text, start, end):
        meant = _inline(found, bang, is_index=bool(re.match(r"[\w)\]]", before[-1:])))
    elif found := _DEFINITION.match(text, start, end):
        is_one = " " in found["address"] and _is_file(found["address"]) and not found["words"].startswith("^")
        meant = f"[{found['words']}]: <{found['address']}>" if is_one and not found["words"].isdigit() else None
    elif (found := _ALONE.match(text, start, end)) and _ADDRESS.fullmatch(found["address"]):
        swapped = re.search(r"\(([^()]+)\)$", before)
        words = swapped[1] if swapped else found["second"] and "…"
        meant = words and f"{bang}[{words}]({_spelt(found['address'])})"
    else:
        return False
    if not meant or meant == bang + found[0] == bang + found[0].replace("file:", ""):
        return False
    error = ProblemError(
        f"this is nearly {'an image' if bang else 'a link'}, but would be shown as typed",
        f"Write `{meant}`. If it is meant as text, put `\\` before the `[`.",
        found[0].partition("\n")[0],
    )
    if "(file:" in found[0]:
        error.advice = "Readers cannot reach your own computer. Copy the file into content/, and link to it there."
    elif "{{" in meant.rpartition("](")[2]:
        error.message, error.advice = "a quote cannot stand in a link's address", "Put it in the link's text."
    return take(state, silent, len(found[0]), "problem", piece=error)


def _inline(found: re.Match[str], bang: str, is_index: bool) -> str | None:
    """How `[words](inside)` should be spelt, or None if it is prose, as `a[i](x y)` and `[1] (see a.md)` are."""
    words, inside = " ".join(found["words"].split()), found["inside"].strip()
    if bang and (size := _SIZE.fullmatch(inside)):
        sides = "".join(f' {side}="{size[side]}"' for side in ("width", "height") if size[side])
        return f'<img src="{size["address"].strip("<>")}" alt="{words}"{sides}>'
    first, _, rest = inside.partition(" ")
    if found["gap"] and (rest or words.isdigit() or is_index):
        return None
    if titled := _TITLE.fullmatch(inside):
        address, title = titled["address"], titled["title"]
    elif not found["closing"]:
        address, title = first, ""
    else:
        address, title = (first, rest) if _is_file(first) and not _is_file(inside) else (inside, "")
    address = address.strip("<>")
    is_call = is_index and not re.search(r"\.md\b|://", address)
    if is_call or not (_ADDRESS.fullmatch(address) or address.startswith("{{") or (bang and "." in address)):
        return None
    title = title and ' "{}"'.format(title.replace('"', '\\"'))
    return f"{bang}[{words}]({_spelt(address)}{title})"


def _is_file(text: str) -> bool:
    return bool(re.search(r"\.\w+(?:#\S*)?$", text) and _ADDRESS.fullmatch(text))


def _spelt(address: str) -> str:
    return f"<{address}>" if re.search(r"[ ()]", address) else address
