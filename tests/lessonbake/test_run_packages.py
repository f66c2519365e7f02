"""matplotlib, sympy and the author's own packages in the reader's browser."""

import tarfile

import pytest
from driver import assert_problems, run, task
from playwright.sync_api import expect
from reader import Block, reading
from sample import hosted

PYPLOT = "import numpy as np, matplotlib.pyplot as plt\nx = np.linspace(-2, 2, 30)\nz = np.sin(x * x[:, None])\n"
LINES = r"""
figure, (left, right) = plt.subplots(1, 2)
left.plot(x, x ** 3, "o-", label=r"$\frac{x^3}{\sqrt{1}}$")
left.fill_between(x, x * 4, alpha=0.3)
left.set(ylim=(-3, 3), title="AVATAR's office")
left.annotate("here", (0, 0), (1, -2), arrowprops={"arrowstyle": "->"}, bbox={"boxstyle": "round"})
left.legend()
right.hist(z.ravel(), hatch="/")
figure.tight_layout()
figure.savefig("unread.png")
"""
COLOURS = """
figure = plt.figure(layout="constrained")
panels = figure.subplot_mosaic("AB;CD", per_subplot_kw={"D": {"projection": "3d"}})
figure.colorbar(panels["A"].imshow(z, interpolation="bilinear"))
panels["A"].imshow(z > 0, alpha=0.3, cmap="gray")
panels["B"].contourf(z)
panels["B"].contour(z, 2, colors="k").clabel()
panels["C"].scatter(x, z[3], c=x)
panels["D"].plot_surface(x[None], x[:, None], z, rcount=8, ccount=8)
"""
SHARE_THAT_DIFFERS = """async addresses => {
    const [first, second] = await Promise.all(addresses.map(async src => {
        const image = Object.assign(new Image(), {src}), canvas = new OffscreenCanvas(640, 480).getContext("2d");
        await image.decode();
        canvas.drawImage(image, 0, 0, 640, 480);
        return canvas.getImageData(0, 0, 640, 480).data;
    }));
    return first.filter((level, at) => Math.abs(level - second[at]) > 24).length / first.length;
}"""


def runnable(page):
    return "".join(page.values("div", "data-runs")).split()


def bundles(project):
    return {path.name.split("-")[0]: path for path in project.site.rglob("*.tar.xz")}


def test_figures_are_redrawn_as_they_were_published(browser, project, kit):
    text = "---\nfiles: [matplotlibrc]\n---\n" + run(PYPLOT + LINES) + run(PYPLOT + COLOURS)
    project.with_run().build(text, {"matplotlibrc": "axes.facecolor: lightblue\ntext.hinting: none"})
    with hosted(project) as address, reading(browser, address, color_scheme="dark") as page:
        for name, is_line_art in (("p1-0", False), ("p0-0", True)):
            block = Block(page, name)
            picture = block.node.locator("img")
            published = picture.evaluate("image => image.src")
            block.run()
            redrawn = picture.evaluate("image => image.src")
            assert redrawn.startswith("data:")
            assert page.evaluate(SHARE_THAT_DIFFERS, [published, redrawn]) < 0.002
            assert ("invert" in picture.evaluate("image => getComputedStyle(image).filter")) == is_line_art
        block.run(PYPLOT + "plt.plot(x)\nplt.title('Changed')")
        expect(picture).to_have_attribute("alt", "Chart: Changed.")
        block.run(PYPLOT + "plt.triplot(x, z[3])")
        expect(block.node).to_contain_text("matplotlib in the browser cannot work with triangular grids")
        assert all(url.startswith(address) for url in page.requested)


def test_the_bundle_is_small_and_has_its_licences(project, kit):
    project.with_run().build(run("import pylab"))
    added = [bundles(project)["matplotlib"], *project.site.rglob("contourpy-*")]
    assert sum(path.stat().st_size for path in added) < 5_000_000
    with tarfile.open(added[0]) as bundle:
        names = bundle.getnames()
    described = {name.split("/")[0] for name in names if ".dist-info/" in name}
    assert described == {name.split("/")[0] for name in names if ".dist-info/" in name and "LICENSE" in name}
    assert {"LICENSE_DEJAVU", "LICENSE_STIX"} <= {name.split("/")[-1] for name in names}


