"""The Windows cruncher on a real card, under Wine. It is skipped without one."""

import subprocess
from pathlib import Path

import pytest

UNITS = sorted((Path(__file__).parents[1] / "unit/samples").glob("v3/*.wu"))


@pytest.fixture(scope="module")
def run(spinseek, request):
    if "\ncuda" not in spinseek("devices").stdout:
        pytest.skip("there is no CUDA device")
    command, env = request.getfixturevalue("windows_cuda")
    return lambda *words: subprocess.run([*command, *words, "--backend=cuda"], env=env).returncode


def test_known_answers(run):
    assert run("selftest") == 0


@pytest.mark.parametrize("unit", UNITS, ids=lambda unit: f"{unit.parent.name}-{unit.stem}")
def test_a_unit_gives_its_pinned_result(run, unit, tmp_path):
    assert run("crunch", unit, "--out", tmp_path / "result") == 0
    assert (tmp_path / "result").read_bytes() == unit.with_suffix(".result").read_bytes()
