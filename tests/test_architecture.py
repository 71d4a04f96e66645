import ast
import re
from graphlib import TopologicalSorter

from pipeline.config.folders import PACKAGE

LAYERS = "ui api verify publish schedule stages calendar kinds words config upgrade io".split()  # noqa: SIM905
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports_of(path):
    return {
        full if (full := f"{node.module}.{alias.name}") in MODULES else node.module
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("pipeline")
        for alias in node.names
    }


IMPORTS = {name: imports_of(path) for name, path in MODULES.items()}
# The public classes have methods that make pages, and each loads its front end when it is called.
for name in ("pipeline.api.workspace", "pipeline.api.edition"):
    assert not re.search(r"(?m)^from pipeline.ui", MODULES[name].read_text("utf-8"))
    IMPORTS[name] = {used for used in IMPORTS[name] if not used.startswith("pipeline.ui")}


def within(layer):
    return {name: used for name, used in IMPORTS.items() if name.startswith(f"pipeline.{layer}")}


def test_no_module_imports_itself_by_any_route():
    assert set(TopologicalSorter(IMPORTS).static_order()) == set(MODULES)  # Raises on a cycle.


def test_the_root_holds_only_the_layers():
    names = {path.stem for path in PACKAGE.iterdir()} - {"__pycache__", "shipped-before"}
    assert names == {"__init__", "__main__", *LAYERS}


def test_imports_point_down():
    for depth, layer in enumerate(LAYERS):
        for name, used in within(layer).items():
            assert {other.split(".")[1] for other in used} <= set(LAYERS[depth:]), name


def test_the_front_ends_import_only_the_api():
    used = {other for names in within("ui").values() for other in names}
    assert {other for other in used if not other.startswith("pipeline.ui")} == {"pipeline.api"}


def test_the_proofs_import_no_search_or_rule_of_the_makers():
    used = {other for names in within("verify").values() for other in names}
    made_with = r"schedule|stages|\.(rules|search|maker|graph|measures)$|ladders\.plain"
    assert [other for other in used if re.search(made_with, other)] == []
    assert "pipeline.kinds.grids.plain" not in IMPORTS["pipeline.kinds.grids.maker"]


def test_the_clock_is_read_in_one_place():
    readers = [name for name, path in MODULES.items() if b"read_clock(" in path.read_bytes()]
    assert sorted(readers) == ["pipeline.api.call", "pipeline.io.dates"]
