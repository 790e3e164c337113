import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from patentcat.system.cores import cores

ROOT = Path(__file__).parents[1]


def normal(name):
    return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")


def test_all_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [own for name, own in project["optional-dependencies"].items() if name not in ("dev", "bench")]
    declared = {normal(line) for lines in [project["dependencies"], *extras] for line in lines} | {"distributed"}
    imported = set()
    for path in (path for folder in ("app", "training", "projects", "cli") for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    homes = packages_distributions()
    foreign = {name for name in imported - sys.stdlib_module_names if not name.startswith("patentcat")}
    assert "numpy" in foreign
    assert not {name for name in foreign if declared.isdisjoint(map(normal, homes.get(name, [name])))}


def test_thread_counts_follow_the_quota_that_joblib_reports(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert cores.__wrapped__() == 1
