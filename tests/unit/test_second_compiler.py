"""Another vendor's OpenCL gives the same bytes. Unlike PoCL, Intel's has half arithmetic."""

import os
import subprocess
from pathlib import Path

import pytest
from pinned import UNITS, check_bytes


@pytest.fixture(autouse=True)
def second_driver(monkeypatch, tmp_path):
    driver = os.environ.get("SPINSEEK_SECOND_OPENCL")
    if not driver:
        pytest.skip("set SPINSEEK_SECOND_OPENCL to libintelocl.so, of Intel's CPU runtime")
    (tmp_path / "second.icd").write_text(driver)
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path(driver).parent), prepend=":")


@pytest.mark.parametrize("unit", UNITS, ids=lambda unit: f"{unit.parent.name}/{unit.name}")
def test_a_unit_gives_its_pinned_result(spinseek, unit, tmp_path):
    check_bytes(spinseek, "opencl", unit, None, tmp_path)


def test_the_variant_in_half_arithmetic(build):
    command = [build / "tests/kernels_tests", "--source-file=*/halves_test.cpp"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    assert "fp16: errors reach" in done.stdout
