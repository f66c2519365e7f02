"""The build notices just what the stand-ins refuse."""

import json
import shutil
import subprocess
import sys

import matplotlib
import PIL.Image
import pytest

SOUND = [
    "plt.plot([1, 2]); plt.tight_layout(); plt.gcf().canvas.draw()",
    "plt.imshow([[1, 2]]); plt.colorbar()",
    "plt.title('x'); plt.savefig('a.png', bbox_inches='tight'); plt.savefig('b'); assert os.path.exists('b.png')",
    "plt.savefig('c.pdf'); plt.imsave('d.png', [[1, 2]])",
    "plt.savefig('e.svg'); assert '<svg' in open('e.svg').read()",
    "plt.title('Größe x\u0304 ≤ λ', family='No Such Font')",
    "plt.title('é', font=Path('installed.ttf')); plt.xlabel('\u2a1d', font=Path('own.ttf'))",
]
GAPS = {
    "plt.triplot([0, 1, 0], [0, 0, 1])": "triangular grids",
    "plt.gcf().canvas.draw(); plt.gcf().canvas.buffer_rgba()": "a figure's pixels",
    "plt.savefig(io.BytesIO())": "a figure's pixels",
    "plt.savefig('f.png'); open('f.png', 'rb')": "a picture that the program saves and then reads",
    "plt.imread('given.png')": "picture files",
    "plt.imsave(io.BytesIO(), [[1, 2]])": "a figure's pixels",
    "plt.plot([1, 2])[0].set_sketch_params(1)": "sketched lines",
    "plt.title('שלום')": "right-to-left or joined writing, or font features",
    "plt.title('\u2a1d', font=Path('installed.ttf'))": "letters that only a font on the author's machine has",
    "plt.title('a', font=Path('own.otf'))": "a font that is not TrueType",
    "from matplotlib.backends.backend_ps import RendererPS": "PDF or PostScript",
    "from matplotlib.texmanager import TexManager; TexManager()": "LaTeX (`usetex`)",
}
TRIAL = """
import io, json, os, sys
from pathlib import Path
from lessonbake.running.matplotlib_gaps import Unsupported, Watch, refuse

found, results = [], {}
if sys.argv[1] == "browser":
    from lessonbake.stand_ins.install import load_matplotlib
    load_matplotlib(own_pillow=True)
from matplotlib.font_manager import fontManager
fontManager.addfont(Path("installed.ttf").resolve())
Watch(refuse if sys.argv[1] == "browser" else found.append)
import matplotlib.pyplot as plt

for code in json.load(sys.stdin):
    plt.figure(figsize=(2, 2))
    try:
        exec(code)
        plt.savefig(io.BytesIO(), format="svg")
    except Unsupported as refusal:
        found.append(str(refusal).removeprefix("matplotlib in the browser cannot work with "))
    results[code], found[:] = found[:1], []
    plt.close()
print(json.dumps(results))
"""


@pytest.mark.parametrize("side", ["build", "browser"])
def test_each_gap_is_named_and_nothing_else_is(side, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    if side == "browser":  # whose list of fonts must not become the user's
        monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path))
    PIL.Image.new("L", (1, 1)).save(tmp_path / "given.png")
    for name in ("installed.ttf", "own.ttf", "own.otf"):
        shutil.copy(f"{matplotlib.get_data_path()}/fonts/ttf/STIXGeneral.ttf", tmp_path / name)
    command, programs = [sys.executable, "-c", TRIAL, side], json.dumps([*SOUND, *GAPS])
    done = subprocess.run(command, input=programs, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {code: [] for code in SOUND} | {code: [gap] for code, gap in GAPS.items()}
