"""Photon times with gaps, bursts and coarse clocks, with and without a pulsar."""

import json
import math
from random import Random

import pytest

ORIGIN = 3e8  # seconds of Fermi's clock


@pytest.fixture
def search(spinseek, tmp_path):
    def run(times, f0, *flags, status=0, digits=7):
        (tmp_path / "times").write_text(
            "".join(f"{ORIGIN + t:.{digits}f}\n" for t in sorted(times))
        )
        reading = ["--seconds-from", "fermi", "--text-frame", "barycentre"]
        command = ["search", "times", *reading, "--f0", f0, *flags, "--out", "out", "--json"]
        depth = ["--budget", "0.5s", "--budget-device", "cpu-core", "--backend", "cpu"]
        done = spinseek(*command, *depth, cwd=tmp_path, status=status)
        result = json.loads(done.stdout or '{"candidates": []}')
        return result, [c for c in result["candidates"] if c["significant"]], done.stderr

    return run


def exposures(random, count, seconds, span, photons):
    starts = [random.uniform(0, span) for _ in range(count)]
    return [random.choice(starts) + random.uniform(0, seconds) for _ in range(photons)]


def pulsed(random, times, f0, share):
    def moved(t):
        return t + (random.gauss(0, 0.04) - t * f0 % 1) / f0

    return [moved(t) if random.random() < share else t for t in times]


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize("count", [1, 6])
def test_the_edges_of_exposures_are_no_pulsar(search, count, seed):
    times = exposures(Random(seed), count, 50, 3000, 3000)
    result, found, _ = search(times, "0.011:2")
    assert not found
    assert result["verdict"] == "nothing"


def test_a_limit_leaves_out_the_spins_that_an_exposure_hides(search, spinseek, tmp_path):
    times = exposures(Random(0), 1, 50, 0, 1000)
    result = search(times, "0.011:20")[0]
    limit = result["upper_limit"]
    assert limit["sinusoid"] is None
    assert limit["part"]["sinusoid"] < 0.6
    assert 0.1 < limit["part"]["f0"][0] < 2
    alone = spinseek("merge", tmp_path / "out/unit-00000.result", "--out", tmp_path / "m", "--json")
    assert json.loads(alone.stdout) == result


def test_a_limit_leaves_out_the_spins_that_were_not_searched(search):
    limit = search(exposures(Random(0), 1, 1e6, 0, 1000), "0.002:0.02")[0]["upper_limit"]
    assert limit["narrow"] is None
    assert limit["part"]["f0"] == [0.01, 0.02]


def test_a_crowd_of_peaks_from_a_burst_allows_no_limit(search):
    random = Random(3)
    times = exposures(random, 1, 2000, 0, 1500) + exposures(random, 1, 0.1, 2000, 400)
    result, found, messages = search(times, "0.5:30")
    assert not found
    assert result["upper_limit"] is None
    assert "so there is no upper limit" in messages


def test_pairs_of_photons_are_no_pulsar(search):
    random = Random(4)
    times = exposures(random, 1, 1e4, 0, 600)
    times += [t + random.expovariate(100) for t in times for _ in range(3)]
    assert not search(times, "1:3")[1]


def test_many_brief_bursts_are_no_pulsar(search):
    random = Random(9)
    times = exposures(random, 1, 2000, 0, 800) + exposures(random, 14, 0.003, 2000, 120)
    assert not search(times, "2:4")[1]


@pytest.mark.parametrize(("photons", "depth"), [(2000, 0.55), (20000, 0.9)])
def test_a_pulsar_with_few_turns_is_neither_flicker_nor_bursts(search, photons, depth):
    random = Random(10)
    times = exposures(random, 1, 100, 0, photons)
    times = [t for t in times if 2 * random.random() < 1 + depth * math.cos(2 * math.pi * 0.6 * t)]
    assert [c["f0"] for c in search(times, "0.3:1")[1]] == [pytest.approx(0.6, abs=2e-3)]


