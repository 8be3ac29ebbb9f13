"""Both systems' use of NVIDIA's driver, with a stand-in for it."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def linux_cuda(spinseek, build):
    if "cuda" not in spinseek("--version").stdout:
        pytest.skip("this build has no CUDA")
    return [build / "spinseek"], os.environ


@pytest.fixture(params=["linux_cuda", "windows_cuda"])
def run(request, build):
    command, env = request.getfixturevalue(request.param)

    def run_with_driver(*arguments, version=99000):
        driver = {"LD_LIBRARY_PATH": build / "tests/driver", "FAKE_DRIVER_VERSION": str(version)}
        options = {"env": {**env, **driver}, "capture_output": True, "text": True}
        return subprocess.run([*command, *arguments], **options)

    return run_with_driver


def test_only_recent_cards_and_drivers_are_used(run):
    cards = json.loads(run("devices", "--json").stdout)["devices"]
    (card,) = (card for card in cards if card["backend"] == "cuda")
    assert (card["device"], card["name"], card["memory_bytes"]) == (1, "fake card 1", 12 << 30)
    refused = run("selftest", "--backend=cuda", "--device=0")
    assert refused.returncode == 3 and "compute capability 6.6" in refused.stderr
    assert "driver is for CUDA 11.8, and this build needs" in run("devices", version=11080).stderr


def test_the_forwarder_has_every_call():
    calls = (ROOT / "tests/windows/nvcuda/calls.txt").read_text()
    sources = "".join(path.read_text() for path in ROOT.glob("kernels/cuda/*.cpp"))
    made = set(re.findall(r"SS_CUDA(?:_FUNCTION)?\((\w+)", sources))
    assert made == set(re.sub(r"_v\d", "", calls).split())
