import ast
from graphlib import TopologicalSorter

from pipeline.workspace import PACKAGE


def test_no_module_imports_itself_by_any_route():
    names = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in PACKAGE.rglob("*.py")
    }
    imports = {
        name: {
            full if (full := f"{node.module}.{alias.name}") in names else node.module
            for node in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(node, ast.ImportFrom) and node.module.startswith("pipeline")
            for alias in node.names
        }
        for name, path in names.items()
    }
    assert set(TopologicalSorter(imports).static_order()) == set(names)  # Raises on a cycle.
