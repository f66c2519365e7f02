"""Lessons that cannot misquote their own code. `display` is all that a lesson's program needs from here."""

from lessonbake.runtime.display import display

__all__ = ["display"]
