"""crunch of a folder, status, and the job files of submit."""

import json
import os
import random
import shutil
import subprocess
import time
from pathlib import Path

import pytest

CPU = "--backend=cpu"
FLAGS = ["--f0=30:31", "--by-region", "--budget=4s", "--budget-device=cpu-core", "--units=8", CPU]


def results_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.result")}


@pytest.fixture(scope="module")
def made(spinseek, tmp_path_factory):
    """One survey by regions, both as a lazy plan and as searched on one machine."""
    folder = tmp_path_factory.mktemp("survey")
    source = ["--photons=1500", "--days=400", "--source-fraction=0.6"]
    spinseek("simulate", "--out", folder / "p.fits", *source, "--f0=30.3", "--f1=-1e-13")
    spinseek("simulate", "--out", folder / "noise.fits", *source, "--no-pulsar")
    (folder / "t.csv").write_text("name,photons\nquiet,noise.fits\nloud,p.fits\n")
    spinseek("survey", folder / "t.csv", *FLAGS, "--plan", "--lazy", "--out", folder / "lazy")
    spinseek("survey", folder / "t.csv", *FLAGS, "--out", folder / "whole")
    return folder


@pytest.fixture
def farm(made, tmp_path):
    return Path(shutil.copytree(made / "lazy", tmp_path / "it's $HOME; 100%a"))


@pytest.fixture
def status(spinseek):
    return lambda folder: json.loads(spinseek("status", folder, "--json").stdout)


@pytest.mark.parametrize("seed", [1, 2])
def test_shares_cover_every_unit_once(spinseek, made, farm, status, seed):
    rng = random.Random(seed)
    count = rng.randint(2, 9)
    crunched = 0
    for index in rng.sample(range(count), count):
        said = spinseek("crunch", farm, "--worker", f"{index}/{count}", CPU).stderr
        share = int(said.split(" has ")[1].split()[0])
        crunched += share
        assert len(results_in(farm)) == crunched
    assert results_in(farm) == results_in(made / "whole")
    assert not list(farm.rglob("*.wu")) and not list(farm.rglob("*.lock"))
    assert status(farm)["done"] == crunched


def test_status_follows_a_survey_to_its_verdict(spinseek, made, farm, status):
    before = status(farm)
    assert (before["done"], before["verdict"], before["candidates"]) == (0, "waiting", [])
    assert {plan["source"] for plan in before["plans"][:2]} == {"quiet", "loud"}
    spinseek("crunch", farm, "--worker=0/2", CPU)
    half = status(farm)
    assert 0 < half["done"] < half["units"] and half["sources"][0]["verdict"] == "waiting"
    assert half["seconds_left"]["h100"] < before["seconds_left"]["h100"]
    assert half["seconds_left"]["recent_pace"] > 0
    spinseek("crunch", farm, CPU)
    assert "spinseek merge" in spinseek("status", farm).stdout
    for after in status(farm), status(made / "whole"):
        assert (after["done"], after["verdict"]) == (before["units"], "pulsar")
        assert [source["verdict"] for source in after["sources"]] == ["nothing", "pulsar"]
        best = after["candidates"][0]
        assert best["source"] == "loud" and best["f0"] == pytest.approx(30.3, abs=1e-5)
    one = status(farm / "sources/quiet")
    assert one["verdict"] == "nothing" and one["done"] == after["sources"][0]["done"]


def test_workers_may_be_killed_and_run_twice(build, made, farm):
    command = [build / "spinseek", "crunch", farm, CPU, "--checkpoint-interval=0"]
    workers = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(3)]
    while not list(farm.rglob("*.result")) and workers[0].poll() is None:
        time.sleep(0.01)
    workers[0].kill()
    said = [worker.communicate(timeout=100)[1] for worker in workers]
    assert [worker.returncode for worker in workers[1:]] == [0, 0], said
    assert results_in(farm) == results_in(made / "whole")
    assert sum(int(text.split("crunched ")[1].split()[0]) for text in said[1:]) <= len(
        results_in(farm)
    )


