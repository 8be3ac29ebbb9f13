"""The right answer with few flags: refining before the verdict, the spin, and the defaults."""

import json
import math
import os
from random import Random

import pytest
from fits_writer import fits

QUICK = ["--budget", "1s", "--budget-device", "cpu-core"]
SMALL = ["--photons", 800, "--days", 60]
WINDOW = ["--f0", "29.9:30", "--f1=-1e-13:0", "--window", 262144]
LAT = {"EXTNAME": "EVENTS", "TELESCOP": "GLAST", "TIMESYS": "TT", "TIMEREF": "GEOCENTRIC"}
LAT |= {"MJDREF": 56000.0}


@pytest.fixture
def run(spinseek, tmp_path):
    def in_folder(*words, **options):
        return spinseek(*words, cwd=tmp_path, **options)

    return in_folder


@pytest.fixture
def result(run):
    def of(*words, out="out", **options):
        return json.loads(run(*words, "--out", out, "--json", "--backend=cpu", **options).stdout)

    return of


@pytest.fixture
def refined(run):
    def of(*words, out="refined"):
        return json.loads(run("refine", *words, "--out", out, "--json").stdout)

    return of


@pytest.fixture
def listed(tmp_path):
    def save(times):
        (tmp_path / "times").write_text("".join(f"{t:.7f}\n" for t in sorted(times)))
        return ["times", "--seconds-from", 57000, "--epoch", 57000]

    return save


def with_pulse(random, times, turns, f0, phase):
    """Moves each photon to the phase that `phase` draws."""
    return [t + ((phase(random) - turns(t) + 0.5) % 1 - 0.5) / f0 for t in times]


def two_peaks(second):
    def phase(random):
        peak = random.choices([0, 0.5, None], [1, second, 0.5])[0]
        return random.random() if peak is None else random.gauss(peak, 0.01)

    return phase


def par_value(path, key):
    return next(float(line.split()[1]) for line in path.open() if line.startswith(f"{key} "))


@pytest.mark.parametrize("seed", range(6))
def test_a_faint_pulsar_with_f2_is_refined_and_has_one_solution(result, listed, tmp_path, seed):
    random, spin = Random(seed), (7.3123456, -1.2e-12, 6e-24)
    times = with_pulse(
        random,
        [random.uniform(-1.1e8, 1.1e8) for _ in range(300)],
        lambda t: t * (spin[0] + t * (spin[1] / 2 + t * spin[2] / 6)),
        spin[0],
        lambda random: random.gauss(0, 0.02) if random.random() < 0.45 else random.random(),
    )
    box = ["--f0", "7.3119:7.3129", "--f1=-1.22e-12:-1.18e-12", "--window", 3e7]
    found = result("search", *listed(times), *box)
    best = found["candidates"][0]
    assert (found["verdict"], found["upper_limit"]) == ("pulsar", None)
    assert (best["f0"], best["f2"]) == (
        pytest.approx(spin[0], abs=2e-9),
        pytest.approx(6e-24, 0.1, 0),
    )
    fit = json.loads((tmp_path / "out/candidate-1.json").read_text())
    assert best["f0"] == fit["f0"] == par_value(tmp_path / "out/candidate-1.par", "F0")
    assert best["h"] == pytest.approx(fit["h"]) and f"H = {fit['h']:.0f}" in found["summary"]


@pytest.mark.parametrize(
    ("second", "box", "multiple", "is_in_doubt"),
    [(0.4, "11:11.1", 1, False), (0.4, "22:22.2", 1, False), (1, "11:11.1", 2, True)],
)
def test_the_odd_harmonics_choose_the_spin(result, listed, second, box, multiple, is_in_doubt):
    random, f0 = Random(1), 11.0456
    times = [random.uniform(0, 1e7) for _ in range(600)]
    times = with_pulse(random, times, lambda t: t * f0, f0, two_peaks(second))
    found = result("search", *listed(times), "--f0", box, "--window", 262144)
    assert found["candidates"][0]["f0"] == pytest.approx(multiple * f0, abs=1e-7)
    assert ("cannot tell that spin from 11.0456" in found["summary"]) == is_in_doubt


@pytest.mark.parametrize("seed", range(2))
def test_a_bright_pulsar_in_dense_exposures_is_followed(result, listed, seed):
    random, f0 = Random(seed), 11.2345
    starts = [random.uniform(0, 2000) for _ in range(6)]
    times = [random.choice(starts) + random.uniform(0, 10) for _ in range(15000)]
    times = [t for t in times if 1.25 * random.random() < 1 + math.cos(math.tau * f0 * t) / 4]
    found = result(
        "search", *listed(times), "--f0", "11:12", "--window", 1450, "--max-pairs", 2_000_000
    )
    assert [c["f0"] for c in found["candidates"] if c["significant"]] == [
        pytest.approx(f0, abs=2e-3)
    ]


