"""What follows a detection: the last fit's files, refine, toas and phases."""

import json
import struct
import subprocess
import sys

import numpy as np
import pytest

F0 = 30.3
RADIO_PAR = """PSR <b>X
RAJ 10:00:00
DECJ 20:00:00
F0 {f0} 1 3e-8
F1 -1e-14 1 1e-15
PEPOCH 55500
DM 12.5 1 0.1
"""


@pytest.fixture(scope="module")
def folder(spinseek, tmp_path_factory):
    """A pulsar, noise, and a par file that is off by 2σ, or five turns."""
    path = tmp_path_factory.mktemp("timing")
    source = ["--photons", 1500, "--source-fraction", 0.6, "--ra", 150, "--dec", 20]
    spin = ["--f0", F0, "--f1=-1e-14", "--epoch", 55500]
    spinseek("simulate", "--out", "p.fits", *source, *spin, cwd=path)
    spinseek("simulate", "--out", "noise.fits", *source, "--no-pulsar", cwd=path)
    (path / "radio.par").write_text(RADIO_PAR.format(f0=F0 + 6e-8))
    return path


@pytest.fixture
def run(spinseek, folder):
    def parsed(*arguments):
        return json.loads(spinseek(*arguments, "--json", cwd=folder).stdout)

    return parsed


def read_fit(folder):
    return json.loads((folder / "candidate-1.json").read_text())


def test_refine_times_a_pulsar_that_its_par_file_misses(run, folder):
    true_h = run("fold", "p.fits", "--par", "p.par")["h"]
    assert run("fold", "p.fits", "--par", "radio.par")["h"] < true_h / 10
    result = run("refine", "p.fits", "--par", "radio.par", "--out", "refined")
    assert result["candidates"][0]["significant"]
    fit = read_fit(folder / "refined")
    assert abs(fit["f0"] - F0) < 4 * fit["terms"]["F0"]["sigma"]
    assert {key for key, term in fit["terms"].items() if "sigma" in term} == {"F0", "F1"}
    assert fit["age_years"] == pytest.approx(F0 / 2e-14 / 31557600, rel=0.05)
    assert run("fold", "p.fits", "--par", "refined/candidate-1.par")["h"] > 0.98 * true_h

    lines = [line.split() for line in (folder / "refined/candidate-1.par").read_text().splitlines()]
    assert ["DM", "12.5", "0", "0.1"] in lines
    assert {"START", "FINISH", "CLK"} <= {words[0] for words in lines}
    page = (folder / "refined/report.html").read_text()
    assert "<b>" not in page
    assert "spinseek refine p.fits --par radio.par" in page
    assert "Timing residuals" in page


def test_refine_gives_noise_an_upper_limit(run):
    result = run("refine", "noise.fits", "--par", "radio.par", "--out", "nothing")
    assert not result["candidates"][0]["significant"]
    assert 0 < result["upper_limit"]["narrow"] < result["upper_limit"]["sinusoid"] < 1


def test_refine_frees_and_fixes_terms(run, folder):
    choices = ["--fix", "f1", "--free", "position"]
    run("refine", "p.fits", "--par", "radio.par", "--out", "chosen", *choices)
    terms = read_fit(folder / "chosen")["terms"]
    assert terms["F1"] == {"value": -1e-14}
    assert "sigma" in terms["RAJ"]


def test_a_candidate_of_noise_carries_its_searchs_trials(run):
    box = ["--f0", "30.29:30.31", "--f1=-2e-14:0", "--window", 1048576, "--backend", "cpu"]
    searched = run("search", "noise.fits", *box, "--out", "searched")
    refined = run("refine", "noise.fits", "--from", "searched", "--out", "again")
    assert not refined["candidates"][0]["significant"]
    assert refined["significant_h"] >= searched["significant_h"]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--par radio.par --free spin", "is none of"),
        ("--par radio.par --free ecc", "needs a solution with an orbit"),
        ("--par radio.par --free f2 --fix f2", "is also in --fix"),
        ("--par radio.par --budget 1e-9", "radio.par: its box, of F0, F1, is too large"),
        ("", "either --par or --from"),
    ],
)
def test_refine_says_what_is_wrong(spinseek, folder, flags, complaint):
    done = spinseek("refine", "p.fits", *flags.split(), "--out", "bad", status=2, cwd=folder)
    assert complaint in done.stderr