def test_a_slow_pulsar_is_found_among_dense_photons_of_equal_weight(search):
    random = Random(5)
    times = exposures(random, 1, 2e4, 0, 30000)
    times = [t for t in times if 1.3 * random.random() < 1 + 0.3 * math.cos(2 * math.pi * 0.31 * t)]
    assert [c["f0"] for c in search(times, "0.05:1")[1]] == [pytest.approx(0.31, abs=1e-5)]


@pytest.mark.parametrize("seed", range(3))
def test_a_burst_is_no_pulsar(search, seed):
    random = Random(seed)
    times = exposures(random, 1, 1e6, 0, 1500) + exposures(random, 1, 5, 1e6, 200)
    assert not search(times, "0.011:0.3")[1]


def test_a_clock_is_no_pulsar_and_limits_the_box(search):
    random = Random(1)
    frames = [3.2 * math.floor(random.uniform(0, 1e4) / 3.2) for _ in range(2000)]
    result, found, messages = search(frames, "0.02:1")
    assert not found
    assert result["upper_limit"]["sinusoid"] is None
    assert result["upper_limit"]["part"]["f0"][1] == pytest.approx(0.5 / 3.2)
    assert "steps of 3.2 s, so spins over 0.156" in messages


def test_nor_does_refine_take_a_clock_for_a_pulsar(spinseek, tmp_path):
    random = Random(1)
    frames = random.sample(range(20000), 2000)
    (tmp_path / "times").write_text("".join(f"{ORIGIN + 3.2 * frame}\n" for frame in frames))
    (tmp_path / "par").write_text("F0 0.15625 1 1e-6\nPEPOCH 55382\n")
    command = "refine times --seconds-from fermi --par par --out out --json"
    result = json.loads(spinseek(*command.split(), cwd=tmp_path).stdout)
    assert result["candidates"][0]["h"] > 1000
    assert result["verdict"] != "pulsar"


@pytest.mark.parametrize("days", [-300, 300])
def test_a_clock_is_no_pulsar_at_a_distant_epoch(spinseek, tmp_path, days):
    frames = Random(1).sample(range(3000), 2000)
    (tmp_path / "times").write_text("".join(f"{ORIGIN + 3.2 * frame}\n" for frame in frames))
    middle, f1 = 51910 + (ORIGIN + 4800) / 86400, -1e-10
    f0 = 0.15625 + f1 * days * 86400
    (tmp_path / "par").write_text(f"F0 {f0} 1 1e-5\nF1 {f1}\nPEPOCH {middle + days}\n")
    box = f"--f0 {f0 - 1e-3}:{min(f0 + 1e-3, 0.156)} --f1={f1}:{f1} --epoch {middle + days}"
    commands = ["refine --par par", *([f"search {box}"] if days > 0 else [])]
    for n, command in enumerate(commands):
        words = f"{command} times --seconds-from fermi --out out{n} --json".split()
        result = json.loads(spinseek(*words, cwd=tmp_path).stdout)
        assert max(found["h"] or 0 for found in result["candidates"]) > 1000
        assert result["verdict"] != "pulsar"


def test_nor_is_a_spin_that_drifts_across_the_clock(spinseek, tmp_path):
    frames = Random(1).choices(range(700), k=4000)
    (tmp_path / "times").write_text("".join(f"{ORIGIN + 15 * frame}\n" for frame in frames))
    middle = 51910 + (ORIGIN + 5250) / 86400
    (tmp_path / "par").write_text(f"F0 {1 / 30 - 2e-4} 1 1e-9\nF1 -5e-8\nPEPOCH {middle}\n")
    command = "refine times --seconds-from fermi --par par --out out --json"
    result = json.loads(spinseek(*command.split(), cwd=tmp_path).stdout)
    assert result["candidates"][0]["h"] > 300
    assert result["verdict"] != "pulsar"


