"""Packages installed beside lessonbake, as a site would host them. Readers get the version that the build ran."""

import csv
import functools
import hashlib
import importlib.metadata
import importlib.util
import re
from collections.abc import Iterator
from pathlib import Path

_COMPILED = (".so", ".pyd", ".dylib", ".dll")
_NOT_PUBLISHED = re.compile(
    r"(.*/)?(\.|__pycache__/|__editable__) | /|.*\.pth$ | [^/]*-info/(RECORD|INSTALLER|REQUESTED|\w*\.json)$",
    re.VERBOSE,
)


class InstalledPackage:
    def __init__(self, distribution: importlib.metadata.Distribution) -> None:
        self._distribution = distribution
        self.name: str = distribution.name
        self._record = distribution.read_text("RECORD") or ""
        listed = (row[0] for row in csv.reader(self._record.splitlines()) if row)
        self._listed = sorted(name for name in listed if not _NOT_PUBLISHED.match(name))

    @functools.cached_property
    def _unlisted(self) -> dict[str, Path]:
        """The code of an editable install, or of one that keeps no list of its files."""
        if any(name.endswith((".py", *_COMPILED)) for name in self._listed):
            return {}
        tops = (self._distribution.read_text("top_level.txt") or re.sub(r"\W", "_", self.name.lower())).split()
        found: dict[str, Path] = {}
        for spec in filter(None, map(importlib.util.find_spec, tops)):
            for top in map(Path, spec.submodule_search_locations or filter(None, [spec.origin])):
                paths = sorted(filter(Path.is_file, (top, *top.rglob("*"))))
                found |= {path.relative_to(top.parent).as_posix(): path for path in paths}
        return {name: path for name, path in found.items() if not _NOT_PUBLISHED.match(name)}

    @functools.cached_property
    def imports(self) -> frozenset[str]:
        """The names that it is imported by."""
        modules = (name for name in (*self._listed, *self._unlisted) if name.endswith((".py", *_COMPILED)))
        return frozenset(re.split("[./]", name)[0] for name in modules)

    @property
    def is_pure_python(self) -> bool:
        return not any(name.endswith(_COMPILED) for name in (*self._listed, *self._unlisted))

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes with its files."""
        digest = hashlib.sha256(self._record.encode())
        for name, path in self._unlisted.items():
            digest.update(name.encode() + path.read_bytes())
        return digest.hexdigest()[:12]

    def files(self) -> Iterator[tuple[str, bytes]]:
        paths = {name: Path(str(self._distribution.locate_file(name))) for name in self._listed} | self._unlisted
        return ((name, path.read_bytes()) for name, path in paths.items() if path.is_file())

    def dependencies(self) -> list["InstalledPackage"]:
        """Those that it needs in a browser, without its extras, or lessonbake, which is always there."""
        from packaging.requirements import Requirement

        there = {"sys_platform": "emscripten", "platform_system": "Emscripten", "os_name": "posix", "extra": ""}
        wanted = map(Requirement, self._distribution.requires or ())
        names = (each.name for each in wanted if not each.marker or each.marker.evaluate(there))
        return list(filter(None, (installed_package(name) for name in names if name.lower() != "lessonbake")))


def installed_package(name: str) -> InstalledPackage | None:
    """By the name that pip knows it by."""
    try:
        return InstalledPackage(importlib.metadata.distribution(name))
    except (importlib.metadata.PackageNotFoundError, ValueError):
        return None


def package_imported_as(name: str) -> InstalledPackage | None:
    """Most go by the same name, which spares a look at every package."""
    package = installed_package(name)
    if package and name in package.imports:
        return package
    return next(map(installed_package, importlib.metadata.packages_distributions().get(name, ())), None)
