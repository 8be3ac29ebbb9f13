"""A released scoring version gives the same bytes for ever, on the CPU and on OpenCL."""

import pytest
from pinned import UNITS, check_bytes, each_start, require_device


@pytest.fixture(scope="module", params=["cpu", "opencl"])
def backend(request, spinseek):
    return require_device(spinseek, request.param)


def test_there_are_samples():
    assert UNITS


@each_start
def test_a_unit_gives_its_pinned_result(spinseek, backend, unit, checkpoint, tmp_path):
    check_bytes(spinseek, backend, unit, checkpoint, tmp_path)
