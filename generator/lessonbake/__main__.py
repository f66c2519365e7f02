"""Where the command starts, before anything slow is loaded."""

import gc
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":  # under such a locale, names with accents would be misread
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.set_threshold(200_000)  # loading modules and parsing pages make many objects, and little garbage
    try:
        from lessonbake.cli import main

        main()
    except KeyboardInterrupt:  # before the command has begun, or a second one while it is ending
        sys.exit(130)


if __name__ == "__main__":
    main()