def test_what_matplotlib_cannot_do_there_gets_a_note(project, kit):
    triangles = "import matplotlib.tri\nmatplotlib.tri.Triangulation([0, 1, 0], [0, 0, 1])\n"
    pieces = [
        run(triangles),
        task(starter="x = 0", solution=triangles + "x = 1", mark="assert program.x, 'No.'"),
        run("print(1)") + run(triangles, "continue hide"),
    ]
    assert runnable(project.with_run().build("".join(pieces))) == ["_p1"]
    [note] = project.outcome["notes"]
    assert all(words in note for words in ("index.md:1:", "triangular grids", "likewise"))
    assert not bundles(project)


@pytest.fixture
def install(project, tmp_path):
    """Lays a package out as pip does."""
    folder = tmp_path / "site-packages"
    project.with_run().environment |= {"PYTHONPATH": str(folder)}
    project.cold()

    def install(name, files, needs=()):
        about = f"{name.replace('-', '_')}-1.dist-info"
        files[f"{about}/METADATA"] = f"Name: {name}\nVersion: 1\n" + "".join(f"Requires-Dist: {n}\n" for n in needs)
        files |= {f"{about}/LICENSE": "Free", f"{about}/direct_url.json": str(tmp_path)}
        for path, text in {**files, f"{about}/RECORD": "".join(f"{path},,\n" for path in files)}.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        return folder

    return install


def test_the_browser_agrees_on_figures_sympy_and_listed_packages(project, kit, browser, install):
    code = "import pathlib, coins\nsides = pathlib.Path(__file__).with_name('sides.txt').read_text() + coins.SIDE"
    install("Toy-Dice", {"dice/__init__.py": code, "dice/sides.txt": "6"}, ["coins", "pandas; extra == 'tables'"])
    install("coins", {"coins.py": "SIDE = ' heads'"})
    programs = ["import dice, sympy\nprint(dice.sides, sympy.factorint(360))", PYPLOT + COLOURS]
    project.write({"index.md": "".join(map(run, programs)), "site.yaml": "packages: [toy-dice]"})
    done = project.command("check", "--browser")
    assert (done.returncode, done.stdout) == (0, "Checked 1 page: the browser agrees with the build, in 2 trials.\n")


def test_a_package_is_hosted_only_if_it_is_listed_and_used(project, kit, install):
    folder = install("dice", {"__editable__.dice.pth": ""})
    (folder / "dice.py").write_text("sides = 6")
    install("charts", {"charts.py": ""}, ["pandas"])
    page = run("import dice") + run("import charts")
    assert runnable(project.build(page, {"site.yaml": "packages: [charts]"})) == []
    unlisted, compiled = project.outcome["notes"]
    assert "`packages: [dice]`" in unlisted
    assert all(words in compiled for words in ("imports charts, and that needs pandas", "`browser: cdn`"))
    for sides in ("sides = 6", "sides = 20"):
        (folder / "dice.py").write_text(sides)
        assert runnable(project.build(files={"site.yaml": "packages: [dice, charts]"})) == ["_p0"]
        [path] = bundles(project).values()
        with tarfile.open(path) as bundle:
            assert bundle.getnames() == ["dice-1.dist-info/LICENSE", "dice-1.dist-info/METADATA", "dice.py"]
            assert bundle.extractfile("dice.py").read().decode() == sides


def test_a_package_that_cannot_be_hosted_is_an_error(project):
    assert_problems(
        project.problems("build", "Text", {"site.yaml": "packages:\n- no-such-thing\n- pandas\n"}),
        ("site.yaml:2", "`no-such-thing`, which is not installed"),
        ("site.yaml:3", "compiled code", "`browser: cdn`"),
    )
