"""The Markdown parser for pages."""

import functools

from markdown_it import MarkdownIt, rules_inline
from mdit_py_plugins.footnote import footnote_plugin

from lessonbake.document.nodes import MAX_NESTING
from lessonbake.read.formats.markdown import claims, containers, links, quotes, strays, tables, tex
from lessonbake.read.formats.markdown.tokens import with_end


def github_markdown() -> MarkdownIt:
    options = {"alerts": True, "tasklists": True, "xhtmlOut": False, "maxNesting": MAX_NESTING}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).use(footnote_plugin, inline=False)


@functools.cache
def lesson_markdown() -> MarkdownIt:
    markdown = github_markdown()
    block, inline = markdown.block.ruler, markdown.inline.ruler
    ends_others = ["paragraph", "reference", "blockquote", "list"]
    block.at("table", tables.table_with_pipes, {"alt": ["paragraph", "reference"]})
    block.before("table", "block_tex", tex.block_tex, {"alt": ends_others})
    block.before("table", "container_line", containers.container_line, {"alt": ends_others})
    markdown.core.ruler.after("block", "pair_containers", containers.pair_containers)

    markdown.disable(["text_join", "footnote_tail"])  # each loses track of where things were
    inline.at("backticks", with_end(rules_inline.backtick))
    inline.at("link", with_end(rules_inline.link))
    inline.at("image", with_end(rules_inline.image))
    inline.at("autolink", with_end(rules_inline.autolink))
    inline.before("escape", "inline_tex", tex.inline_tex)
    inline.before("link", "claim", claims.claim)
    for rule in (quotes.quote, quotes.marked_code, claims.near_miss, strays.stray, links.near_link):
        inline.push(rule.__name__, rule)
    return markdown
