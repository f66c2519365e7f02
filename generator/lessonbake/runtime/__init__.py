"""The code that lives inside a program's process.

It imports no other stage, and needs no operating system: what it cannot do alone, it asks of a `program.Host`.
"""
