"""The commands of docs/how-to/cluster.md, as they are written, on a real Slurm."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from slurm import NAMESPACES, cluster, wait_until

MANUAL = (Path(__file__).parents[2] / "docs/how-to/cluster.md").read_text()
TABLE = re.findall(r"```csv\n(.*?)```", MANUAL, re.DOTALL)[0]
PLAN, SUBMIT, STATUS = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)[:3]
PHOTONS = {"j0030": "photons_geo.fits", "b1957": "photons_geo.fits", "geminga": "photons_raw.fits"}


@pytest.fixture
def slurm(build):
    if not (shutil.which("sbatch") and shutil.which("ip") and Path("/usr/sbin/slurmd").exists()):
        pytest.skip("this needs slurmctld, slurmd, munge and iproute2")
    if subprocess.run([*NAMESPACES, "true"], capture_output=True).returncode != 0:
        pytest.skip("this needs the right to make namespaces")
    with tempfile.TemporaryDirectory() as folder, cluster(Path(folder), build) as run:
        yield run


def results_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.result")}


def verdicts_in(folder):
    rows = json.loads((folder / "survey.json").read_text())["sources"]
    return {row["name"]: (row["verdict"], round(row["f0"] or 0, 6)) for row in rows}


def test_a_survey_outlives_a_pre_emption_a_kill_and_a_time_limit(data, slurm, tmp_path):
    home = tmp_path / "it's 100% mine"
    home.mkdir()
    for name, file in PHOTONS.items():
        (home / f"{name}.fits").symlink_to(data / name / file)
    (home / "sources.csv").write_text(TABLE)
    jobs = home / "farm/jobs"

    def has_said(log, words):
        return (jobs / log).exists() and words in (jobs / log).read_text()

    def worker(index):
        wait_until(lambda: has_said(f"1/worker-{index}.log", "Device:"), f"worker {index}")
        return slurm(f"pgrep -f 'spinseek crunch .* --worker {index}/[0-9] [-]'").strip()

    slurm(PLAN, home)
    slurm(SUBMIT, home)
    slurm(f"kill -KILL {worker(0)}")
    for index in 1, 2:
        slurm(
            f"kill -STOP {worker(index)}"
        )  # so that it cannot finish; Slurm continues it to end it
    slurm("scancel --batch --signal=USR1 1_2")  # as Slurm does when a job's time is nearly up
    slurm("sbatch --partition=urgent --cpus-per-task=2 --output=/dev/null --wrap true")
    wait_until(lambda: not slurm("squeue --noheader"), "the first jobs")
    for index in 1, 2:
        assert (jobs / f"1/worker-{index}.log").read_text().count(f"worker {index}/3 has") == 2
    assert has_said("1/merge.log", "missing")

    slurm(SUBMIT, home)
    wait_until(lambda: not slurm("squeue --noheader"), "the second jobs")
    assert [path.name for path in jobs.glob("2/worker-*")] == ["worker-0.log"]
    assert re.search(r"^(\d+) of \1 work units done", slurm(STATUS, home))

    slurm(PLAN.replace("--plan --lazy --out farm", "--backend cpu --out alone"), home)
    assert results_in(home / "farm") == results_in(home / "alone")
    assert verdicts_in(home / "farm") == verdicts_in(home / "alone")
    assert verdicts_in(home / "farm")["J0030+0451"] == ("pulsar", 205.530699)