def test_a_damaged_result_is_a_gap_and_a_bad_plan_stops_no_other(spinseek, made, farm, status):
    spinseek("crunch", farm, CPU)
    assert "worker.sh" not in spinseek("submit", farm, "--slurm", "--dry-run").stdout
    first, *_, last = sorted(farm.rglob("*.result"))
    for path in first, last:
        path.write_bytes(path.read_bytes()[:-9])
    assert status(farm)["done"] == status(farm)["units"] - 2
    jobs = spinseek("submit", farm, "--condor", "--workers=1000", "--dry-run").stdout
    assert jobs.count("JOB worker") == 2
    first.with_name("plan.bin").unlink()
    assert "plan.bin" in spinseek("crunch", farm, CPU, status=2).stderr
    assert last.read_bytes() == (made / "whole" / last.relative_to(farm)).read_bytes()


def test_the_job_files_run_from_any_folder_name(spinseek, made, farm, tmp_path):
    """A stand-in for DAGMan's command leaves the files, which are then run as HTCondor would."""
    (tmp_path / "condor_submit_dag").symlink_to(shutil.which("true"))
    (tmp_path / "site").write_bytes(b"\xef\xbb\xbfaccounting_group = {astro}\r\n")
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    spinseek("submit", farm, "--condor", "--workers=2", "--site", tmp_path / "site", CPU, env=env)
    jobs = farm / "jobs/1"
    assert "\naccounting_group = {astro}\nqueue\n" in (jobs / "worker.sub").read_text()
    for command in ["./worker.sh", "1"], ["./worker.sh", "0"], ["./merge.sh"]:
        subprocess.run(command, cwd=jobs, check=True)
    assert "1 pulsar, 1 nothing" in (jobs / "merge.log").read_text()
    assert results_in(farm) == results_in(made / "whole")


def test_a_million_units_fit_slurms_default_limits(spinseek, made, tmp_path):
    box = ["--f0=10:700", "--f1=-1e-11:0", "--window=4194304", "--units=1000000", CPU]
    spinseek("plan", made / "p.fits", *box, "--lazy", "--out", tmp_path / "big")
    jobs = spinseek("submit", tmp_path / "big", "--slurm", "--workers=1000", "--dry-run").stdout
    assert "--array=0-999\n" in jobs and "--gres=gpu:1" in jobs and "--mem=" in jobs


def test_threads_default_to_the_cores_that_were_given(spinseek, farm):
    core = {min(os.sched_getaffinity(0))}
    bound = spinseek(
        "crunch", farm, "--worker=0/99", CPU, preexec_fn=lambda: os.sched_setaffinity(0, core)
    )
    assert ", 1 thread\n" in bound.stderr
    env = os.environ | {"SLURM_CPUS_ON_NODE": "1"}
    assert ", 1 thread\n" in spinseek("crunch", farm, "--worker=1/99", CPU, env=env).stderr


def test_a_long_plan_states_its_cost_and_joins_its_short_regions(spinseek, made):
    def plan(*flags):
        budget = ["--f0=2:64", "--by-region", "--budget=10h", "--budget-device=h100", CPU]
        done = spinseek("plan", made / "noise.fits", *budget, *flags, "--dry-run", "--json")
        assert "on an H100" in done.stderr.split("cost: ")[-1]
        return [region for region in json.loads(done.stdout)["regions"] if region["plan"]]

    joined, apart = plan("--unit-time=10min"), plan()
    assert len(joined) < len(apart)
    covered = [sum(region["prior"] for region in regions) for regions in (joined, apart)]
    assert covered[0] == pytest.approx(covered[1], abs=1e-3)


def test_bad_requests_leave_nothing(spinseek, farm, tmp_path):
    before = sorted(farm.rglob("*"))
    for arguments, cause in [
        (["crunch", farm, "--worker=2/2"], "counts from 0"),
        (["crunch", farm, "--worker=3"], "like 0/8"),
        (["crunch", farm, "--worker=-1/2"], "counts from 0"),
        (["crunch", farm, "--out=x.result"], "beside its plans"),
        (["crunch", farm / "survey.json", "--worker=0/2"], "not a search's folder"),
        (["crunch", tmp_path / "absent"], "no such file"),
        (["status", tmp_path], "holds no search"),
        (["submit", farm], "--slurm or --condor"),
        (["submit", farm, "--slurm", "--workers=1001"], "--workers"),
        (["submit", farm, "--slurm", "--site", tmp_path / "absent"], "absent"),
    ]:
        assert cause in spinseek(*arguments, status=2).stderr
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    refused = spinseek("submit", farm, "--slurm", status=3, env={"PATH": str(tmp_path)})
    assert "did not take the jobs" in refused.stderr
    assert sorted(farm.rglob("*")) == before