def test_a_fit_in_one_short_exposure_keeps_its_spin(result, listed, tmp_path):
    random, f0 = Random(5), 6.27
    times = [1000 + random.uniform(0, 19) for _ in range(30000)]
    times = [t for t in times if 1.2 * random.random() < 1 + math.cos(math.tau * f0 * t) / 5]
    found = result("search", *listed(times), "--f0", "5.5:7", *QUICK)
    assert found["candidates"][0]["f0"] == pytest.approx(f0, abs=5e-3)
    assert json.loads((tmp_path / "out/candidate-1.json").read_text())["warnings"] == []


def test_no_f1_means_the_spin_downs_of_pulsars(run, result):
    crab = "--f0 29.7 --f1=-3.7e-10 --days 200 --photons 3000 --source-fraction 0.6"
    run("simulate", "--out", "p.fits", *crab.split())
    found = result("search", "p.fits", "--f0", "29:31", "--budget=3s", "--budget-device=cpu-core")
    assert found["candidates"][0]["f1"] == pytest.approx(-3.7e-10, rel=1e-4)
    assert found["box"]["f1"][0] < -5e-10 and found["box"]["sky_radius"] > 40
    for n, flags in enumerate([["--f1", 0, "--sky-radius", 0, *QUICK], ["--window", 262144]]):
        steady = result("search", "p.fits", "--f0", "29.6:29.8", *flags, out=n)
        assert (steady["box"]["f1"], steady["box"]["sky_radius"]) == ([0, 0], 0)
        assert "spin-downs of only 0 Hz/s, at exactly RA 150" in steady["summary"]
        assert "no binary" in steady["summary"]


def test_no_budget_means_twenty_seconds_and_spare_time_follows_more(run):
    run("simulate", "--out", "n.fits", "--no-pulsar", *SMALL)

    def plan(*flags):
        return json.loads(run("plan", "n.fits", *flags, "--dry-run", "--json").stdout)

    assert 10 < plan()["seconds"]["cpu-core"] < 26
    assert 10 < plan("--f0", "10:700", "--f1=-1e-9:0")["seconds"]["cpu-core"] < 26
    narrow = ["--f0", "30:31", "--f1", 0]
    assert plan(*narrow)["units"] > 8
    assert plan(*narrow, "--units", 1)["units"] == 1


def test_a_plan_that_can_find_nothing_says_so(run):
    run("simulate", "--out", "n.fits", "--no-pulsar", "--photons", 100, "--source-fraction", 0.05)
    said = run("plan", "n.fits", *WINDOW, "--dry-run").stderr
    assert "warning: this search would miss even a fully pulsed source" in said


def test_a_merge_with_units_missing_is_waiting(run, result):
    run("simulate", "--out", "n.fits", "--no-pulsar", *SMALL)
    assert result("search", "n.fits", *WINDOW, "--units", 2)["verdict"] == "nothing"
    part = json.loads(run("merge", "out/unit-00000.result", "--out", "part", "--json").stdout)
    assert (part["verdict"], part["upper_limit"]) == ("waiting", None)


def test_refine_judges_the_photons_that_it_is_given(run, result, refined):
    run("simulate", "--out", "p.fits", *SMALL, "--source-fraction", 0.5)
    run("simulate", "--out", "n.fits", *SMALL, "--no-pulsar", "--seed", 2)
    assert result("search", "p.fits", *WINDOW)["verdict"] == "pulsar"
    assert refined("n.fits", "--from", "out")["verdict"] == "nothing"
    assert refined("p.fits", "--from", "out", out="same")["verdict"] == "pulsar"


def test_refine_and_fold_count_the_trials_in_our_par_file(run, result, refined, tmp_path):
    run("simulate", "--out", "p.fits", *SMALL, "--source-fraction", 0.5)
    searched = result("search", "p.fits", *WINDOW)
    lines = (tmp_path / "out/candidate-1.par").read_text().splitlines(keepends=True)
    (tmp_path / "bare.par").write_text("".join(line for line in lines if line[0] != "#"))
    ours = refined("p.fits", "--par", "out/candidate-1.par")
    bare = refined("p.fits", "--par", "bare.par", out="bare")
    assert bare["significant_h"] + 30 < searched["significant_h"] <= ours["significant_h"]
    run("fold", "p.fits", "--par", "out/candidate-1.par", "--report", "fold.html")
    assert "counts the trials of the search" in (tmp_path / "fold.html").read_text()


