"""Which imports a site can serve from its own files, and what each of them needs in turn."""

import functools
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lessonbake.for_browser.pins import ALSO_NEEDS, DISTRIBUTED, MATPLOTLIB, WHEELS
from lessonbake.running import simulators

if TYPE_CHECKING:
    from lessonbake.read.installed import InstalledPackage

_HOSTED_UNASKED = ("sympy", "mpmath")  # if they are installed


class Hosted(NamedTuple):
    part: str | None  # of the browser's files; None for an import that comes with another
    needs: tuple[str, ...] = ()


def is_always_there(name: str) -> bool:
    return name in sys.stdlib_module_names or name in ("lessonbake", *simulators.packages())


class Packages:
    """For one build. Packages are known by the names that they are imported by."""

    def __init__(self, listed: Sequence[str], has_distribution: bool) -> None:
        """`listed` are in site.yaml, by pip's names for them."""
        self._listed, self.has_distribution = listed, has_distribution
        self.name_to_list = functools.cache(_name_to_list)

    def hosted(self, name: str) -> Hosted | None:
        if name == "numpy" and self.has_distribution:  # whose other packages were compiled for its own
            return None
        if name in (*WHEELS, MATPLOTLIB, *ALSO_NEEDS):
            return Hosted(name if name in (*WHEELS, MATPLOTLIB) else None, ALSO_NEEDS.get(name, ()))
        return None if is_always_there(name) else self._installed.get(name)

    def with_dependencies(self, names: Iterable[str]) -> frozenset[str]:
        found = list(names)
        for name in found:
            found += [each for each in getattr(self.hosted(name), "needs", ()) if each not in found]
        return frozenset(found)

    @functools.cached_property
    def _installed(self) -> dict[str, Hosted]:
        from lessonbake.read.installed import installed_package

        waiting = list(filter(None, map(installed_package, (*self._listed, *_HOSTED_UNASKED))))
        found: dict[str, Hosted] = {}
        for package in waiting:
            if package.is_pure_python and not package.imports <= found.keys():
                dependencies = package.dependencies()
                needs = tuple(name for each in dependencies for name in _main_imports(each))
                found |= dict.fromkeys(package.imports, Hosted(f"{package.name} {package.fingerprint}", needs))
                waiting += dependencies
        return found


def _name_to_list(name: str) -> str | None:
    """Of the package that would serve this import if site.yaml listed it. The usual ones are spared a slow search."""
    from lessonbake.read.installed import installed_package, package_imported_as

    package = installed_package(name) if name in DISTRIBUTED else package_imported_as(name)
    return package.name if package and package.is_pure_python and name in package.imports else None


def _main_imports(package: "InstalledPackage") -> list[str]:
    """Without its private ones, which a distribution would not know it by."""
    return sorted(name for name in package.imports if not name.startswith("_")) or sorted(package.imports)
