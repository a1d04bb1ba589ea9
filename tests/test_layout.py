"""The import directions in docs/architecture.md, and the packaging."""

import ast
import tomllib
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ANALYSIS = {"ingest", "stays", "centres", "mobilicities"}
MAY_IMPORT = {
    "ingest": set(),
    "stays": set(),
    "centres": {"stays"},
    "mobilicities": set(),
    "views": ANALYSIS,
    "workshop": ANALYSIS | {"views"},
    "cli": ANALYSIS | {"views", "workshop"},
}


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level or not package.startswith("core") or not node.module.startswith("core"), path
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".") for alias in node.names)


def test_data_flows_one_way():
    for path in (ROOT / "core").rglob("*.py"):
        part = path.relative_to(ROOT / "core").parts[0]
        for top, *rest in imports(path):
            assert top not in ("streamlit", "pages", "sample_data", "pickle"), path
            if top == "core" and rest[0] in MAY_IMPORT:
                assert rest[0] in {part, *MAY_IMPORT.get(part, ())}, path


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
