"""The first seeds of each check of tools/calibration."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

TOOL = Path(__file__).resolve().parents[2] / "tools/calibration/calibrate.py"


@pytest.fixture
def calibrate(build, tmp_path):
    def run(check, runs, *flags, status=0):
        log = tmp_path / "log"
        command = [sys.executable, "-B", TOOL, check, "--program", build / "spinseek"]
        command += ["--runs", str(runs), "--log", log, *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return [json.loads(line) for line in log.read_text().splitlines()]

    return run


def test_noise_is_no_pulsar_and_a_run_resumes(calibrate):
    begun = calibrate("noise", 7)
    whole = calibrate("noise", 28)
    assert whole[:6] == begun
    assert [record["seed"] for record in whole] == [seed for seed in range(28) if seed % 7]


@pytest.mark.parametrize("seed", [71222, 71467])
def test_nor_is_a_clock_that_draws_f1_beyond_what_phases_hold(calibrate, seed):
    (record,) = calibrate("noise", 1, "--first-seed", str(seed))
    assert record["kind"] == "frames" and not record["significant"]


def test_nor_is_it_in_real_photon_times(calibrate, data):
    assert calibrate("noise", 1, "--lat", data / "b1957/photons_geo.fits")[0]["kind"] == "lat"


def test_pulsars_among_gaps_come_out_once_at_their_spins(calibrate):
    assert len(calibrate("aliases", 10)) == 10


def test_a_pulsar_at_the_upper_limit_is_found(calibrate):
    assert len(calibrate("limits", 10)) == 10


def test_a_search_that_finds_nothing_fails_the_check(calibrate):
    assert calibrate("aliases", 1, "--", "--follow-up", "0", status=1)[0]["missed"]
