"""Our own drawings as HTML that needs no theme, for Jupyter."""

import hashlib
from html import escape

from lessonbake.drawing import chart
from lessonbake.messages.outputs import Chart

_COLOURS = ("#3b7dd8", "#d9730d", "#2e9950", "#9766d6", "#159a9c", "#d6569b", "#ab8a00", "#888")  # for light or dark
_STYLE = (
    "<style>.lessonbake{max-width:640px;padding-right:16px;font-family:sans-serif}"
    ".lessonbake svg{overflow:visible}.lessonbake .legend>g{transform:var(--wide)}"
    ".lessonbake .chart{width:calc(100% - var(--gutter));margin-left:var(--gutter)}"
    + "".join(f".lessonbake .series-{number}{{color:{colour}}}" for number, colour in enumerate(_COLOURS, 1))
    + "</style>"
)


def as_html(output: Chart) -> str:
    prefix = "_" + hashlib.sha256(ascii(output).encode()).hexdigest()[:8]
    caption = f"<p>{escape(output.caption)}</p>" if output.caption else ""
    return f'<div class="lessonbake">{_STYLE}{chart.as_svg(output, as_text(output), prefix)}{caption}</div>'


def as_text(output: Chart) -> str:
    return output.alt or chart.describe(output)