def test_a_position_with_no_photons_is_refused(run, tmp_path):
    run("simulate", "--out", "n.fits", *SMALL, "--no-pulsar")
    for ra, words in [(7.6, "no photons at RA 7.6"), (10, "give the RA in degrees")]:
        place = ["--ra", ra, "--dec", 20]
        assert words in run("search", "n.fits", *place, *WINDOW, "--out=o", status=2).stderr
    assert not (tmp_path / "o").exists()


def test_known_pulsars_are_named_and_a_neighbour_is_told_apart(run, result, tmp_path):
    pulsar = ["--f0", 3.21, "--f1", 0, "--photons", 2000, "--source-fraction", 0.6, "--days", 400]
    run("simulate", "--out", "p.fits", *pulsar)
    (tmp_path / "known.csv").write_text("name,f0,f1\nJ1000+2000,3.21,-1e-14\nJ1001+20,3.3,0\n")
    env = os.environ | {"SPINSEEK_PULSARS": "known.csv"}
    box = ["p.fits", "--f0", "3.2:3.22", "--f1=-1e-12:0", "--window", 262144]
    own = result("search", *box, env=env)
    assert (own["verdict"], own["candidates"][0]["known_pulsar"]) == ("pulsar", "J1000+2000")
    for out, options in [("named", {"env": env}), ("fitted", {})]:
        beside = result("search", *box, "--ra", 150.7, "--dec", 20, out=out, **options)
        assert (beside["verdict"], beside["upper_limit"]) == ("neighbour", None)
        assert bool(beside["candidates"][0]["known_pulsar"]) == bool(options)
    (tmp_path / "known.csv").write_text("f0,f1\n3,0\n")
    assert "known.csv: none of its" in run("search", *box, "--out=x", env=env, status=2).stderr


def test_the_weights_are_those_named_for_the_source(run, tmp_path):
    random = Random(1)
    columns = {"TIME": [random.uniform(0, 1e6) for _ in range(200)]}
    for name in "4FGL J1008.0+2130", "4FGL J1000.0+2000":
        columns[name] = [random.random() for _ in range(200)]
    (tmp_path / "both.fits").write_bytes(fits(columns, **LAT))
    del columns["4FGL J1000.0+2000"]
    (tmp_path / "other.fits").write_bytes(fits(columns, **LAT))

    def said(file, *flags):
        return run("plan", file, "--ra=150.01", "--dec=20", *WINDOW, "--dry-run", *flags).stderr

    assert "weights from column '4FGL J1000.0+2000'" in said("both.fits")
    assert "weights from column" not in said("other.fits")
    assert "are for a source elsewhere" in said("other.fits")
    assert "weights from column" in said("other.fits", "--weights", "4FGL J1008.0+2130")


def test_the_class_of_pass_6_is_a_level_and_not_flags(run, tmp_path):
    columns = {"TIME": [1000.0 * n for n in range(50)], "EVENT_CLASS": [3, 4] * 25}
    (tmp_path / "e.fits").write_bytes(fits(columns, **LAT, RA_NOM=150.0, DEC_NOM=20.0))
    (tmp_path / "par").write_text("F0 1\nPEPOCH 56000\n")
    assert "SOURCE class" not in run("fold", "e.fits", "--par", "par").stderr
    refused = run("fold", "e.fits", "--par", "par", "--event-class", "source", status=2)
    assert "Pass 8" in refused.stderr


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (
            "--pb 6:6.000024h --tasc 2455030.5:2455030.515625",
            "--pb 0.25:0.250001 --tasc 55030:55030.015625",
        ),
        ("--pb 360min --epoch 2455030", "--pb 0.25 --epoch 55029.5"),
        ("--pb 6+-0.00003h --time 2455010.5:", "--pb 0.25+-0.00000125 --time 55010:"),
    ],
)
def test_julian_dates_and_periods_with_a_unit(run, result, typed, plain):
    run("simulate", "--out", "n.fits", *SMALL, "--no-pulsar")
    box = ["search", "n.fits", *WINDOW, "--a1", 0.001]
    one, other = (result(*box, *flags.split(), out=n) for n, flags in enumerate([typed, plain]))
    assert one["photons"] == other["photons"]
    for key in "pb", "tasc", "epoch":
        assert one["box"][key] == pytest.approx(other["box"][key], rel=1e-12)


@pytest.mark.parametrize(
    "flag", ["--psf-mu=3", "--seconds-from=fermi", "--unit-device=cpu-core", "--gpu-memory=100"]
)
def test_a_flag_that_has_no_effect_is_named(run, flag):
    run("simulate", "--out", "n.fits", *SMALL, "--no-pulsar")
    said = run("search", "n.fits", *WINDOW, flag, "--backend=cpu", "--out=o").stderr
    (warning,) = [line for line in said.splitlines() if "no effect" in line]
    assert flag.split("=")[0] in warning
