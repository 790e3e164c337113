import os
import subprocess
import sys

KERNEL = "from patentcat.kernels.jit import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"


def test_the_cache_serves_until_any_file_of_the_package_changes(tmp_path):
    (package := tmp_path / "kernels").mkdir()
    (package / "__init__.py").touch()
    (package / "outer.py").write_text(KERNEL.format("from kernels.inner import inner", "outer", "inner()"))
    code = "from kernels.outer import outer; print(outer(), outer.stats.cache_hits.total())"

    def run(value):
        (package / "inner.py").write_text(KERNEL.format("", "inner", value))
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-B", "-c", code], cwd=tmp_path, env=env, text=True).split()

    assert [run(1), run(1), run(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]
