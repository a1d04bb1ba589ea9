"""The import directions in docs/architecture.md, and the packaging."""

import ast
import tomllib
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BASE = {"compute", "data"}
ANALYSIS = BASE | {"ground", "ingest", "stays", "centres", "mobilicities", "zones"}
MAY_IMPORT = {
    "compute": set(),
    "data": {"compute"},
    "ground": BASE,
    "ingest": BASE,
    "stays": BASE,
    "centres": BASE | {"stays"},
    "mobilicities": BASE,
    "zones": BASE | {"centres", "mobilicities"},
    "views": ANALYSIS,
    "workshop": ANALYSIS | {"views"},
    "cli": ANALYSIS | {"views", "workshop"},
}


def imports(path):
    """Each imported name, split at its dots. The checkout's own start at its root."""
    package = ".".join(["mobilens", *path.relative_to(ROOT).parts[:-1]])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{name}" for name in names]
        for name in names:
            assert name.partition(".")[0] not in ("core", "pages", "sample_data"), f"{path}: one import name"
            yield name.removeprefix("mobilens.").split(".")


def test_data_flows_one_way():
    assert {path.parent.name for path in ROOT.glob("core/*/__init__.py")} == set(MAY_IMPORT)
    for path in (ROOT / "core").rglob("*.py"):
        part = path.relative_to(ROOT / "core").parts[0]
        for top, *rest in imports(path):
            assert top not in ("streamlit", "pages", "sample_data", "pickle"), path
            if top == "core" and rest[0] in MAY_IMPORT and part != "__init__.py":
                assert rest[0] in {part, *MAY_IMPORT.get(part, ())}, path


def test_everything_imports_the_core_under_one_name():
    for folder in ("pages", "tests", "benchmarks"):
        assert "core" in {name[0] for path in (ROOT / folder).rglob("*.py") for name in imports(path)}


def test_the_generator_owes_nothing_to_the_code_that_it_tests():
    assert not any(
        name[0] == "core" for path in (ROOT / "sample_data").glob("*.py") for name in imports(path)
    )


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    folders = {path.parent for top in ("core", "pages", "sample_data") for path in (ROOT / top).rglob("*.py")}
    assert {".".join(["mobilens", *folder.relative_to(ROOT).parts]) for folder in folders} == set(listed) - {
        "mobilens"
    }
