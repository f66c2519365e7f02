"""The exact releases that readers' browsers get, and where each lies in a site, a mirror or the public CDN."""

import functools
import json
from pathlib import Path
from typing import NamedTuple

CDN = "https://cdn.jsdelivr.net/"
PYTHON_VERSION, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"


class NpmPackage(NamedTuple):
    name: str
    version: str
    integrity: str
    files: tuple[str, ...] = ("dist/index.js",)  # the module comes first

    @property
    def folder(self) -> str:
        return f"pyodide/v{self.version}/full/" if self.name == "pyodide" else f"npm/{self.name}@{self.version}/"


class Wheel(NamedTuple):
    file: str
    sha256: str

    @property
    def requirement(self) -> str:
        return "==".join(self.file.split("-")[:2])

    @property
    def platform(self) -> str:
        return self.file.removesuffix(".whl").split("-")[-1].split(".")[-1]

    @property
    def path(self) -> str:
        return f"wheels/{self.file}"


PYODIDE = NpmPackage(
    "pyodide",
    "314.0.8",
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
    ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"),
)
EDITOR = (
    NpmPackage(
        "@codemirror/autocomplete",
        "6.20.3",
        "sha512-tlosUqb+3BbxCxZdu4tKeRghPFC+QM7q4X5YhKV2eCmPG+1r2F3f4AaSz5sCrFqUtX4Jh20VFTKecl16MgiV9g==",
    ),
    NpmPackage(
        "@codemirror/commands",
        "6.11.0",
        "sha512-/K4Rl5BN0OtTiPWmJCdqODu38XnDMsDxKY5rgrPnCkutPTJf2wVbkoixLfealF5Kwse/s8P8M5jAiURiwSwnFA==",
    ),
    NpmPackage(
        "@codemirror/lang-python",
        "6.2.1",
        "sha512-IRjC8RUBhn9mGR9ywecNhB51yePWCGgvHfY1lWN/Mrp3cKuHr0isDKia+9HnvhiWNnMpbGhWrkhuWOc09exRyw==",
    ),
    NpmPackage(
        "@codemirror/language",
        "6.12.4",
        "sha512-1q4PaT+o6PbgpkJt4Q8Fv5XJxTy4FUZ4MWETtyiDw3J0Pyr9E2vqcKL+k9wcvjNTIsauxvE7OfmWj3FRPHQ76A==",
    ),
    NpmPackage(
        "@codemirror/state",
        "6.7.2",
        "sha512-U3RiPX62Wl/Gx4ftQ7UxLlloSfsFTQqKa+7vFBYteZGCzkp6oBqcsD7iSwniWRGobCAmDcwZSY+Six3+3ztdfg==",
    ),
    NpmPackage(
        "@codemirror/view",
        "6.43.10",
        "sha512-vVWLvd4fKWYN/pMcwUrg6dWeublxmSz+V+52ZjW3h64IVN9cRUYLk5Km4JDT9vifxAFfDtNOIFxKYENthcolJQ==",
    ),
    NpmPackage(
        "@lezer/common",
        "1.5.2",
        "sha512-sxQE460fPZyU3sdc8lafxiPwJHBzZRy/udNFynGQky1SePYBdhkBl1kOagA9uT3pxR8K09bOrmTUqA9wb/PjSQ==",
    ),
    NpmPackage(
        "@lezer/highlight",
        "1.2.3",
        "sha512-qXdH7UqTvGfdVBINrgKhDsVTJTxactNNxLk7+UMwZhU13lMHaOBlJe9Vqp907ya56Y3+ed2tlqzys7jDkTmW0g==",
    ),
    NpmPackage(
        "@lezer/lr",
        "1.4.10",
        "sha512-rnCpTIBafOx4mRp43xOxDJbFipJm/c0cia/V5TiGlhmMa+wsSdoGmUN3w5Bqrks/09Q/D4tNAmWaT8p6NRi77A==",
    ),
    NpmPackage(
        "@lezer/python",
        "1.1.19",
        "sha512-MhQIURHRytsNzP/YXnqpYKW6la6voAH3kyplTOOiCdjyFY6cWWGFVmYVdHIPrElqSDf4iCDktQCockB9FxuhzQ==",
    ),
    NpmPackage(
        "@marijn/find-cluster-break",
        "1.0.4",
        "sha512-Wy0V7+SGUjnF9/TkiM1hKVDPj7jKXduPNboMVtHTA8dySMURWqfg/JZ9E2Sq8JgSJmkl7k7Qe9FLeMSrSraWmQ==",
        ("src/index.js",),
    ),
    NpmPackage(
        "crelt",
        "1.0.7",
        "sha512-aK6BbWfhf4U/wCcLHKPJl/xa6VkVstRaPywWtMKGwuOLc/wZTyQYuoxgvZnNsBvv7Kg3YTBQYYBCggcviQczuA==",
        ("index.js",),
    ),
    NpmPackage(
        "style-mod",
        "4.1.3",
        "sha512-i/n8VsZydrugj3Iuzll8+x/00GH2vnYsk1eomD8QiRrSAeW6ItbCQDtfXCeJHd0iwiNagqjQkvpvREEPtW3IoQ==",
        ("src/style-mod.js",),
    ),
    NpmPackage(
        "w3c-keyname",
        "2.2.8",
        "sha512-dpojBhNsCNN7T82Tm7k26A6G9ML3NkhDsnw9n/eoxSRlVBB4CEtIQ/KTCLI2Fwf3ataSXRhYFkQi3SlnFwPvPQ==",
        ("index.js",),
    ),
)
WHEELS = {  # by the name that is imported
    "numpy": Wheel(
        f"numpy-2.6.0-cp314-cp314-{PLATFORM}.whl", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
    ),
    "num2words": Wheel(
        "num2words-0.5.14-py3-none-any.whl", "1c8e5b00142fc2966fd8d685001e36c4a9911e070d1b120e1beb721fa1edb33d"
    ),
    "contourpy": Wheel(
        f"contourpy-1.4.0-cp314-cp314-{PLATFORM}.whl",
        "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c",
    ),
}
MATPLOTLIB = "matplotlib"
FOR_DRAWING = (  # hosted as one bundle. `stand_ins` replaces what is compiled, so any platform's wheel will do.
    Wheel(
        "matplotlib-3.11.2-cp314-cp314-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl",
        "8c8255de28f986d935a64c9ca71c0ec2d2f41d355691f5ea684725dc91413f71",
    ),
    Wheel("cycler-0.12.1-py3-none-any.whl", "85cef7cff222d8644161529808465972e51340599459b8ac3ccbac5a854e0d30"),
    Wheel("fonttools-4.69.1-py3-none-any.whl", "20e9dfac71694d9eeae48bb53c877bdf43b914794d69a769940728a1929cc835"),
    Wheel("packaging-26.4-py3-none-any.whl", "81383611a09c1bc0b08b76e0fd5829d7c6824c65b27a6aee339da133f4233ea2"),
    Wheel("pyparsing-3.3.4-py3-none-any.whl", "908d480b884e4c8418067f47abf4c4a90ac920b2b4e9436d6ca18080337b2dac"),
    Wheel("python_dateutil-4.0.0-py3-none-any.whl", "a5e246f79eb80475e691bf93862cead98decd8a498cf53ba0516fcdc0f50dc1c"),
    Wheel("tzdata-2026.6-py2.py3-none-any.whl", "0a10eec6e13ef16b627fabed9a5f2ba61a62b1c67f327305f4e7e412a70b4aec"),
)
NOT_FOR_DRAWING = r"""(?x)
      .* (\.so | \.pyi | \.c | /RECORD) $ | [^/]*\.(data|libs)/
    | matplotlib/ (testing | sphinxext | backends/(web_backend|qt_editor))/
    | matplotlib/mpl-data/ (images/ | sample_data/ | plot_directive/ | fonts/(?!ttf/))
    | fontTools/ (?!ttLib/ | misc/ | pens/ | encodings/ | config/ | feaLib/ | [^/]*$)
"""
"""The files of those wheels that the bundle leaves out."""
ALSO_NEEDS = {
    MATPLOTLIB: ("numpy", "contourpy"),
    "contourpy": ("numpy",),
    **dict.fromkeys(["mpl_toolkits", "pylab", "cycler"], (MATPLOTLIB,)),
}
_IN_THE_DISTRIBUTION = """
    Bio PIL altair astropy attr attrs bs4 cv2 dateutil h5py igraph imageio jinja2 joblib lightgbm lxml matplotlib
    more_itertools mpl_toolkits mpmath networkx nltk numpy pandas patsy polars pyarrow pydantic pygments pylab pyproj
    pytz pywt regex rich scipy shapely skimage sklearn sortedcontainers sqlalchemy statsmodels svgwrite sympy toolz tqdm
    typing_extensions uncertainties wordcloud xarray xgboost xlrd yaml
"""
DISTRIBUTED = frozenset(_IN_THE_DISTRIBUTION.split())
"""Imports that Pyodide's public distribution serves, of those that a lesson might want."""


@functools.cache
def digests() -> dict[str, str]:
    """Of each file of Pyodide and the editor, by its path, in the form that browsers check."""
    found: dict[str, str] = json.loads(Path(__file__).with_name("digests.json").read_bytes())
    return found


def address_in(mirror: str, path: str) -> str:
    """The public CDN has Pyodide twice. Its copy of the npm package is the one that was pinned."""
    return mirror + (path.replace(PYODIDE.folder, f"npm/pyodide@{PYODIDE.version}/") if mirror == CDN else path)
