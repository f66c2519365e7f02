"""Where a page's Python, editor and packages come from, as its scripts are told."""

from lessonbake.for_browser.files import path_of_package
from lessonbake.for_browser.pins import EDITOR, PYODIDE, address_in, digests
from lessonbake.for_browser.runnables import Runnables
from lessonbake.in_browser.page import Json


def sources_of(runnables: Runnables, hosted: str) -> Json:
    """`hosted` is the address of the site's own copies."""
    source = runnables.source

    def address(path: str) -> str:
        return address_in(source, path) if source else hosted + path

    return {
        "pyodide": address(PYODIDE.folder),
        "editor": {package.name: address(package.folder + package.files[0]) for package in EDITOR},
        "distribution": source and source + PYODIDE.folder,
        "digests": {address(path): digest for path, digest in digests().items()} if source else {},
        "packages": {
            name: {"file": each.part and hosted + path_of_package(each.part), "needs": each.needs}
            for name, each in sorted(runnables.hosted.items())
        },
    }
