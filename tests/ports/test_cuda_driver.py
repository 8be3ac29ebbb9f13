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

    def run_with_driver(*arguments, version=99000, **settings):
        driver = {"LD_LIBRARY_PATH": build / "tests/driver", "FAKE_DRIVER_VERSION": str(version)}
        driver |= {name: str(value) for name, value in settings.items()}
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


def test_a_reset_costs_only_a_restart(run, build, tmp_path):
    if "avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("the emulator needs AVX2")
    unit, out, answer = tmp_path / "unit", tmp_path / "result", tmp_path / "answer"
    fake = build / "tests/fake_gpu_spinseek"
    subprocess.run([fake, "synthesize", "--out", unit, "--trials=40", "--photons=100"], check=True)
    subprocess.run([fake, "crunch", unit, "--out", answer, "--backend=cpu"], check=True)
    (tmp_path / "losses").write_text("40\n")
    settings = {"FAKE_DRIVER_LOSSES": tmp_path / "losses", "XDG_CACHE_HOME": tmp_path}
    done = run("crunch", unit, "--out", out, "--backend=cuda", **settings)
    assert done.stderr.count("error 702); restarting") == 1 and "Launches are 1/4" in done.stderr
    assert done.returncode == 0 and out.read_bytes() == answer.read_bytes()


def test_the_forwarder_has_every_call():
    calls = (ROOT / "tests/windows/nvcuda/calls.txt").read_text()
    sources = "".join(path.read_text() for path in ROOT.glob("kernels/cuda/*.cpp"))
    made = set(re.findall(r"SS_CUDA(?:_FUNCTION)?\((\w+)", sources))
    assert made == set(re.sub(r"_v\d", "", calls).split())
