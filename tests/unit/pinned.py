"""The pinned samples: NAME.wu, NAME.result and NAME.K.checkpoint, in a folder for each version."""

import json
import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).with_name("samples")
UNITS = sorted(SAMPLES.glob("v3/*.wu"))
OLD_UNITS = sorted(SAMPLES.glob("v[12]/*.wu"))


def checkpoints_of(unit):
    return sorted(unit.parent.glob(f"{unit.stem}.*.checkpoint"))


each_start = pytest.mark.parametrize(
    ("unit", "checkpoint"),
    [
        pytest.param(unit, checkpoint, id=f"{unit.parent.name}/{(checkpoint or unit).name}")
        for unit in UNITS
        for checkpoint in [None, *checkpoints_of(unit)]
    ],
)


each_old_unit = pytest.mark.parametrize(
    "unit", OLD_UNITS, ids=lambda unit: f"{unit.parent.name}/{unit.name}"
)


def require_device(spinseek, backend):
    devices = json.loads(spinseek("devices", "--json").stdout)["devices"]
    if not any(device["backend"] == backend for device in devices):
        pytest.skip(f"there is no {backend} device")
    return backend


def check_bytes(spinseek, backend, unit, checkpoint, folder):
    result = folder / "result"
    if checkpoint:
        shutil.copyfile(checkpoint, folder / "result.checkpoint")
    done = spinseek("crunch", unit, "--backend", backend, "--out", result)
    # A checkpoint that was set aside would give the same bytes, and prove nothing.
    assert ("resuming from" in done.stderr) == bool(checkpoint), done.stderr
    assert result.read_bytes() == unit.with_suffix(".result").read_bytes()
    spinseek("validate", result, "--unit", unit)


def check_old_unit(spinseek, backend, unit, folder):
    """A GPU gives the CPU's bytes, which old_format_test.cpp compares with the pinned result."""
    for name in "cpu", backend:
        spinseek("crunch", unit, "--backend", name, "--out", folder / name)
    assert (folder / backend).read_bytes() == (folder / "cpu").read_bytes()
