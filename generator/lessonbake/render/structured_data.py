"""Pages described for search engines, in schema.org's terms."""

import re

from lessonbake.read.settings import PageSettings
from lessonbake.render.shell import PageShell
from lessonbake.render.views import CourseView, Entry

Thing = dict[str, object]

_CONTEXT: Thing = {"@context": "https://schema.org"}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\S+)?")


def website(shell: PageShell, page: Entry) -> Thing:
    return _CONTEXT | _page("WebSite", shell, page)


def article(shell: PageShell, page: Entry, settings: PageSettings, within: Entry | None) -> Thing:
    return _CONTEXT | _thing(
        "Article",
        headline=page.title,
        description=page.description,
        url=shell.addresses.whole(page.address),
        inLanguage=settings.language.replace("_", "-"),
        author=[_thing("Person", name=name) for name in settings.author],
        datePublished=settings.date if _ISO_DATE.fullmatch(settings.date or "") else None,
        keywords=settings.tags,
        isPartOf=within and _thing("Course", name=within.title, url=shell.addresses.whole(within.address)),
    )


def course(shell: PageShell, view: CourseView, provider: str) -> Thing:
    lessons = [_page("LearningResource", shell, entry) for unit in view.units for entry in unit.entries]
    organisation = _thing("Organization", name=provider, url=shell.addresses.whole(""))
    return _CONTEXT | _page("Course", shell, view) | {"provider": organisation, "hasPart": lessons}


def faq(answers: list[tuple[str, str]]) -> Thing | None:
    questions = [
        _thing("Question", name=question, acceptedAnswer=_thing("Answer", text=answer))
        for question, answer in answers
        if answer
    ]
    return _CONTEXT | _thing("FAQPage", mainEntity=questions) if questions else None


def _page(kind: str, shell: PageShell, page: Entry | CourseView) -> Thing:
    return _thing(kind, name=page.title, description=page.description, url=shell.addresses.whole(page.address))


def _thing(kind: str, **facts: object) -> Thing:
    return {"@type": kind, **{name: fact for name, fact in facts.items() if fact}}
