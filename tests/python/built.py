"""The package in the build folder. A test that imports this is skipped without it."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FOLDER = Path(os.environ.get("SPINSEEK_BUILD", ROOT / "build")).resolve() / "python"
if not any(FOLDER.glob("spinseek/_core.*.so")):
    pytest.skip("this needs the build of `tools/setup --tests`", allow_module_level=True)
sys.path.insert(0, str(FOLDER))

import numpy as np  # noqa: E402
import spinseek as sk  # noqa: E402

ENVIRONMENT = os.environ | {"PYTHONPATH": str(FOLDER), "PYTHONDONTWRITEBYTECODE": "1"}
PULSAR = {"photons": 800, "days": 200, "source_fraction": 0.6, "f0": 30.3, "f1": 0}
BOX = {"f0": (30.29, 30.31), "window": 262144, "backend": "cpu", "nthreads": 1}
BOX_FLAGS = "--f0 30.29:30.31 --window 262144 --backend cpu --nthreads 1".split()

__all__ = ["np", "sk"]