def test_arrival_times_are_at_the_templates_phase_zero(run, folder):
    saving = ["--save-template", "p.template", "--count", 20]
    made = run("toas", "p.fits", "--par", "p.par", "--out", "p.tim", *saving)
    assert made["toas"] == 20
    assert 6 < made["chi_square"] < 44
    rows = [line.split() for line in (folder / "p.tim").read_text().splitlines()[2:]]
    # TT is 66.184 s ahead of UTC from 2009 to mid-2012.
    seconds = (np.array([np.longdouble(row[2]) for row in rows]) - 55000) * 86400 + 66.184
    np.savetxt(folder / "toas.txt", seconds, "%.7f")
    reading = ["--seconds-from", 55000, "--text-frame", "geocentre"]
    run("fold", "toas.txt", *reading, "--par", "p.par", "--phases", "toas.csv")
    turns = (np.loadtxt(folder / "toas.csv", delimiter=",", skiprows=1)[:, 1] + 0.5) % 1 - 0.5
    sigmas = np.array([float(row[3]) for row in rows]) * 1e-6 * F0
    assert np.sum((turns / sigmas) ** 2) == pytest.approx(made["chi_square"], rel=0.1)

    given = ["--template", "p.template", "--count", 20]
    again = run("toas", "p.fits", "--par", "p.par", "--out", "again.tim", *given)
    assert again["chi_square"] == pytest.approx(made["chi_square"], rel=0.02)


def test_noise_has_no_arrival_times(spinseek, folder):
    done = spinseek("toas", "noise.fits", "--par", "p.par", "--out", "n.tim", status=2, cwd=folder)
    assert "too faint" in done.stderr


def test_a_fits_copy_has_each_rows_phase(run, folder):
    cut = ["--par", "p.par", "--min-weight", 0.5]
    first = run("fold", "p.fits", *cut, "--phases", "phases.csv")
    run("fold", "p.fits", *cut, "--phases", "once.fits")
    assert run("fold", "once.fits", *cut, "--phases", "twice.fits") == first
    raw = (folder / "twice.fits").read_bytes()
    assert raw.count(b"'PULSE_PHASE'") == 1
    start = (raw.rindex(b"END" + b" " * 77) // 2880 + 1) * 2880
    phases = np.array([row[5] for row in struct.iter_unpack(">d4f2d", raw[start:][: 1500 * 40])])
    rows, expected, _ = np.loadtxt(folder / "phases.csv", delimiter=",", skiprows=1).T
    assert phases[rows.astype(int)] == pytest.approx(expected, abs=2e-9)
    assert np.isnan(phases).sum() == 1500 - len(rows) > 0


def test_f2_is_not_taken_for_a_proper_motion(spinseek, data, tmp_path):
    case = data.parent / "cases" / "last-fit-invents-proper-motion"
    box = "--ra 10:20:30 --dec=-50:10:00 --f0 9.29:9.31 --f1=-1.13e-11:-1.07e-11 --epoch 57000"
    flags = f"--text-frame geocentre {box} --window 4194304 --backend cpu"
    spinseek("search", case / "photons.txt", *flags.split(), "--out", tmp_path)
    terms = read_fit(tmp_path)["terms"]
    assert abs(terms["F2"]["value"] - 7e-22) < 3 * terms["F2"]["sigma"]
    assert "PMRA" not in terms


def test_a_radio_pulsar_of_the_challenge_is_timed(build, data):
    command = [sys.executable, data.parent / "challenge" / "score.py", build / "spinseek", "radio"]
    done = subprocess.run([*command, "--runs", "1"], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout.splitlines()[-1])["timed"] == 1
