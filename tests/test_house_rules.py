"""The rules of CONTRIBUTING that no linter holds."""

import ast
from collections import Counter

from tests.support import ROOT

MOST_IMPORTS_IN_FUNCTIONS = 40


def nodes_in(folder):
    for path in sorted((ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            yield path.relative_to(ROOT).as_posix(), node


def test_no_class_name_is_used_twice():
    names = Counter(node.name.lstrip("_") for _, node in nodes_in("kqlint") if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_few_imports_are_inside_functions():
    inside = {
        f"{path}:{inner.lineno}"
        for path, node in nodes_in("kqlint")
        if isinstance(node, ast.FunctionDef)
        for inner in ast.walk(node)
        if isinstance(inner, ast.Import | ast.ImportFrom)
    }
    assert len(inside) <= MOST_IMPORTS_IN_FUNCTIONS, sorted(inside)


def test_no_test_imports_a_test_module_or_a_private_name():
    imported = [
        (path, f"{node.module}.{alias.name}")
        for path, node in nodes_in("tests")
        if isinstance(node, ast.ImportFrom) and node.module != "__future__"
        for alias in node.names
    ]
    assert [(path, name) for path, name in imported if ".test_" in name or "._" in name.replace(".__", "")] == []
