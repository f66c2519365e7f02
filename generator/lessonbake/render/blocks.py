"""A block as HTML: its code, and then what it showed."""

import hashlib
from collections.abc import Callable, Sequence
from html import escape

from lessonbake.baking.exhibits import Exhibit
from lessonbake.baking.gather import BakedPage
from lessonbake.document.code import Block, Place
from lessonbake.document.nodes import Inline
from lessonbake.drawing import markup
from lessonbake.locks import deployed
from lessonbake.messages.outputs import Output, Rich
from lessonbake.problems import Problem, ProblemError
from lessonbake.read.formats.markdown.parser import github_markdown
from lessonbake.read.model import Page
from lessonbake.render.highlight import highlighted
from lessonbake.render.links import relative_href
from lessonbake.running import simulators


def block_id(place: Place) -> str:
    return f"_p{place.program}-{place.block}"


class BlockRenderer:
    def __init__(
        self,
        page: Page,
        baked: BakedPage,
        render_caption: Callable[[Sequence[Inline]], str],
        say: Callable[[str], str],
        problems: list[Problem],
    ) -> None:
        self._page, self._baked, self._render_caption, self._problems = page, baked, render_caption, problems
        self._say = say
        self._painter = self._painter_for("_chart")
        self.pictures: dict[str, bytes] = {}  # and charts' data, by their path in the site

    def render(self, place: Place) -> str:
        html = self._code(place) + self._outputs(place)
        has_room = html or any(place in each.sweep.places and each.shows(place) for each in self._baked.sweeps)
        return f'<div class="block" id="{block_id(place)}">\n{html}</div>\n' if has_room else ""

    def outputs_alone(self, place: Place) -> str:
        """To take the place of those on the page. Its ids depend on no other block, and clash with none."""
        self._painter = self._painter_for(f"_chart{block_id(place)}-")
        return self._outputs(place)

    def _painter_for(self, prefix: str) -> markup.Painter:
        return markup.Painter(prefix, self._publish, self._say(markup.DOWNLOAD_DATA))

    def _outputs(self, place: Place) -> str:
        block = self._page.block_at(place)
        return "".join(self._exhibit(exhibit, block) for exhibit in self._baked.exhibits.get(place, ()))

    def task_code(self, index: int, role: str) -> str:
        """The marking code is never shown, and the solution only if the task says so."""
        task = self._page.tasks[index]
        if role == "starter":
            code = highlighted(task.starter.code, "python")
            after = "" if task.after is None else f' data-after="_p{task.after}"'
            block = f'<div class="block" id="_t{index}-0"{after}>\n<div class="code">{code}</div>\n</div>\n'
            return self._world(index) + block
        if role == "solution" and task.reveal:
            title, code = escape(self._say("A solution")), highlighted(task.solution.code, "python")
            return f'<details class="aside solution"><summary>{title}</summary>\n{code}</details>\n'
        return ""

    def _world(self, index: int) -> str:
        task, painter = self._page.tasks[index], self._painter_for(f"_world{index}-")
        before = () if task.after is None else self._page.programs[task.after].blocks
        code = "".join(block.code for block in (*before, task.starter, task.solution))
        if task.is_broken or not task.replay:
            return ""
        pictures = simulators.pictures(task.seed, task.world, code, is_at_start=not before)
        return "".join(map(painter.as_html, pictures))

    def _code(self, place: Place) -> str:
        block = self._page.block_at(place)
        if block.options.code == "hide" or not block.code.strip():
            return ""
        chosen = (each.assignment.value for each in self._baked.ranges.values() if each.place == place)
        html = highlighted(block.code, "python", block.changed, chosen)
        if block.options.code != "fold":
            return f'<div class="code">{html}</div>\n'
        lines = block.code.strip("\n").count("\n") + 1
        about = escape(self._say("1 line" if lines == 1 else "{count} lines")).replace("{count}", str(lines))
        if changes := ", ".join(f"<code>{escape(name)}</code>" for name in block.changed_names):
            about += ", " + escape(self._say("with another {names}")).replace("{names}", changes)
        summary = f"{escape(self._say(block.options.fold_title))} <small>{about}</small>"
        return f'<details class="code folded"><summary>{summary}</summary>\n{html}</details>\n'

    def _exhibit(self, exhibit: Exhibit, block: Block) -> str:
        alt = None if exhibit.alt is None else self._baked.fill(exhibit.alt)
        html = "".join(self._output(output, alt, block) for output in exhibit.outputs)
        if exhibit.number is None:
            return html
        caption = exhibit.caption or ""
        words = escape(caption) if isinstance(caption, str) else self._render_caption(caption)
        name = f"{escape(self._say(exhibit.kind))} {exhibit.number}"
        heading = f"<figcaption><b>{name}{words and '.'}</b> {words}</figcaption>\n"
        attributes = f' id="{escape(exhibit.label)}"' if exhibit.label else ""
        attributes += ' class="own-caption"' if isinstance(exhibit.caption, str) else ""  # which a run replaces
        return f"<figure{attributes}>\n{heading + html if exhibit.kind == 'Table' else html + heading}</figure>\n"

    def _output(self, output: Output, alt: str | None, block: Block) -> str:
        if isinstance(output, Rich) and output.language != "html":
            return markup.rich(output, self._typeset(output, block), alt)
        return self._painter.as_html(output, alt)

    def _publish(self, data: bytes, suffix: str) -> str:
        path = f"{deployed.FOLDER}/{hashlib.sha256(data).hexdigest()[:16]}.{suffix}"
        self.pictures[path] = data
        return relative_href(self._page.address, path)

    def _typeset(self, rich: Rich, block: Block) -> str:
        if rich.language == "markdown":
            return str(github_markdown().render(rich.text))
        from lessonbake.render.tex_output import output_as_mathml

        try:
            return output_as_mathml(rich.text, self._page, block.fence)
        except ProblemError as fault:
            message = f"this block displays an object, and {fault.message}"
            self._problems.append(Problem(self._page.file, block.fence, message, "Print it instead."))
            return ""
