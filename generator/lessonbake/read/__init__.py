"""Markdown to Page: tokens, programs, quotes and claims, each with its line."""
