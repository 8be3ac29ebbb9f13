"""A new build folder finds the CUDA toolkit, however nvcc is started."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def test_a_script_that_starts_nvcc_leads_to_its_toolkit(build, spinseek, tmp_path):
    if "(CUDA" not in spinseek("--version").stdout:
        pytest.skip("this build has no CUDA")
    cache = (build / "CMakeCache.txt").read_text()
    nvcc = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.+)", cache, re.MULTILINE)[1]
    if Path(nvcc).parent == Path("/usr/bin"):
        pytest.skip("Debian's nvcc does not say where the headers are")
    script = tmp_path / "bin/nvcc"
    script.parent.mkdir()
    script.write_text(f'#!/bin/sh\nexec {shlex.quote(nvcc)} "$@"\n')
    script.chmod(0o755)

    options = [f"-DCMAKE_CUDA_COMPILER={script}", "-DSPINSEEK_TESTS=OFF", "-GNinja"]
    subprocess.run(["cmake", "-S", ROOT, "-B", tmp_path / "build", *options], check=True)
    assert "NVIDIA" in (tmp_path / "build/licenses/cuda-runtime.txt").read_text()
