"""The folders at the top of a project."""

CONTENT = "content"
TEMPLATES = "templates"
SITE = "site"
CACHE = ".lessonbake"
