"""One of the author's pages, with all that is published for it."""

import functools
from pathlib import PurePath

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from lessonbake.browser.kit import Kit, KitUse
from lessonbake.document.nodes import Heading
from lessonbake.figures.gather import Figures
from lessonbake.layout import CONTENT
from lessonbake.locks.deployed import receipt_for
from lessonbake.problems import Problem
from lessonbake.read.model import Page
from lessonbake.render import structured_data
from lessonbake.render.body import BodyRenderer
from lessonbake.render.frame import Frame
from lessonbake.render.links import Linked, Links
from lessonbake.render.markdown import MarkdownWriter
from lessonbake.render.navigation import around_page, from_home
from lessonbake.render.notebook import notebook_of, notebook_path
from lessonbake.render.outlines import Look, Outlines
from lessonbake.render.page_data import PageData, page_data
from lessonbake.render.passages import Passages, search_record
from lessonbake.render.views import Entry, Tag


class Rendered(Struct, frozen=True):
    files: dict[str, bytes]  # by path in the site
    search_record: bytes
    linked: Linked
    looked_at: dict[Look, object]
    is_provisional: bool
    problems: list[Problem]
    kit: KitUse


def render_page(frame: Frame, page: Page, figures: Figures, outlines: Outlines, kit: Kit | None) -> Rendered:
    site, settings, is_home = frame.site, page.settings, page.path == frame.home
    problems: list[Problem] = []
    renderer = BodyRenderer(site, page, figures, outlines, problems)
    title_end = 1 if page.opening_title else 0
    heading, body = renderer.render(page.nodes[:title_end]), renderer.render(page.nodes[title_end:])
    data = page_data(site, page, figures, renderer.links.files, kit) if kit else PageData()
    needs_heading = not any(each.level == 1 for each in page.headings) and bool(settings.title or not page.headings)
    entry = frame.entry(outlines, page.path)
    if is_home and not entry.description:
        entry = replace(entry, description=site.settings.description)

    quiet_links = Links(site, outlines, [], figures.published_files)  # the body has reported broken ones
    follow = functools.partial(quiet_links.follow, page)
    passages = Passages(page, figures, follow)
    markdown = MarkdownWriter(page, figures, follow, frame.addresses.whole(page.address), site.settings.say)
    reads = (*figures.files_read.values(), *(proof.files for proof in figures.proofs.values()))
    read = {PurePath(path).as_posix() for paths in reads for path in paths}
    if figures.may_read_more:
        code = "".join(block.code for program in page.programs for block in program.blocks)
        read |= {f"{CONTENT}/{path}" for path in renderer.links.files if PurePath(path).name in code}
    needed = {path: site.content / path for path in sorted(renderer.links.files) if f"{CONTENT}/{path}" in read}
    notebook = notebook_of(page, entry, needs_heading, markdown, needed)
    context = {
        "heading": Markup(heading),
        "body": Markup(body + data.marker),
        "needs_heading": needs_heading,
        "contents": [
            {"anchor": each.anchor, "level": each.level, "text": figures.fill(each.text)}
            for each in page.nodes
            if isinstance(each, Heading) and each.level in (2, 3)
        ],
        "notebook": notebook_path(page) if notebook else "",
        "questions": structured_data.faq(passages.answers),
        **_about(frame, page, entry),
        **around_page(frame, page.path, outlines),
        **(from_home(frame, renderer.pages_linked, outlines) if is_home else {}),
    }
    html = frame.fill("home.html" if is_home else "page.html", entry, outlines, problems, context, settings.language)
    files = {f"{page.address}index.html": html.encode(errors="replace"), **renderer.blocks.pictures, **data.files}
    files |= figures.published_files
    files |= receipt_for(page, figures, html) | ({notebook_path(page): notebook} if notebook else {})
    record = search_record(entry, settings.tags, passages.all)
    return Rendered(
        files, record, renderer.links.files, outlines.looked_at, outlines.is_provisional, problems, data.kit
    )


def _about(frame: Frame, page: Page, entry: Entry) -> dict[str, object]:
    settings, is_home = page.settings, page.path == frame.home
    place = frame.courses.places.get(page.path)
    tags = {frame.addresses.tag(name): name for name in settings.tags if name}
    return {
        "author": settings.author,
        "date": settings.date,
        "tags": settings.tags,
        "tag_links": [Tag(name, address) for address, name in tags.items()],
        "is_article": not is_home,
        "structured_data": structured_data.website(frame, entry)
        if is_home
        else structured_data.article(frame, entry, settings, place[0].entry if place else None),
    }
