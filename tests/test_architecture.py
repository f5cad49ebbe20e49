import ast
import tomllib

import pytest

import lfsim
from tests.playing import ROOT

ORDER = ["simcore", "strategies", "analysis", "scripts"]


def imports_of(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), path
                yield from (
                    f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".").split(".") for alias in node.names
                )


@pytest.mark.parametrize("folder", ["examples", "results"])
def test_the_examples_and_the_study_use_only_the_public_api(folder):
    used = [name for name in imports_of(folder) if name[0] == "lfsim" and name[1:]]
    assert {name[1] for name in used} <= {"strategy", "env", *lfsim.__all__}


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [path.parent.relative_to(ROOT).parts for package in ORDER for path in (ROOT / package).rglob("__init__.py")]
    assert sorted(listed) == sorted(["lfsim", *(".".join(("lfsim", *parts)) for parts in found)])
