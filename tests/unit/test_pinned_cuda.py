"""The pinned units on CUDA. They have a file of their own, which is skipped without a card."""

import pytest
from pinned import check_bytes, check_old_unit, each_old_unit, each_start, require_device


@pytest.fixture(scope="module")
def backend(spinseek):
    return require_device(spinseek, "cuda")


@each_start
def test_a_unit_gives_its_pinned_result(spinseek, backend, unit, checkpoint, tmp_path):
    check_bytes(spinseek, backend, unit, checkpoint, tmp_path)


@each_old_unit
def test_an_old_unit_gives_the_cpus_result(spinseek, backend, unit, tmp_path):
    check_old_unit(spinseek, backend, unit, tmp_path)
