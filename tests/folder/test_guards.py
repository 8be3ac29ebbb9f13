"""No command replaces an input or another search's work, and a refused one leaves nothing."""

import itertools
import json
import subprocess

import pytest

KINDS = ["box", "regions", "survey", "noise"]


@pytest.mark.parametrize(("ours", "theirs"), itertools.permutations(KINDS, 2))
def test_no_command_writes_into_another_search(run, commands, snapshot, ours, theirs):
    before = snapshot()
    plan = [*commands[ours], "--plan"] if ours == "survey" else ["plan", *commands[ours][1:]]
    refine = ["refine", "pulsar.fits", "--par", "pulsar.par"]
    for command in commands[ours], plan, ["merge", ours], ["units", ours, "--range=0"], refine:
        assert "another search" in run(*command, "--out", theirs, status=2).stderr
        assert snapshot() == before


def test_a_verdict_with_no_plan_beside_it_is_guarded_too(run, commands, snapshot):
    run("merge", "box", "--out", "merged")
    run("refine", "pulsar.fits", "--par", "pulsar.par", "--out", "refined")
    before = snapshot()
    for out in "merged", "refined":
        for command in ["merge", "noise"], ["refine", "noise.fits", "--par", "noise.par"]:
            assert "another search" in run(*command, "--out", out, status=2).stderr
        assert "another search" in run(*commands["noise"], "--out", out, status=2).stderr
    assert snapshot() == before
    run("merge", "box", "--out", "merged")
    run("refine", "pulsar.fits", "--par", "pulsar.par", "--out", "refined")


@pytest.mark.parametrize("box", [[], ["--f0", "29:30"]])
def test_a_refused_plan_leaves_nothing_behind(run, snapshot, box):
    before = snapshot()
    plan = ["plan", "pulsar.fits", *box, "--budget=10s", "--budget-device=h100", "--lazy"]
    plan += ["--backend=cpu", "--out=new/plan"]
    assert "--unit-time" in run(*plan, "--unit-time=0.00001s", status=2).stderr
    assert snapshot() == before
    run(*plan, "--unit-time=10min")


def test_two_processes_share_one_plan(run, build, tmp_path):
    command = ["search", "pulsar.fits", "--budget=2s", "--nthreads=1", "--backend=cpu"]
    command += ["--out=both", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    both = [subprocess.Popen([build / "spinseek", *command], cwd=tmp_path, **pipes) for _ in "12"]
    (first, one_log), (second, other_log) = (process.communicate() for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert (one_log + other_log).count("waiting for another spinseek") == 1
    assert first == second == run(*command).stdout
    assert not list(tmp_path.rglob(".lock"))


@pytest.mark.parametrize("name", ["survey.csv", "survey.json"])
def test_a_survey_does_not_replace_its_table(run, commands, snapshot, tmp_path, name):
    (tmp_path / "table.csv").rename(tmp_path / name)
    before = snapshot()
    assert name in run("survey", name, *commands["survey"][2:], "--out", ".", status=2).stderr
    assert snapshot() == before


def test_a_search_does_not_replace_its_par_file(run, commands, snapshot):
    before = snapshot()
    refused = run(*commands["box"], "--par", "box/candidate-1.par", "--out", "box", status=2)
    assert "candidate-1.par" in refused.stderr
    assert snapshot() == before


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("box/unit-00000.result", "the result of another work unit"),
        ("noise/unit-00001.result", "the result of another work unit"),
        ("noise/unit-00000.wu", "is no result"),
        ("pulsar.par", "is no result"),
        ("new.result.gz", "cannot be gzipped"),
        ("new.json", "new.json"),
    ],
)
def test_crunch_replaces_no_other_file(run, snapshot, out, cause):
    before = snapshot()
    refused = run("crunch", "noise/unit-00000.wu", "--backend=cpu", "--out", out, status=2)
    assert cause in refused.stderr
    assert snapshot() == before


@pytest.mark.parametrize("damage", [lambda file: file[:99], lambda file: bytes(len(file))])
def test_a_damaged_result_is_named_missing_and_made_again(run, commands, tmp_path, damage):
    path = tmp_path / "noise/unit-00001.result"
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    merged = run("merge", "noise", "--out", "noise", "--json")
    assert "unit-00001.result: it is" in merged.stderr
    result = json.loads(merged.stdout)
    assert (result["missing_units"], result["upper_limit"]) == ([[1, 1]], None)

    crunch = ["crunch", "noise/unit-00001.wu", "--backend=cpu", "--out", path]
    for command in crunch, [*commands["noise"], "--out", "noise"]:
        path.write_bytes(damage(whole))
        assert "unit-00001.result: it is" in run(*command).stderr
        assert path.read_bytes() == whole
