"""Imports run one way, and every package and data file is in the wheel."""

import ast
import tomllib
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Each line may import only from the lines above it.
LAYERS = [
    {"checks"},
    {"decimals", "display", "normals", "simplex"},
    {"export", "files", "latex", "preferences"},
    {"problem"},
    {"noise", "pareto"},
    {"paper", "radii"},
    {"bandits", "bounds"},
    {"tables"},
    {"decision"},
    {"figures"},
    {"report"},
    {"api"},
    {"__init__"},
    {"dashboard", "gallery"},
    {"cli"},
    {"__main__"},
]
RANK = {part: rank for rank, parts in enumerate(LAYERS) for part in parts}
ONLY_USER = {
    "shapely": "figures",
    "matplotlib": "figures",
    "plotly": "figures",
    "streamlit": "dashboard",
}
FILES = [
    path
    for folder in ("radius", "dashboard")
    for path in (ROOT / folder).rglob("*.*")
    if path.suffix != ".pyc"
]


def module_of(path):
    return path.relative_to(ROOT).as_posix().removeprefix("radius/")


def imports():
    """Yield each part of the package with a name that it imports, also inside functions."""
    for path in (path for path in FILES if path.suffix == ".py"):
        part = module_of(path).split("/")[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from ((part, f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_run_one_way():
    for part, name in imports():
        package, inner = [*name.split("."), ""][:2]
        if package == "radius" and inner != part:
            assert RANK.get(inner, RANK["__init__"]) < RANK[part], f"{part} imports {name}"
        assert ONLY_USER.get(package, part) == part, f"{part} imports {name}"


def test_every_file_is_packaged():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    for path in FILES:
        name = f"radius/{module_of(path)}"
        if path.suffix == ".py":
            assert name.rpartition("/")[0].replace("/", ".") in settings["packages"]
        else:
            data = settings["package-data"].items()
            assert any(
                fnmatch(name, f"{key.replace('.', '/')}/{glob}")
                for key, globs in data
                for glob in globs
            )
