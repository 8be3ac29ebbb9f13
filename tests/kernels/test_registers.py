"""No CUDA kernel spills registers on the cards that volunteers own. An H100 would hide that."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
USAGE = re.compile(r"properties for (\S+)\s+(\d+) bytes stack frame")
HOT = ("rows", "columns", "_stage", "sort_entries", "direct_sums", "score_cells")


@pytest.mark.parametrize("card", ["75", "86", "89", "90", "120"])
def test_no_kernel_uses_local_memory(card, tmp_path):
    nvcc = shutil.which("nvcc", path=os.environ["PATH"] + ":/usr/local/cuda/bin")
    if not nvcc:
        pytest.skip("there is no nvcc")
    if f"sm_{card}" not in subprocess.check_output([nvcc, "--list-gpu-code"], text=True).split():
        pytest.skip(f"this nvcc is older than sm_{card}")
    command = [nvcc, "-std=c++17", "-O3", f"-I{ROOT}", "-cubin", f"-arch=sm_{card}", "-Xptxas=-v"]
    command += [ROOT / "kernels/cuda/kernels.cu", "-o", tmp_path / "kernels.cubin"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    stacks = dict(USAGE.findall(done.stderr))
    assert all(any(hot in name for name in stacks) for hot in HOT)
    assert {name: size for name, size in stacks.items() if size != "0"} == {}
