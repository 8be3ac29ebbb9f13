"""What the planner chooses, and that its choices can be repeated."""

import itertools
import json
import re

import pytest

F0 = "300.2:300.4"
SPIN = ["--f1=-1e-14:0", "--harmonics", "1", "--sky-radius=0", "--backend", "cpu"]
ORBITS = "--pb 0.0999998:0.1000002 --a1 0:0.05 --tasc 55499.998:55500.002".split()
NAMED = ["--budget-device", "cpu-core"]


@pytest.fixture(scope="module")
def photons(spinseek, tmp_path_factory):
    path = tmp_path_factory.mktemp("photons") / "photons.fits"
    pulsar = "--f0 300.3 --f1=-3e-15 --pb 0.1 --a1 0.031 --tasc 55500.0007 --source-fraction 0.5"
    spinseek("simulate", "--out", path, "--photons", 2000, *pulsar.split())
    return path


@pytest.fixture
def plan(spinseek, photons):
    def run(*flags, f0=F0, status=0):
        command = ["plan", photons, "--f0", f0, *SPIN, *flags, "--dry-run", "--json"]
        done = spinseek(*command, status=status)
        return json.loads(done.stdout or "null"), done.stderr

    return run


def test_more_time_buys_more_depth_and_is_used(plan):
    stated = []
    for seconds in 30, 150, 750:
        chosen, _ = plan(*ORBITS, "--budget", f"{seconds}s", *NAMED, f0="100:400")
        assert 0.75 < chosen["seconds"]["cpu-core"] / seconds < 1.25
        assert chosen["comb"] < 1
        assert chosen["cascade"] > 0
        stated.append(chosen["sensitivity"]["narrow"])
    assert stated == sorted(set(stated), reverse=True)


def test_the_printed_flags_repeat_the_choice(plan):
    chosen, messages = plan(*ORBITS, "--budget", "20s", *NAMED)
    flags = re.search(r"replace --budget by: (.*)", messages)[1].split()
    assert plan(*ORBITS, *flags)[0]["search_id"] == chosen["search_id"]


def test_a_budget_that_cannot_be_used_or_met_is_said(plan):
    assert "takes only about" in plan("--budget", "10h", *NAMED)[1]
    wide = ["--pb", "0.1:0.101", "--a1", "0:1", "--budget", "1s", *NAMED]
    assert "even the quickest" in plan(*wide, f0="10:800", status=2)[1]


def test_a_given_window_means_no_comb(plan):
    chosen, _ = plan(*ORBITS, "--window", 262144)
    assert (chosen["window"], chosen["comb"]) == (262144, 1)


def test_units_are_as_long_as_asked(plan):
    deep = [*ORBITS, "--window", 8388608, "--unit-time", "1min"]
    chosen, messages = plan(*deep, f0="100:800")
    assert 45 < chosen["seconds"]["h100"] / chosen["units"] <= 60
    assert "warning" not in messages


def search_bank(spinseek, photons, folder, rows):
    (folder / "bank").write_text(
        "".join(f"{pb:.8f} {a1:.5f} {tasc:.6f}\n" for pb, a1, tasc in rows)
    )
    flags = ["--bank", folder / "bank", "--budget", "2s", *NAMED, "--out", folder / "out", "--json"]
    done = spinseek("search", photons, "--f0", F0, *SPIN, *flags)
    best = json.loads(done.stdout)["candidates"][0]
    assert best["significant"]
    assert best["f0"] == pytest.approx(300.3, abs=1e-6)
    return done.stderr


def test_a_dense_bank_gives_way_to_the_comb(spinseek, photons, tmp_path):
    periods = [0.0999999 + 5e-8 * i for i in range(5)]
    axes = [0.02 + 2e-4 * i for i in range(100)]
    nodes = [55500 + 4e-5 * i for i in range(30)]
    rows = itertools.product(periods, axes, nodes)
    assert "fewer orbits than it lists" in search_bank(spinseek, photons, tmp_path, rows)


def test_a_few_distant_orbits_are_searched_as_they_are(spinseek, photons, tmp_path):
    rows = [(0.3, 0.4, 55500), (0.1, 0.031, 55500.0007), (1.7, 2, 55501)]
    assert "comb:" not in search_bank(spinseek, photons, tmp_path, rows)
