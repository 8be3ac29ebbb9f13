"""Debian's BOINC client runs our tasks. The scenarios mostly wait, so they run side by side."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import can_run, oclgrind_driver
from mock_project import Project
from stand_in import is_usable, stand_in


class Scenario:
    def __init__(self, name, folder, build, program, units):
        self.project = Project(folder / name).install(build / "spinseek")
        if units[0].is_dir():
            self.project.run("generator", "add", *units)
            self.project.run("generator", "run", "--once")
        else:
            self.project.run("stage", *units)
        script = Path(__file__).with_name("scenarios.py")
        command = ["unshare", "-rn", sys.executable, "-B", script, name, folder / name, program]
        self.process = subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def results(self):
        """What the server's scripts keep of the uploads."""
        errors = self.process.communicate()[0]
        log = self.project.folder / "client/log.txt"
        assert self.process.returncode == 0, errors + (log.read_text() if log.exists() else "")
        for upload in self.project.upload.iterdir():
            self.project.run("validator", upload)
            self.project.run("assimilator", 1, upload)
        return sorted(self.project.folder.glob("spinseek_results/*/*.result"))

    def end(self):
        """A failed scenario leaves its client and tasks in its process group."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def small_units(make_unit):
    return [make_unit(1000, seed) for seed in (1, 2)]


@pytest.fixture(scope="module")
def tiny_unit(make_unit):
    return make_unit(1, flags=["--photons=30", "--list=4"])


@pytest.fixture(scope="module")
def long_search(plan):
    """A unit must outlast a suspend, a resume and a quit, some 4 s, even on a fast core."""
    return plan("--f0=29:33", "--f1=-3e-11:0", "--units=2")


@pytest.fixture(scope="module")
def scenarios(
    tmp_path_factory,
    build,
    volunteer,
    fake_volunteer,
    tiny_unit,
    short_unit,
    small_units,
    long_search,
):
    for tool in "boinc", "boinccmd", "openssl", "ip":
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    if not can_run("unshare", "-rn", "ip", "link", "set", "lo", "up"):
        pytest.skip("cannot make a network namespace")
    folder = tmp_path_factory.mktemp("boinc")
    small = [unit.path for unit in small_units]
    backends = [name for name in ("cuda", "opencl") if is_usable(stand_in(name, build), build)]
    with contextlib.ExitStack() as stack:
        running = {}
        for name, program, units in [
            *(
                (f"{fate}_{name}", volunteer, [short_unit.path])
                for fate in ("hopeless", "lost")
                for name in backends
            ),
            *([("opencl_gpu", volunteer, [tiny_unit.path])] if oclgrind_driver() else []),
            ("interruptions", volunteer, [long_search[0].parent]),
            ("shared_gpu", fake_volunteer, small),
            ("remaining_time", fake_volunteer, small[:1]),
            ("vanished_gpu", fake_volunteer, small[:1]),
            ("anonymous_platform", volunteer, long_search[:1]),
        ]:
            running[name] = Scenario(name, folder, build, program, units)
            stack.callback(running[name].end)
        yield running


@pytest.fixture(scope="module")
def local_results(long_search, spinseek):
    results = [unit.with_suffix(".result") for unit in long_search]
    for unit, result in zip(long_search, results, strict=True):
        spinseek("crunch", unit, "--out", result, "--backend=cpu", "--nthreads=1")
    return results


def test_a_search_survives_a_suspend_a_resume_and_a_restart(
    scenarios, local_results, spinseek, tmp_path
):
    uploaded = scenarios["interruptions"].results()
    assert [path.read_bytes() for path in uploaded] == [path.read_bytes() for path in local_results]

    merged = spinseek("merge", *uploaded, "--out", tmp_path, "--json").stdout
    best = json.loads(merged)["candidates"][0]
    assert best["f0"] == pytest.approx(30.3, abs=1e-7) and best["significant"]


def test_app_config_shares_a_gpu_and_passes_flags(scenarios, small_units):
    results = scenarios["shared_gpu"].results()
    assert [path.read_bytes() for path in results] == [unit.answer for unit in small_units]


def test_the_remaining_time_follows_our_progress(scenarios, small_units):
    (result,) = scenarios["remaining_time"].results()
    assert result.read_bytes() == small_units[0].answer


def test_a_vanished_gpu_postpones_the_task(scenarios):
    assert scenarios["vanished_gpu"].results() == []


def test_an_opencl_task_runs_on_the_assigned_gpu(scenarios, tiny_unit):
    if "opencl_gpu" not in scenarios:
        pytest.skip("Oclgrind is not installed")
    (result,) = scenarios["opencl_gpu"].results()
    assert result.read_bytes() == tiny_unit.answer


def test_the_volunteers_bundle_runs_on_its_own_libraries(scenarios, local_results):
    (result,) = scenarios["anonymous_platform"].results()
    assert result.read_bytes() == local_results[0].read_bytes()


@pytest.mark.parametrize("backend", ["cuda", "opencl"])
def test_lost_contexts_cost_no_result_unless_the_card_always_fails(scenarios, short_unit, backend):
    if f"lost_{backend}" not in scenarios:
        pytest.skip(f"this machine cannot run the stand-in for {backend}")
    (result,) = scenarios[f"lost_{backend}"].results()
    assert result.read_bytes() == short_unit.answer
    assert scenarios[f"hopeless_{backend}"].results() == []
