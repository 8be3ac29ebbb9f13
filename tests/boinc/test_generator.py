"""From lazy plans through the generator to the status, on a mock project."""

import hashlib
import json
import shutil
import subprocess

import pytest
from harness import flip_bit, wait_for
from mock_project import Project

UNITS = 6


@pytest.fixture(scope="module")
def lazy_plan(spinseek, tmp_path_factory):
    photons = tmp_path_factory.mktemp("photons") / "p.fits"
    source = ["--photons=1500", "--days=400", "--source-fraction=0.5", "--f0=30.3"]
    spinseek("simulate", "--out", photons, *source)

    def make(*flags):
        folder = tmp_path_factory.mktemp("plan")
        box = ["--f0=30:31", "--f1=-1e-12:0", "--window=1048576", f"--units={UNITS}"]
        spinseek("plan", photons, *box, *flags, "--backend=cpu", "--lazy", "--out", folder)
        return folder

    return make


@pytest.fixture(scope="module")
def search(lazy_plan):
    return lazy_plan()


@pytest.fixture
def project(tmp_path, build, search):
    project = Project(tmp_path / "a project").install(build / "spinseek")
    project.run("generator", "add", search)
    return project


def top_up(project, *flags, status=0):
    """The new jobs' names, from their units' numbers on."""
    before = len(project.jobs())
    project.run("generator", "run", "--once", *flags, status=status)
    return [job["wu_name"].split("_", 2)[2] for job in project.jobs()[before:]]


def crunch(project, volunteer, job):
    slot = project.folder / job["wu_name"]
    slot.mkdir()
    staged = project.staged()
    (slot / "unit.wu").symlink_to(staged[job["input"]])
    for shared in project.download.glob(f"*/*_{job['wu_name'].split('_')[1]}_shared.wu"):
        (slot / "shared.wu").symlink_to(shared)
    subprocess.run([volunteer, "--backend=cpu"], cwd=slot, check=True)
    return project.receive(job, (slot / "result").read_bytes())


def test_the_cushion_is_kept_until_the_plan_ends(project):
    assert top_up(project, "--cushion=4") == ["0", "1", "2", "3"]
    assert top_up(project, "--cushion=4") == []
    for job, state in (1, 4), (1, 4), (2, 2), (2, 2):  # two copies sent, and two unsent
        project.sql("INSERT INTO result VALUES (?, 1, ?, 0, 0, 0, 0)", job, state)
    assert top_up(project, "--cushion=4") == ["4"]
    assert top_up(project) == ["5"]
    assert top_up(project) == []


def test_the_photons_are_staged_once(project):
    top_up(project)
    staged = project.staged()
    assert all(staged[job["input"]].stat().st_size < 2000 for job in project.jobs())
    (shared,) = (path for name, path in staged.items() if name.endswith(".wu"))
    digest = hashlib.md5(shared.read_bytes()).hexdigest()
    assert staged[f"{shared.name}.md5"].read_text().split() == [digest, str(shared.stat().st_size)]
    assert shared.name in (project.folder / project.jobs()[0]["wu_template"]).read_text()


def test_plans_share_the_cushion_and_a_damaged_one_stops_no_other(project, lazy_plan):
    project.run("generator", "add", lazy_plan("--follow-up=2"))
    assert top_up(project, "--cushion=4") == ["0", "1", "0", "1"]
    flip_bit(min(project.folder.glob("spinseek_searches/*/plan.bin")))
    assert top_up(project, status=1) == ["2", "3", "4", "5"]


def test_a_kill_neither_loses_a_job_nor_makes_one_twice(project, start):
    (project.folder / "hold").touch()
    killed = start(*project.command("generator", "run", "--cushion=3"))
    wait_for((project.folder / "holding").exists, "create_work")
    killed.kill()
    killed.wait()
    successor = start(*project.command("generator", "run", "--once"))
    assert "waiting for another generator" in successor.stderr.readline()
    (project.folder / "hold").unlink()
    assert successor.wait(timeout=60) == 0
    assert [int(job["wu_name"].split("_")[2]) for job in project.jobs()] == list(range(UNITS))


def test_jobs_that_the_database_has_purged_are_not_made_again(project, volunteer):
    top_up(project, "--cushion=2")
    done, cancelled = project.jobs()
    project.run("assimilator", 1, crunch(project, volunteer, done))
    project.run("assimilator", "--error", 16, cancelled["wu_name"], 2, 0)
    project.sql("DELETE FROM workunit")
    next(project.folder.glob("spinseek_searches/*/issued.txt")).unlink()
    assert top_up(project) == ["2", "3", "4", "5"]


def test_a_failed_job_is_sent_again_but_not_for_ever(project):
    top_up(project)
    for expected in ["5_try2"], ["5_try3"], []:
        project.run("assimilator", "--error", 2, project.jobs()[-1]["wu_name"], 1, 0)
        assert top_up(project) == expected
        assert top_up(project) == []
    assert json.loads(project.run("status", "--json").stdout)[0]["failed_units"] == [5]


def test_only_true_answers_pass_without_python(project, volunteer):
    top_up(project, "--cushion=3")
    jobs = project.jobs()
    first, second = (crunch(project, volunteer, job) for job in jobs[:2])
    misplaced = project.receive(jobs[2], second.read_bytes())
    project.run("validator", first)
    project.run("validator", misplaced, status=1)
    (project.folder / "bin/spinseek_validator.py").unlink()
    project.run("validator", second)
    (project.folder / "bin/spinseek").unlink()
    project.run("validator", project.receive(jobs[1], second.read_bytes(), replica=1))
    project.run("validator", misplaced, status=127)


