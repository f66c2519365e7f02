"""One walk over a project, and over whatever its links lead to."""

import os

from lessonbake.workers.files.places import PREFIX, Places, holds_packages, is_hidden, is_within, outermost


class Survey:
    """It opens no file, and looks closely only at folders and links. Every key is a real path."""

    def __init__(self, places: Places) -> None:
        """Fills in the roots of `places`, and the folders of packages that it withholds."""
        self.places = places
        self.folders: dict[str, list[str]] = {}  # with the names that programs see in each
        self.links: dict[str, str] = {}  # that the copy has, with where each leads there
        self.changed_links: set[str] = set()  # those of them that are not as they really are
        self.hidden: list[str] = []
        self._waiting = [places.project, places.content]
        found = set()
        while self._waiting:
            found.add(root := self._waiting.pop())
            if os.path.isdir(root):
                self._walk(root)
        places.roots = outermost(found)
        for path in places.shared:
            self.links[path] = path
            self.changed_links.add(path)

    def _walk(self, top: str) -> None:
        places, waiting = self.places, [top]
        temporary_folders = os.path.join(os.path.dirname(places.base), PREFIX)
        while waiting:
            if (folder := waiting.pop()) in self.folders:
                continue
            names = self.folders[folder] = []
            is_at_top, is_in_content = folder == places.project, is_within(folder, places.content)
            for entry in _entries(folder):
                path, is_folder = entry.path, entry.is_dir(follow_symlinks=False)
                if path in places.shared:
                    names.append(entry.name)
                elif is_hidden(entry.name, is_at_top, is_in_content) or (
                    path.startswith(temporary_folders) and os.path.dirname(temporary_folders) == folder
                ):
                    self.hidden.append(path)
                elif (is_folder or entry.is_symlink()) and holds_packages(path):
                    self.hidden.append(path)
                    places.withheld[path] = "is among installed packages, which programs get no copy of"
                else:
                    names.append(entry.name)
                    if is_folder:
                        waiting.append(path)
                    elif entry.is_symlink() and places.copy_of(path) != places.copy_of(places.content):
                        self._follow(path)

    def _follow(self, link: str) -> None:
        places, real = self.places, os.path.realpath(link)
        try:
            text = os.readlink(link)
        except OSError:  # gone already
            return
        spelled = os.path.normpath(os.path.join(os.path.dirname(link), text))
        in_copy = os.path.normpath(os.path.join(os.path.dirname(places.copy_of(link)), text))
        holds_data = os.path.isdir(real) or os.path.isfile(real)
        if in_copy == places.copy_of(spelled) and (spelled == real or is_within(spelled, places.project)):
            self.links[link] = text
        else:
            self.links[link] = real if os.path.exists(real) and not holds_data else places.copy_of(real)
            self.changed_links.add(link)
        is_above = any(is_within(path, real) for path in (places.project, places.content, places.base))
        if holds_data and not is_above and not is_within(real, places.project, *places.shared):
            self._waiting.append(real)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:  # and a program cannot list it either
        return []
