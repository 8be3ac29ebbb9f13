"""`bench` and `devices` as scripts see them."""

import json

import pytest

SMALL = "--photons 2000 --log2-cells 14 --f1-steps 3 --templates 5 --json".split()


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


def test_bench_compares_the_two_paths_of_a_gpu_back_end(spinseek):
    devices = json.loads(spinseek("devices", "--json").stdout)["devices"]
    backends = [device["backend"] for device in devices if device["backend"] != "cpu"]
    if not backends:
        pytest.skip("there is no CUDA or OpenCL device")
    done = spinseek("bench", "--backend", backends[0], "--skip-defaults", *SMALL)
    figures = json.loads(done.stdout)
    fused, library = (figures[path]["microseconds_per_trial"] for path in ("fused", "library"))
    assert figures["speedup"] == pytest.approx(library / fused)
    assert figures["cpu_fraction"] == figures["fused"]["cpu_fraction"]


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--log2-cells 27", "--log2-cells"),
        ("--seconds nan", "--seconds"),
        ("--templates 1.5", "--templates"),
        ("--backend vulkan", "--backend"),
        ("--backend cpu --fft library", "--fft"),
        ("--no-such-flag", "--no-such-flag"),
    ],
)
def test_a_bad_flag_is_named(spinseek, flags, named):
    done = spinseek("bench", *flags.split(), status=2)
    assert named in done.stderr.splitlines()[-1]
    assert done.stdout == ""