def test_the_validator_makes_lost_inputs_again(project, volunteer):
    top_up(project, "--cushion=1")
    (job,) = project.jobs()
    result = crunch(project, volunteer, job)
    project.staged()[job["input"]].unlink()
    flip_bit(next(project.download.glob("*/*_shared.wu")))
    project.run("validator", result)


def test_the_status_names_who_found_the_pulsar(project, volunteer):
    assert f"0 of {UNITS} units done" in project.run("status").stdout
    top_up(project)
    for number, job in enumerate(project.jobs()):
        project.sql("INSERT INTO user VALUES (?, ?)", number, f"Zoë\x1b{number}")
        for user, verdict, received in (number, 1, 20), (50, 1, 30), (60, 2, 10):
            row = number + 1, verdict, user, user + 100, received
            project.sql("INSERT INTO result VALUES (?, 1, 5, ?, ?, ?, ?)", *row)
        project.run("assimilator", number + 1, crunch(project, volunteer, job))

    (status,) = json.loads(project.run("status", "--json").stdout)
    best = status["candidates"][0]
    assert (status["done"], status["issued"]) == (UNITS, UNITS)
    assert best["significant"] and best["f0"] == pytest.approx(30.3, abs=1e-7)
    assert {each["user"] for each in best["volunteers"]} == {*best["units"], 50}
    shown = project.run("status").stdout
    assert f"returned by Zoë?{best['unit']} " in shown and "a deleted account (user 50" in shown
    assert list(project.folder.glob("spinseek_results/*/found/candidate-1.par"))


def test_a_search_is_paused_resumed_and_removed_by_name(project, search, lazy_plan):
    other = lazy_plan("--follow-up=2")
    assert (
        "another search"
        in project.run("generator", "add", other, "--name", search.name, status=1).stderr
    )
    assert "letters" in project.run("generator", "add", other, "--name=../x", status=1).stderr
    assert "in the project" in project.run("generator", "add", search, "--name=x", status=1).stderr
    project.run("generator", "pause", search.name)
    assert top_up(project) == []
    project.run("generator", "resume", search.name)
    assert top_up(project, "--cushion=2") == ["0", "1"]
    project.run("generator", "remove", search.name)
    project.run("assimilator", "--error", 2, project.jobs()[-1]["wu_name"], 1, 0)
    assert top_up(project) == []
    assert project.run("status").stdout == ""
    project.run("generator", "add", search)
    assert top_up(project) == ["1_try2", "2", "3", "4", "5"]


def test_a_survey_by_regions_goes_from_add_to_its_page(tmp_path, build, spinseek, volunteer):
    source = ["--photons=1500", "--days=400", "--source-fraction=0.6", "--ra=150.3", "--dec=-20.51"]
    for seed, name in enumerate(["p.fits", "q.fits"]):
        spinseek(
            "simulate",
            "--out",
            tmp_path / name,
            *source,
            "--f0=30.3",
            "--f1=-1e-13",
            "--seed",
            seed,
        )
    spinseek("simulate", "--out", tmp_path / "noise.fits", *source, "--no-pulsar")
    (tmp_path / "t.csv").write_text("name,photons\nquiet,noise.fits\n<i>one,p.fits\ntwin,q.fits\n")
    flags = ["--f0=30:31", "--by-region", "--budget=3s", "--budget-device=cpu-core", "--units=3"]
    farm = tmp_path / "farm"
    spinseek(
        "survey", tmp_path / "t.csv", *flags, "--backend=cpu", "--plan", "--lazy", "--out", farm
    )
    plans = json.loads(spinseek("status", farm, "--json").stdout)["plans"]
    assert len(plans) > 3
    project = Project(tmp_path / "project").install(build / "spinseek")
    project.run("generator", "add", farm, "--name=autumn")
    shutil.rmtree(farm)
    top_up(project)
    jobs = project.jobs()
    order = [plan["search_id"] for plan in plans for _ in range(plan["units"])]
    assert [job["wu_name"].split("_")[1] for job in jobs] == order

    project.sql("INSERT INTO user VALUES (7, '<script>Zoë')")
    for number, job in enumerate(jobs, 1):
        project.sql("INSERT INTO result VALUES (?, 1, 5, 1, 7, 107, 20)", number)
        project.run("assimilator", number, crunch(project, volunteer, job))
    (status,) = json.loads(project.run("status", "--json", "--page", tmp_path / "p.html").stdout)
    assert (status["name"], status["done"], status["units"]) == ("autumn", len(jobs), len(jobs))
    assert [each["verdict"] for each in status["sources"]] == ["nothing", "pulsar", "pulsar"]
    page = (tmp_path / "p.html").read_text()
    assert page.count("J1001-20") == 1 and "33.0033 ms" in page
    assert "&lt;script&gt;Zoë" in page and "<script>" not in page and "<i>" not in page
    assert project.run("status").stdout.count("pulsar J1001-20") == 1


def test_bad_requests_name_their_cause(project, search, tmp_path):
    assert "no search" in project.run("generator", "add", tmp_path, status=1).stderr
    assert (
        "no application 'x'" in project.run("generator", "add", search, "--app=x", status=1).stderr
    )
    assert "no such search" in project.run("status", "absent", status=1).stderr
