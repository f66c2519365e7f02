"""Our own drawings as HTML that needs no theme: for Jupyter, or for a file that a program writes."""

import hashlib
from html import escape

from lessonbake.drawing import chart
from lessonbake.drawing.flipbook import Flipbook
from lessonbake.drawing.markup import as_address
from lessonbake.messages.outputs import Chart

_COLOURS = ("#3b7dd8", "#d9730d", "#2e9950", "#9766d6", "#159a9c", "#d6569b", "#ab8a00", "#888")  # for light or dark
_STYLE = (
    "<style>.lessonbake{max-width:640px;padding-right:16px;font-family:sans-serif}"
    ".lessonbake svg{overflow:visible}.lessonbake .legend>g{transform:var(--wide)}"
    ".lessonbake .chart{width:calc(100% - var(--gutter));margin-left:var(--gutter)}"
    ".lessonbake img{display:block;max-width:100%;height:auto}.lessonbake li{display:inline;margin-right:1em}"
    + "".join(f".lessonbake .series-{number}{{color:{colour}}}" for number, colour in enumerate(_COLOURS, 1))
    + "</style>"
)
# A small stand-in for the theme's frames.js. It is in attributes, because few hosts run a <script> that they insert.
_SHOW = """const replay = this.parentNode.querySelector('.replay'), image = replay.querySelector('img');
const {labels, lines, frames} = this.book ??= JSON.parse(atob(replay.dataset.frames.split(',')[1]));
const frame = frames[this.value].flatMap(range => lines.slice(...range));
if (image) image.src = 'data:image/svg+xml,' + encodeURIComponent(frame.join('\\n'));
replay.querySelectorAll('[data-series]').forEach((path, index) => path.setAttribute('d', frame[index]));
replay.lastChild.textContent = labels[this.value]"""
_PLAY = """const slider = this.nextSibling, stop = () => this.timer = clearInterval(this.timer);
if (this.timer) return stop();
const show = value => { slider.value = value; slider.oninput(); if (slider.value === slider.max) stop() };
const {seconds} = this.previousSibling.dataset;
this.timer = setInterval(() => show(+slider.value + 1), 1000 * seconds);
if (slider.value === slider.max) show(0)"""


def as_html(output: Chart | Flipbook) -> str:
    prefix = (
        "_" + hashlib.sha256(ascii(output if isinstance(output, Chart) else output.frames).encode()).hexdigest()[:8]
    )
    if isinstance(output, Chart):
        shown = chart.as_svg(output, as_text(output), prefix)
    else:
        last = len(output.labels) - 1
        controls = (
            f'<button type="button" aria-label="Play or pause" onclick="{escape(_PLAY)}">&#9654;</button>'
            f'<input type="range" aria-label="Time" max="{last}" value="{last}" oninput="{escape(_SHOW)}">'
        )
        shown = output.as_html(prefix, None, as_address) + controls * bool(last)
    caption = f"<p>{escape(output.caption)}</p>" if output.caption else ""
    return f'<div class="lessonbake">{_STYLE}{shown}{caption}</div>'


def as_text(output: Chart | Flipbook) -> str:
    return output.alt or (chart.describe(output) if isinstance(output, Chart) else output.description)
