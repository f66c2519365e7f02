"""The code that lives inside a program's process.

It needs no operating system: what it cannot do alone, it asks of a `program.Host`.
"""
