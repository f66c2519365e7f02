"""What goes into a program's process and what comes out.

All are plain values. None holds a page's line numbers or a path of this machine, so moving prose changes none.
"""
