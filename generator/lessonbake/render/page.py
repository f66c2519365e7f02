"""One of the author's pages, with all that is published for it."""

import functools
from pathlib import PurePath

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from lessonbake.baking.gather import BakedPage
from lessonbake.document.nodes import Heading
from lessonbake.for_browser.files import BrowserFiles, BrowserUse
from lessonbake.layout import CONTENT
from lessonbake.locks.deployed import receipt_for
from lessonbake.problems import Problem
from lessonbake.read.model import Page
from lessonbake.render import structured_data
from lessonbake.render.body import BodyRenderer
from lessonbake.render.links import Linked, Links, relative_href
from lessonbake.render.markdown import MarkdownWriter
from lessonbake.render.navigation import around_page, from_home
from lessonbake.render.notebook import NotebookWriter, notebook_path
from lessonbake.render.outlines import Look, Outlines
from lessonbake.render.page_data import PageData, page_data
from lessonbake.render.passages import Passages, search_record
from lessonbake.render.program_files import wrappings_of
from lessonbake.render.shell import PageShell
from lessonbake.render.taken_away import taken_away
from lessonbake.render.views import Entry, Tag


class Rendered(Struct, frozen=True):
    files: dict[str, bytes]  # by path in the site
    search_record: bytes
    linked: Linked
    looked_at: dict[Look, object]
    is_provisional: bool
    problems: list[Problem]
    browser_files: BrowserUse


def render_page(
    shell: PageShell, page: Page, baked: BakedPage, outlines: Outlines, browser_files: BrowserFiles | None
) -> Rendered:
    site, settings, is_home = shell.site, page.settings, page.path == shell.home
    problems: list[Problem] = []
    sweeps = None
    if baked.sweeps:
        from lessonbake.render.sweeps import SweepWriter  # which other pages need not load

        sweeps = SweepWriter(site, page, baked, outlines, problems)
    renderer = BodyRenderer(site, page, baked, outlines, problems, sweeps.parts if sweeps else ())
    title_end = 1 if page.opening_title else 0
    heading, body = renderer.render(page.nodes[:title_end]), renderer.render(page.nodes[title_end:])
    data = page_data(site, page, baked, renderer.links.files, browser_files) if browser_files else PageData()
    body += sweeps.write(data.runnable) if sweeps else ""
    needs_heading = not any(each.level == 1 for each in page.headings) and bool(settings.title or not page.headings)
    entry = shell.entry(outlines, page.path)
    if is_home and not entry.description:
        entry = replace(entry, description=site.settings.description)

    quiet_links = Links(site, outlines, [], baked.published_files)  # the body has reported broken ones
    follow = functools.partial(quiet_links.follow, page)
    passages = Passages(page, baked, follow)
    markdown = MarkdownWriter(page, baked, follow, shell.addresses.whole(page.address), site.settings.say)
    reads = (*baked.files_read.values(), *(proof.files for proof in baked.proofs.values()))
    read = {PurePath(path).as_posix() for paths in reads for path in paths}
    if baked.may_read_more:
        code = "".join(block.code for program in page.programs for block in program.blocks)
        read |= {f"{CONTENT}/{path}" for path in renderer.links.files if PurePath(path).name in code}
    needed = {path: site.content / path for path in sorted(renderer.links.files) if f"{CONTENT}/{path}" in read}
    programs, say = taken_away(page, baked, needed), site.settings.say
    writer = NotebookWriter(page, programs, needed, bool(baked.written), say)
    downloads = {
        notebook_path(page): (notebook := writer.write(entry.title, needs_heading, markdown)),
        notebook_path(page, "json"): (wrappings := wrappings_of(page, programs, needed, say)),
    }
    if wrappings:
        address = relative_href(page.address, notebook_path(page, "json"))
        body += str(Markup('<div id="_wrappings" hidden data-address="{}"></div>\n').format(address))
    context = {
        "heading": Markup(heading),
        "body": Markup(body + data.marker),
        "needs_heading": needs_heading,
        "contents": [
            {"anchor": each.anchor, "level": each.level, "text": baked.fill(each.text)}
            for each in page.nodes
            if isinstance(each, Heading) and each.level in (2, 3)
        ],
        "notebook": notebook_path(page) if notebook else "",
        "questions": structured_data.faq(passages.answers),
        **_about(shell, page, entry),
        **around_page(shell, page.path, outlines),
        **(from_home(shell, renderer.pages_linked, outlines) if is_home else {}),
    }
    html = shell.fill("home.html" if is_home else "page.html", entry, outlines, problems, context, settings.language)
    files = {f"{page.address}index.html": html.encode(errors="replace"), **renderer.blocks.pictures, **data.files}
    files |= baked.published_files | (sweeps.files if sweeps else {})
    files |= receipt_for(page, baked, html) | {path: data for path, data in downloads.items() if data}
    record = search_record(entry, settings.tags, passages.all)
    return Rendered(
        files, record, renderer.links.files, outlines.looked_at, outlines.is_provisional, problems, data.browser_files
    )


def _about(shell: PageShell, page: Page, entry: Entry) -> dict[str, object]:
    settings, is_home = page.settings, page.path == shell.home
    place = shell.courses.places.get(page.path)
    tags = {shell.addresses.tag(name): name for name in settings.tags if name}
    return {
        "author": settings.author,
        "date": settings.date,
        "tags": settings.tags,
        "tag_links": [Tag(name, address) for address, name in tags.items()],
        "is_article": not is_home,
        "structured_data": structured_data.website(shell, entry)
        if is_home
        else structured_data.article(shell, entry, settings, place[0].entry if place else None),
    }
