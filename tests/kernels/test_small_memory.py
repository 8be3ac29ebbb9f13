"""A unit that a card accepts is one that it finishes."""

import json
import subprocess

import pytest

BOX = "--f0 29.9:29.92 --f1=-1e-14 --window 131072 --harmonics 1 --max-pairs 3000".split()


def test_200000_photons_finish_under_every_limit_that_is_accepted(spinseek, build, tmp_path):
    devices = json.loads(spinseek("devices", "--json").stdout)["devices"]
    backends = sorted({device["backend"] for device in devices} - {"cpu"})
    if not backends:
        pytest.skip("there is no CUDA or OpenCL device")
    photons = tmp_path / "photons.fits"
    spinseek("simulate", "--out", photons, "--photons", 200000, "--days", 30, "--no-pulsar")
    flags = ("--follow-up", 1, "--units", 1, "--out", tmp_path / "plan")
    spinseek("plan", photons, *BOX, *flags)
    unit = min((tmp_path / "plan").glob("*.wu"))
    spinseek("crunch", unit, "--backend", "cpu", "--out", tmp_path / "cpu")

    for backend in backends:
        finished = []
        for limit in (1, 2, 4, 6, 9, 12, 20):
            out = tmp_path / f"{backend}-{limit}"
            command = [build / "spinseek", "crunch", unit, "--backend", backend, "--out", out]
            command += ["--gpu-memory", str(limit)]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode == 0:
                assert out.read_bytes() == (tmp_path / "cpu").read_bytes()
                finished.append(limit)
            else:
                assert not finished and "too little free memory for" in done.stderr, done.stderr
                assert "Variant" not in done.stderr
        assert 20 in finished
