"""A merge of many results, which goes on from where it stopped."""

import json
import shutil
import subprocess

import pytest

COUNT = 300


@pytest.fixture(scope="module")
def many(spinseek, build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    spinseek("simulate", "--out=p.fits", "--no-pulsar", "--photons=1000", cwd=folder)
    box = "--f0 30:31 --window 262144 --backend cpu".split()
    spinseek("search", "p.fits", *box, "--out=one", cwd=folder)
    command = [build / "many_results", "one/unit-00000.result", str(COUNT), "results"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "results"


@pytest.fixture
def results(many, tmp_path):
    return shutil.copytree(many, tmp_path / "results")


@pytest.fixture
def merge(spinseek, results, tmp_path):
    return lambda **options: spinseek("merge", results, "--out", tmp_path, "--json", **options)


@pytest.fixture(scope="module")
def whole(spinseek, many):
    return spinseek("merge", many, "--out", many.parent / "whole", "--json").stdout


def test_only_new_results_are_read(merge, results, many, whole):
    for number in range(0, COUNT, 3):
        (results / f"{number}.result").unlink()
    assert len(json.loads(merge().stdout)["missing_units"]) == COUNT // 3
    for number in range(0, COUNT, 3):
        shutil.copy(many / f"{number}.result", results)
    again = merge()
    assert "200 of 300 results were already merged" in again.stderr
    assert again.stdout == whole


def test_a_damaged_result_is_named_and_counts_as_missing(merge, results, many, whole):
    (results / "99.result").write_bytes(b"")
    first = merge()
    assert "99.result: it is empty" in first.stderr
    assert json.loads(first.stdout)["missing_units"] == [[99, 99]]
    shutil.copy(many / "99.result", results)
    again = merge()
    assert "299 of 300" in again.stderr and again.stdout == whole


def test_a_result_that_is_taken_away_no_longer_counts(merge, results):
    best = json.loads(merge().stdout)["candidates"][0]["unit"]
    (results / f"{best}.result").unlink()
    found = json.loads(merge().stdout)
    assert found["missing_units"] == [[best, best]]
    assert all(best not in candidate["units"] for candidate in found["candidates"])


def test_a_damaged_state_costs_only_time(merge, tmp_path, whole):
    merge()
    (tmp_path / "merge.state").write_bytes(b"SPINMRGE" + bytes(99))
    again = merge()
    assert "merge.state: it is damaged" in again.stderr and again.stdout == whole


def test_the_units_that_hold_a_pulsar_are_named(spinseek, tmp_path):
    spinseek("simulate", "--out=p.fits", "--f0=30.3", "--source-fraction=0.5", cwd=tmp_path)
    box = "--f0 30:31 --f1=-1e-12:0 --window 1048576 --units 6 --backend cpu".split()
    spinseek("search", "p.fits", *box, "--out=all", cwd=tmp_path)

    def merged(*results):
        done = spinseek("merge", *results, "--out=merged", "--json", cwd=tmp_path)
        return json.loads(done.stdout)["candidates"][0], done.stderr

    best, messages = merged("all")
    # Away from its unit's photons, a result is not refined.
    (tmp_path / "apart").mkdir()
    results = [
        shutil.copy(path, tmp_path / "apart") for path in sorted(tmp_path.glob("all/*.result"))
    ]
    alone = [n for n in range(6) if merged(results[n])[0]["significant"]]
    assert best["unit"] in best["units"] and best["units"] == alone != list(range(6))
    assert "candidate 1 is in unit" in messages
