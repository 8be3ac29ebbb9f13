"""Pulsars that another program hid in real photon times, with their gaps and sidebands."""

import json
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def score(build, data):
    script = data.parent / "challenge" / "score.py"
    if not script.exists():
        pytest.skip(f"no challenges at {script.parent}")

    def run(kind, *options, core_seconds):
        budget = ["--budget", f"{core_seconds}s", "--budget-device", "cpu-core", "--backend", "cpu"]
        command = [sys.executable, script, build / "spinseek", kind, *options, "--", *budget]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    return run


@pytest.mark.parametrize(
    ("kind", "width", "power"), [("young", 0.1, 200), ("msp", 0.5, 220), ("spider", 0.005, 260)]
)
def test_faint_pulsars_are_found_and_timed(score, kind, width, power):
    counts = score(kind, "--runs", 4, "--f0-width", width, "--power", power, core_seconds=2)
    assert counts["timed"] >= 3
    assert counts["false"] == 0


@pytest.mark.parametrize("kind", ["restless", "redback", "eccentric"])
def test_unsteady_pulsars_are_found(score, kind):
    counts = score(kind, "--runs", 2, "--f0-width", 0.005, core_seconds=3)
    assert (counts["found"], counts["false"]) == (2, 0)


@pytest.mark.parametrize(
    ("kind", "width", "power"),
    [("infant", 0.003, 300), ("glitcher", 0.003, 500), ("wanderer", 0.002, 900)],
)
def test_imperfect_clocks_are_found_and_not_ruled_out(score, kind, width, power):
    counts = score(kind, "--runs", 3, "--f0-width", width, "--power", power, core_seconds=3)
    assert counts["found"] >= 2
    assert (counts["false"], counts["ruled_out"]) == (0, 0)


def test_noise_is_not_significant(score):
    assert (
        score("spider", "--runs", 3, "--f0-width", 0.005, "--power", 0, core_seconds=1)["false"]
        == 0
    )
