"""Units give the bytes that their release gave, on the CPU and on OpenCL."""

import pytest
from pinned import (
    OLD_UNITS,
    UNITS,
    check_bytes,
    check_old_unit,
    each_old_unit,
    each_start,
    require_device,
)


@pytest.fixture(scope="module", params=["cpu", "opencl"])
def backend(request, spinseek):
    return require_device(spinseek, request.param)


def test_there_are_samples():
    assert UNITS and OLD_UNITS


@each_start
def test_a_unit_gives_its_pinned_result(spinseek, backend, unit, checkpoint, tmp_path):
    check_bytes(spinseek, backend, unit, checkpoint, tmp_path)


@each_old_unit
def test_an_old_unit_gives_the_cpus_result_on_opencl(spinseek, unit, tmp_path):
    check_old_unit(spinseek, require_device(spinseek, "opencl"), unit, tmp_path)
