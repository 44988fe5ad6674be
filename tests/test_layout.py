"""Stages import foundations and never each other; foundations import no stage."""

import ast

from nuruk import paths

STAGES = {"data", "augment", "filters", "train", "evaluate", "report"}
ABOVE_THE_STAGES = {"experiment", "runner", "cli"}


def imported_parts(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (f"{prefix}{alias.name}".split(".") for alias in node.names)
            yield from (name[1] for name in names if name[0] == "nuruk" and len(name) > 1)


def test_no_stage_imports_another():
    edges = {
        (file.relative_to(paths.PACKAGE).parts[0].removesuffix(".py"), part)
        for file in paths.PACKAGE.rglob("*.py")
        for part in imported_parts(file)
    }
    assert ("experiment", "train") in edges
    below = {(one, other) for one, other in edges if one != other and one not in ABOVE_THE_STAGES}
    assert {edge for edge in below if edge[1] in STAGES | ABOVE_THE_STAGES} == set()
