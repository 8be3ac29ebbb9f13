"""The `spinseek` command that pip installs behaves as the native program does."""

import json
import os
import signal
import subprocess
import sys
import time
import tomllib

import pytest
from built import BOX_FLAGS, ENVIRONMENT, FOLDER, PULSAR, ROOT

SCRIPTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
# This is what the script that pip writes does.
COMMAND = ["-c", "import {0}; {0}.{1}()".format(*SCRIPTS["spinseek"].split(":"))]


def start(*words, python_flags=(), **options):
    command = [sys.executable, *python_flags, *COMMAND, *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen(command, env=ENVIRONMENT, text=True, **pipes)


@pytest.fixture
def folder(spinseek, tmp_path):
    pulsar = [f"--{name.replace('_', '-')}={value}" for name, value in PULSAR.items()]
    spinseek("simulate", "--out=p.fits", *pulsar, cwd=tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("words", "status"),
    [("--version", 0), ("search --help", 0), ("validate p.par", 1), ("inspect absent", 2)],
)
def test_it_prints_and_exits_as_the_program_does(spinseek, folder, words, status):
    native = spinseek(*words.split(), status=status, cwd=folder)
    with start(*words.split(), cwd=folder) as ours:
        assert ours.communicate() == (native.stdout, native.stderr)
    assert ours.returncode == status


def test_it_finds_a_pulsar_without_importing_the_package(folder):
    search = ["search", "p.fits", *BOX_FLAGS, "--out=found", "--json"]
    with start(*search, python_flags=["-Ximporttime"], cwd=folder) as ours:
        printed, imports = ours.communicate()
    assert json.loads(printed)["candidates"][0]["f0"] == pytest.approx(30.3, abs=1e-7)
    assert "_spinseek_command" in imports and "numpy" not in imports


def test_ctrl_c_saves_the_work_and_ends_it_by_that_signal(folder):
    box = ["--f0=10:900", "--f1=-1e-10:0", "--window=2097152", "--backend=cpu", "--nthreads=1"]
    with start("search", "p.fits", *box, "--checkpoint-interval=0", "--out=s", cwd=folder) as ours:
        try:
            while ours.poll() is None and not any(folder.glob("s/*.checkpoint")):
                time.sleep(0.05)
            ours.send_signal(signal.SIGINT)
            assert "Traceback" not in ours.communicate(timeout=60)[1]
        finally:
            ours.kill()
    assert ours.returncode == -signal.SIGINT and any(folder.glob("s/*.checkpoint"))


def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with start("devices", "--json", stdout=writer) as ours:
        os.close(writer)
        ours.communicate()
    assert ours.returncode == -signal.SIGPIPE


def test_the_module_and_the_command_share_one_copy_of_the_code():
    size = {path.name: path.stat().st_size for path in (FOLDER / "spinseek").iterdir()}
    assert size["spinseek"] + size["_core.abi3.so"] < size["libspinseek.so"] / 5
