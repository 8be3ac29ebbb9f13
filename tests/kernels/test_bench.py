"""`bench` and `devices` as scripts see them."""

import json
import re
import socket
from pathlib import Path

import pytest

SMALL = "--photons 2000 --log2-cells 14 --f1-steps 3 --templates 5 --json".split()
ONE_TASK = [*SMALL, "--skip-defaults", "--skip-searches"]


def test_devices_lists_the_cpu(spinseek):
    devices = json.loads(spinseek("devices", "--json").stdout)["devices"]
    assert [device["device"] for device in devices if device["backend"] == "cpu"] == [0]


def test_bench_on_the_cpu_has_no_baseline(spinseek):
    done = spinseek("bench", "--backend", "cpu", *SMALL)
    figures = json.loads(done.stdout)
    assert "Device: CPU" in done.stderr
    assert figures["speedup"] is None
    assert figures["task_trials"] == figures["fused"]["trials"] == 15
    assert figures["defaults"]["trials"] > 0
    assert set(figures["searches"]) == {"isolated", "binary"}
    for search in figures["searches"].values():
        assert search["trials"] == 15
        assert set(search["stages"]) == {"screen", "cascade", "follow_up"}
        assert search["stages"]["screen"]["floor"] > 0


@pytest.fixture
def gpu(spinseek):
    devices = json.loads(spinseek("devices", "--json").stdout)["devices"]
    backends = [device["backend"] for device in devices if device["backend"] != "cpu"]
    if not backends:
        pytest.skip("there is no CUDA or OpenCL device")
    return backends[0]


def test_bench_compares_the_two_paths_of_a_gpu_back_end(spinseek, gpu):
    done = spinseek("bench", "--backend", gpu, *ONE_TASK)
    figures = json.loads(done.stdout)
    fused, library = (figures[path]["microseconds_per_trial"] for path in ("fused", "library"))
    assert figures["speedup"] == pytest.approx(library / fused)
    assert figures["cpu_fraction"] == figures["fused"]["cpu_fraction"]
    assert f"Variant: {figures['fused']['variant']}" in done.stderr
    assert figures["library"]["variant"] is None


def test_a_named_variant_is_run_or_refused(spinseek, gpu):
    done = spinseek("bench", "--backend", gpu, "--variant", "fp32", *ONE_TASK)
    assert json.loads(done.stdout)["fused"]["variant"] == "fp32"
    done = spinseek("bench", "--backend", gpu, "--variant", "tensor-byte", *SMALL, status=2)
    assert "--variant" in done.stderr and "cannot run tensor-byte" in done.stderr


def test_the_report_has_each_variant_and_nothing_personal(spinseek, gpu, tmp_path):
    done = spinseek("bench", "--backend", gpu, "--report", tmp_path / "card.txt", *SMALL)
    report = (tmp_path / "card.txt").read_text()
    for variant in ("fp32", "half-storage", "direct"):
        assert f"ok      variant {variant}:" in done.stderr
        assert re.search(rf"^{variant} +\d+\.\d\d ", report, re.MULTILINE)
    assert "Driver: " in report and "Self-test: passed" in report
    assert str(tmp_path) not in report and str(Path.home()) not in report
    assert socket.gethostname() not in report.split()


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--log2-cells 27", "--log2-cells"),
        ("--seconds nan", "--seconds"),
        ("--templates 1.5", "--templates"),
        ("--backend vulkan", "--backend"),
        ("--backend cpu --fft library", "--fft"),
        ("--backend cpu --variant fp32", "--variant"),
        ("--fft library --variant fp32", "--variant"),
        ("--report /no/such/folder/card.txt", "card.txt"),
        ("--no-such-flag", "--no-such-flag"),
    ],
)
def test_a_bad_flag_is_named(spinseek, flags, named):
    done = spinseek("bench", *flags.split(), status=2)
    assert named in done.stderr.splitlines()[-1]
    assert done.stdout == ""