def test_a_narrow_pulse_is_no_clock(search):
    random = Random(2)
    times = [(random.randrange(200000) + random.gauss(0, 0.015)) / 0.19 for _ in range(400)]
    assert [c["f0"] for c in search(times, "0.185:0.195")[1]] == [pytest.approx(0.19, abs=1e-7)]


def test_rounded_times_cannot_show_a_fast_spin(search):
    times = exposures(Random(1), 1, 1e6, 0, 1000)
    assert "steps of 0.1 s" in search(times, "29:30", status=2, digits=1)[2]


@pytest.mark.parametrize(("seed", "harmonic"), [(1, 1), (2, 2), (3, 3), (4, 4), (5, 5)])
def test_a_pulsar_among_gaps_comes_out_once_at_its_spin(search, seed, harmonic):
    random = Random(seed)
    f0 = random.uniform(10, 40)
    times = pulsed(random, exposures(random, 7, 4, 600, 1000), f0, 0.6)
    _, found, _ = search(times, f"{harmonic * f0 - 0.4}:{harmonic * f0 + 0.6}")
    assert [c["f0"] for c in found] == [pytest.approx(f0, abs=2e-4)]


def test_two_peaks_that_cancel_the_second_harmonic_lead_from_the_fourth_to_the_spin(search):
    random, f0 = Random(8), 23.4
    turns = [random.randrange(20000) + random.gauss(i % 2 / 4, 0.02) for i in range(600)]
    _, found, _ = search([turn / f0 for turn in turns], "93.3:93.9")
    assert [c["f0"] for c in found] == [pytest.approx(f0, abs=1e-4)]


@pytest.mark.parametrize("seed", [44, 78, 157])
def test_a_high_peak_that_chance_splits_unevenly_keeps_its_spin(search, seed):
    """With these seeds, H is over 45 higher at half the frequency."""
    random, f0 = Random(seed), 23.4
    turns = [random.randrange(20000) + random.gauss(0, 0.05) for _ in range(600)]
    _, found, _ = search([turn / f0 for turn in turns], "23.1:23.7")
    assert [c["f0"] for c in found] == [pytest.approx(f0, abs=1e-4)]


def test_a_second_pulsar_is_still_found(search):
    random = Random(6)
    times = exposures(random, 6, 20, 600, 2000)
    times = pulsed(random, times[:1400], 11.3, 0.7) + pulsed(random, times[1400:], 13.9, 0.8)
    result, found, _ = search(times, "11:14")
    assert result["verdict"] == "pulsar"
    assert [c["f0"] for c in found] == pytest.approx([11.3, 13.9], abs=2e-4)


def test_a_peak_that_was_not_followed_up_is_unexplained(search):
    random = Random(7)
    times = pulsed(random, exposures(random, 1, 1e5, 0, 1000), 11.3, 0.6)
    result, _, _ = search(times, "11.2:11.4", "--follow-up", "0")
    assert (result["verdict"], result["upper_limit"]) == ("unexplained", None)


def test_an_edited_par_file_is_kept(search, tmp_path):
    random = Random(8)
    times = pulsed(random, exposures(random, 1, 1e5, 0, 1000), 11.3, 0.6)
    par = tmp_path / "out/candidate-1.par"
    search(times, "11.2:11.4")
    written = par.read_text()
    assert "held something else" not in search(times, "11.2:11.4")[2]
    par.write_text(written + "DM 12\n")
    assert "held something else" in search(times, "11.2:11.4")[2]
    assert par.read_text() == written
    assert par.with_suffix(".par.old").read_text() == written + "DM 12\n"


def test_a_burst_whose_best_pairs_have_no_lag_gives_no_limit(search):
    random = Random(5)
    burst = [40 + 1e-6 * random.randrange(3000) for _ in range(1500)]
    times = exposures(random, 1, 100, 0, 1000) + burst
    result, found, said = search(times, "297:300", "--window", 3, "--max-pairs", 200000)
    assert "nan" not in said
    assert not found
    assert not any(value for key, value in (result["upper_limit"] or {}).items() if key == "narrow")
