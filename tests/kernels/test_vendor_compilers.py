"""AMD's and Intel's GPU compilers take every OpenCL kernel. Nothing here can run what they make."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

AMD_LIBRARY = Path("/usr/lib/x86_64-linux-gnu/amdgcn/bitcode")
# These are the options of kernels/opencl/program.cpp.
OPTIONS = "-cl-std=CL1.2 -w -cl-mad-enable -D SS_GROUP=256U"


@pytest.fixture(params=["portable", "twins"])
def program(request, build, tmp_path):
    """The text that the build embeds, with its options and the names of its kernels."""
    if not (build / "kernels/opencl/shared_source.cpp").exists():
        pytest.skip("this build has no OpenCL")
    embedded = (build / f"kernels/opencl/{name}_source.cpp" for name in ("shared", request.param))
    parts = re.findall(
        r'R"source\((.*?)\)source"', "".join(map(Path.read_text, embedded)), re.DOTALL
    )
    (tmp_path / "kernels.cl").write_text("".join(parts))
    if request.param == "twins":
        return f"{OPTIONS} -D SS_HALF_ARITHMETIC", {"twin_columns", "twin_rows", "probe_halves"}
    listed = (Path(__file__).parents[2] / "kernels/gpu/kernel_list.h").read_text()
    return OPTIONS, set(re.findall(r"X\((\w+),", listed.split("#define SS_LIST_KERNELS")[0]))


def compiled(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("card", ["gfx803", "gfx1030"])
def test_amd(program, card, tmp_path):
    if not (shutil.which("clang-19") and AMD_LIBRARY.exists()):
        pytest.skip("this needs clang-19 and rocm-device-libs")
    options, kernels = program
    command = f"clang-19 -target amdgcn-amd-amdhsa -mcpu={card} -O3 -S -o - kernels.cl {options}"
    # A driver defines the version itself.
    command += f" -D__OPENCL_VERSION__=120 --rocm-device-lib-path={AMD_LIBRARY}"
    assembly = compiled(command.split(), tmp_path)
    assert set(re.findall(r"\.amdhsa_kernel (\w+)", assembly)) >= kernels
    assert set(re.findall(r"\.vgpr_spill_count: *(\d+)", assembly)) == {"0"}
    assert max(map(int, re.findall(r"\.group_segment_fixed_size: *(\d+)", assembly))) <= 32 << 10


@pytest.mark.parametrize("card", ["tgllp", "dg2-g10"])
def test_intel(program, card, tmp_path):
    if not shutil.which("ocloc"):
        pytest.skip("this needs ocloc, of intel-opencl-icd")
    options, kernels = program
    compiled(
        ["ocloc", "compile", "-file", "kernels.cl", "-device", card, "-options", options], tmp_path
    )
    (binary,) = tmp_path.glob("*.bin")
    assert {name for name in kernels if name.encode() not in binary.read_bytes()} == set()
