"""The package's types: they are sound, they serve a user, and the compiled part's are true."""

import subprocess
import sys

import pytest
from built import ENVIRONMENT, ROOT

pytest.importorskip("mypy")


def check(*arguments, folder):
    environment = ENVIRONMENT | {"MYPYPATH": str(ROOT / "python")}
    command = [sys.executable, "-m", *map(str, arguments)]
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_mypy(tmp_path):
    check("mypy", "--strict", ROOT / "tests/python/typed_use.py", folder=tmp_path)


def test_stubtest(tmp_path):
    allowed = ROOT / "tests/python/stubtest_allowlist.txt"
    check("mypy.stubtest", "spinseek", "--allowlist", allowed, folder=tmp_path)
