"""Searches with no box, or by region inside one."""

import csv
import json
import math
import shutil

import pytest

BUDGET = ["--budget", "3s", "--budget-device", "cpu-core", "--backend", "cpu"]
SOURCE = ["--photons", 1200, "--days", 300, "--source-fraction", 0.7]


@pytest.fixture(scope="module")
def folder(spinseek, tmp_path_factory):
    folder = tmp_path_factory.mktemp("regions")
    spinseek("simulate", "--out", "noise.fits", "--no-pulsar", *SOURCE, cwd=folder)
    spinseek("search", "noise.fits", *BUDGET, "--out", "limit", cwd=folder)
    return folder


def result_in(folder):
    return json.loads((folder / "result.json").read_text())


@pytest.mark.parametrize(("f0", "f1"), [(7.31, -4e-12), (611.7, -2e-15)])
def test_a_pulsar_is_found_once_with_no_box(spinseek, tmp_path, f0, f1):
    spinseek("simulate", "--out", "p.fits", *SOURCE, "--f0", f0, f"--f1={f1}", cwd=tmp_path)
    spinseek("search", "p.fits", *BUDGET, "--out", "out", cwd=tmp_path)
    result = result_in(tmp_path / "out")
    (found,) = [some for some in result["candidates"] if some["significant"]]
    assert found["f0"] == pytest.approx(f0, abs=1e-3)
    assert result["regions"][found["region"] - 1]["state"] == "done"
    assert not any(region["upper_limit"] for region in result["regions"])
    assert (tmp_path / "out/candidate-1.par").exists()
    assert 'class="ring"' in (tmp_path / "out/report.html").read_text()


def test_noise_gives_limits_only_where_it_was_searched(folder):
    result = result_in(folder / "limit")
    assert result["verdict"] == "nothing"
    assert sum(region["state"] == "done" for region in result["regions"]) > 1
    for region in result["regions"]:
        assert bool(region["upper_limit"]) == (region["state"] == "done")
    if result["upper_limit"]:
        assert all(region["upper_limit"] for region in result["regions"])


def test_the_regions_share_the_chance_of_a_false_alarm(spinseek, folder):
    result = result_in(folder / "limit")
    region = result["regions"][0]
    box = ["--f0", "{}:{}".format(*region["f0"]), "--f1={}:{}".format(*region["f1"])]
    box += ["--harmonics", region["harmonic"], "--window", region["window"]]
    box += ["--sky-radius", result["box"]["sky_radius"]]
    spinseek("search", "noise.fits", *box, *BUDGET, "--out", "alone", cwd=folder)
    spinseek("merge", "limit/region-01", "--out", "part", cwd=folder)
    raised = (
        result_in(folder / "part")["significant_h"] - result_in(folder / "alone")["significant_h"]
    )
    searched = sum(some["state"] == "done" for some in result["regions"])
    # Few photons have a heavier tail of H than exp(-0.398 H), and so need more.
    assert 0.9 < raised / (math.log(searched) / 0.398) < 1.5


def test_a_stopped_search_merges_and_resumes(spinseek, folder):
    shutil.copytree(folder / "limit", folder / "stopped")
    shutil.rmtree(folder / "stopped/region-02")
    spinseek("merge", "stopped", "--out", "stopped", cwd=folder)
    result = result_in(folder / "stopped")
    assert result["missing_units"] == [[1, 1]]
    assert result["upper_limit"] is None
    assert [bool(region["upper_limit"]) for region in result["regions"][:2]] == [True, False]

    done = spinseek("search", "noise.fits", *BUDGET, "--out", "stopped", cwd=folder)
    assert "resumed" in done.stderr
    assert result_in(folder / "stopped") == result_in(folder / "limit")


def test_planned_regions_merge_from_anywhere(spinseek, folder):
    plan = json.loads(
        spinseek("plan", "noise.fits", *BUDGET, "--out", "plan", "--json", cwd=folder).stdout
    )
    results = []
    for number, unit in enumerate(folder.glob("plan/region-*/*.wu")):
        results.append(f"{number}.result")
        spinseek("crunch", unit, "--out", results[-1], "--backend", "cpu", cwd=folder)
    assert len(results) == plan["units"]
    spinseek("merge", *results, "--plan", "plan", "--out", "merged", cwd=folder)
    assert result_in(folder / "merged") == result_in(folder / "limit")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--out new --budget 3s --window 1e5", "--window: each region"),
        ("--out new --budget 3s --population noise.fits", "noise.fits: "),
        ("--out limit --budget 3s --f0 3:4", "another search"),
        ("--out limit --budget 3s --sky-radius 5", "another search"),
        ("--out limit/region-01 --budget 3s", "another search"),
    ],
)
def test_what_cannot_be_done_is_refused(spinseek, folder, flags, message):
    assert message in spinseek("search", "noise.fits", *flags.split(), cwd=folder, status=2).stderr


def test_the_built_in_prior_is_the_catalogues(spinseek, folder, data):
    table = data / "catalogues/3pc.csv"
    spinseek(
        "plan", "noise.fits", *BUDGET, "--population", table, "--lazy", "--out", "own", cwd=folder
    )
    own, built_in = (
        json.loads((folder / name / "regions.json").read_text()) for name in ("own", "limit")
    )
    assert sum(own["groups"], []) == pytest.approx(sum(built_in["groups"], []), abs=0.006)
    with table.open() as file:
        rows = [(float(row["f0"]), float(row["f1"])) for row in csv.DictReader(file)]
    for f0, f1 in rows:
        assert any(
            some["harmonic"] == 1
            and some["f0"][0] <= f0 <= some["f0"][1]
            and some["f1"][0] <= f1 <= some["f1"][1]
            for some in built_in["regions"]
        )
