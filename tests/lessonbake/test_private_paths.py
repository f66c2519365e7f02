"""The machine's paths are shortened, and data that only looks like them is not."""

from driver import run

WARNS = "import warnings\nwarnings.warn('old')"


def test_a_library_is_named_from_its_package_wherever_it_is(project, tmp_path):
    code = """
        import importlib.util, os, sys
        import on_path
        sys.path.append(os.environ["ADDED"])
        import added.part
        spec = importlib.util.spec_from_file_location("editable", os.environ["EDITABLE"])
        spec.loader.exec_module(importlib.util.module_from_spec(spec))
        print(on_path.__file__)
    """
    files = {"one/on_path.py": WARNS, "t w o/added/__init__.py": "", "t w o/added/part.py": WARNS}
    project.write({f"../../{name}": text for name, text in (files | {"src/editable/__init__.py": WARNS}).items()})
    folders = {"PYTHONPATH": "one", "ADDED": "t w o", "EDITABLE": "src/editable/__init__.py"}
    project.environment |= {name: str(tmp_path / folder) for name, folder in folders.items()}
    warned = "".join(f" {name}.py:2: UserWarning: old" for name in ("on_path", "added/part", "editable/__init__"))
    assert project.build(run(code, "hide")).text == f"index{warned} on_path.py"


def test_data_that_begins_like_the_home_folder(project, tmp_path):
    project.environment["HOME"] = home = str(tmp_path / "home")
    files = {"log": f"{home}/item {home}/My notes/a.txt", "../../home/My notes/a.txt": ""}
    files["where.py"] = "import pathlib\nOUT = pathlib.Path.home() / 'new'"
    page = run("print(open('log').read())", "hide") + run("import where\nprint(where.OUT)", "hide")
    assert project.build(page, files).text == f"index {home}/item ~/My notes/a.txt ~/new"
