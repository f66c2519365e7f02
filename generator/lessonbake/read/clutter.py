"""The files that editors and file managers leave beside an author's own."""

import re

_CLUTTER = re.compile(
    r""" .*~ | \#.*\# | \.\#.*                                   # Emacs, and many after it
       | \..*\.(?:sw[a-p]|tmp|kate-swp) | .*___jb_\w+___         # Vim, Kate, JetBrains, and our own atomic writes
       | .+\.\w+\.(?:bak|orig|save|swp)                          # fit.md.bak
       | ~\$.* | \.~lock\..*                                     # Microsoft Office, LibreOffice
       | \._.* | \.DS_Store | Thumbs\.db | desktop\.ini          # Finder, Explorer
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.fullmatch(name))
