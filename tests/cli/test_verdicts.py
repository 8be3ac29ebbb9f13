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


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("count", [1, 6])
def test_the_edges_of_exposures_are_no_pulsar(search, count, seed):
    result, found, _ = search(exposures(Random(seed), count, 50, 3000, 3000), "0.011:2")
    assert not found
    assert result["verdict"] == "nothing"
    assert result["upper_limit"]


@pytest.mark.parametrize("seed", range(3))
def test_a_burst_is_no_pulsar(search, seed):
    random = Random(seed)
    times = exposures(random, 1, 1e6, 0, 1500) + exposures(random, 1, 5, 1e6, 200)
    assert not search(times, "0.011:0.3")[1]


def test_a_clock_is_no_pulsar_and_limits_the_box(search):
    random = Random(1)
    frames = [3.2 * math.floor(random.uniform(0, 1e4) / 3.2) for _ in range(2000)]
    _, found, messages = search(frames, "0.02:1")
    assert not found
    assert "steps of 3.2 s, so spins over 0.156" in messages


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
