"""The pinned units on CUDA. They have a file of their own, which is skipped without a card."""

import pytest
from pinned import check_bytes, each_start, require_device


@pytest.fixture(scope="module")
def backend(spinseek):
    return require_device(spinseek, "cuda")


@each_start
def test_a_unit_gives_its_pinned_result(spinseek, backend, unit, checkpoint, tmp_path):
    check_bytes(spinseek, backend, unit, checkpoint, tmp_path)
