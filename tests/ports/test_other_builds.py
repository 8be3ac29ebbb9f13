"""The crunchers of `tools/setup --windows`, `--aarch64` and `--clang`, against this build."""

import shutil
import signal
import subprocess
import time
import xml.etree.ElementTree as ET
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests/unit/samples/v3"


@dataclass
class Program:
    command: list
    env: dict | None = None

    def start(self, *arguments, **options):
        command = [*self.command, *map(str, arguments)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=self.env, encoding="utf-8", **pipes, **options)

    def __call__(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        messages = process.communicate()[1]
        assert process.returncode == status, messages
        return messages


def built(name, flag):
    if not (ROOT / name).exists():
        pytest.skip(f"there is no {name}; `tools/setup {flag}` builds it")
    return ROOT / name


@pytest.fixture(scope="module")
def windows(wine):
    return Program(["wine", built("build-windows/spinseek.exe", "--windows")], wine)


@pytest.fixture(scope="module")
def arm():
    program = built("build-aarch64/spinseek", "--aarch64")
    if not shutil.which("qemu-aarch64"):
        pytest.skip("qemu-user is not installed")
    return Program(["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program])


@pytest.fixture(scope="module")
def clang():
    return Program([built("build-clang/spinseek", "--clang")])


@pytest.fixture(params=["windows", "clang"])
def other(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def unit(spinseek, tmp_path_factory):
    """Some seconds of a search over sky and orbits, with its follow-up. The result is beside it."""
    folder = tmp_path_factory.mktemp("unit")
    source = (
        "--photons 1500 --days 400 --source-fraction 0.5 --f0 30.3 --pb 0.4 --a1 0.02 --tasc 55200"
    )
    box = (
        "--f0 30:32 --f1=-1e-12:0 --sky-radius 30 --pb 0.4 --a1 0.01:0.03 --tasc 55199.99:55200.01"
    )
    spinseek("simulate", "--out", folder / "p.fits", *source.split())
    spinseek(
        "search",
        folder / "p.fits",
        *box.split(),
        "--window=524288",
        "--transform-size=65536",
        "--backend=cpu",
        "--out",
        folder,
    )
    return folder / "unit-00000.wu"


def interrupt(program, unit, out, how):
    """Stops a run once it has replaced the checkpoint twice, and gives its messages."""
    checkpoint = Path(f"{out}.checkpoint")
    flags = ["--backend=cpu", "--nthreads=1", "--checkpoint-interval=0"]
    process = program.start("crunch", unit, "--out", out, *flags)
    seen = set()
    while len(seen) < 3:
        assert process.poll() is None, process.communicate()[1]
        try:
            seen.add(checkpoint.read_bytes())
        except FileNotFoundError:
            pass
        time.sleep(0.005)
    process.send_signal(how)
    messages = process.communicate()[1]
    assert process.returncode != 0 and not out.exists()
    return messages


def test_known_answers_and_released_files(other, tmp_path):
    other("selftest", "--backend=cpu")
    for sample in SAMPLES.glob("*.wu"):
        out = tmp_path / sample.stem
        shutil.copy(sample.with_suffix(".1.checkpoint"), f"{out}.checkpoint")
        assert "resuming from" in other("crunch", sample, "--out", out, "--backend=cpu")
        assert out.read_bytes() == sample.with_suffix(".result").read_bytes()


def test_the_same_bytes_through_a_kill_and_a_resume(other, unit, tmp_path):
    out = tmp_path / "result"
    interrupt(other, unit, out, signal.SIGKILL)
    messages = other("crunch", unit, "--out", out, "--backend=cpu")
    assert "resuming from" in messages and "with 0 of" not in messages and "warning" not in messages
    assert out.read_bytes() == unit.with_suffix(".result").read_bytes()
    assert list(tmp_path.iterdir()) == [out]


def test_checkpoints_pass_both_ways(other, build, unit, tmp_path):
    own, out = Program([build / "spinseek"]), tmp_path / "result"
    interrupt(own, unit, out, signal.SIGKILL)
    messages = interrupt(other, unit, out, signal.SIGINT)
    assert "resuming from" in messages and "the progress is saved" in messages
    assert "resuming from" in own("crunch", unit, "--out", out, "--backend=cpu")
    assert out.read_bytes() == unit.with_suffix(".result").read_bytes()


def test_windows_takes_names_in_any_script_and_names_bad_files(windows, tmp_path):
    shutil.copy(SAMPLES / "orbit.wu", tmp_path / "脉冲星 é.wu")
    windows("crunch", "脉冲星 é.wu", "--out", "пульсар\\a b", "--backend=cpu", cwd=tmp_path)
    assert (tmp_path / "пульсар/a b").read_bytes() == (SAMPLES / "orbit.result").read_bytes()
    windows("validate", "пульсар/a b", "--unit", "脉冲星 é.wu", cwd=tmp_path)
    assert "é.wu: cannot read it" in windows("cost", "é.wu", status=2, cwd=tmp_path)
    assert "not a work unit" in windows("cost", "пульсар/a b", status=2, cwd=tmp_path)


def test_windows_times_tasks_in_processes_of_their_own(windows, tmp_path):
    shutil.copy(SAMPLES / "orbit.wu", tmp_path / "a é.wu")
    (tmp_path / "app_config.xml").write_text("mine")
    flags = ["--backend=cpu", "--nthreads=2", "--max-tasks=2", "--seconds=0.1", "--unit=a é.wu"]
    said = windows("tune", *flags, cwd=tmp_path)
    assert said.count("warning") == 1 and "is now in app_config.xml.old" in said
    assert ET.parse(tmp_path / "app_config.xml").findtext(".//plan_class") == "spinseek_mt"
    assert (tmp_path / "app_config.xml.old").read_text() == "mine"


def test_windows_on_opencl(windows, spinseek, tmp_path):
    if "\nopencl" not in spinseek("devices").stdout:
        pytest.skip("there is no OpenCL device")
    out = tmp_path / "result"
    windows("crunch", SAMPLES / "orbit.wu", "--out", out, "--backend=opencl")
    assert out.read_bytes() == (SAMPLES / "orbit.result").read_bytes()


def test_opencl_works_in_a_build_without_clfft(clang, spinseek, tmp_path):
    if "\nopencl" not in spinseek("devices").stdout:
        pytest.skip("there is no OpenCL device")
    out = tmp_path / "result"
    command = ["crunch", SAMPLES / "orbit.wu", "--out", out, "--backend=opencl"]
    assert "needs clFFT, and this spinseek was built without it" in clang(
        *command, "--fft=library", status=3
    )
    clang(*command)
    assert out.read_bytes() == (SAMPLES / "orbit.result").read_bytes()


def test_windows_restarts_after_a_hang_but_not_for_ever(wine, build, tmp_path):
    unit, out, answer = tmp_path / "unit", tmp_path / "a b", tmp_path / "answer"
    own = Program([build / "tests/fake_gpu_spinseek"])
    own("synthesize", "--out", unit, "--trials=1000")
    own("crunch", unit, "--out", answer)
    program = built("build-windows/tests/fake_gpu_spinseek.exe", "--windows")

    def crunch(timeout, status, **gpu):
        env = wine | {f"FAKE_GPU_{name.upper()}": str(value) for name, value in gpu.items()}
        flags = ["--out", out, f"--hang-timeout={timeout}"]
        return Program(["wine", program], env)("crunch", unit, *flags, status=status)

    assert crunch(0.03, 3, hang_after=1).count("restarting") == 3
    messages = crunch(0.3, 0, trial_seconds=0.0025, hang_after=950)
    assert "fake CUDA GPU 0 hung" in messages and "resuming from" in messages
    assert out.read_bytes() == answer.read_bytes()


def test_arm_gives_the_same_bytes(arm, spinseek, tmp_path):
    orbit = "--pb 0.4 --a1 0.02 --tasc 55100"
    source = f"--photons 600 --days 200 --source-fraction 0.7 --f0 30.3 {orbit}"
    spinseek("simulate", "--out=p.fits", *source.split(), cwd=tmp_path)
    box = "--f0 30.29:30.31 --f1=-1e-13:0 --sky-radius 30 --window 524288 --follow-up 2"
    box += " --pb 0.4 --a1 0.017:0.023 --tasc 55099.99:55100.01"
    found = spinseek("search", "p.fits", *box.split(), "--backend=cpu", "--out=.", cwd=tmp_path)
    assert "A pulsar at 30.3" in found.stdout + found.stderr
    assert "NEON" in arm("crunch", "unit-00000.wu", "--out=arm", "--backend=cpu", cwd=tmp_path)
    assert (tmp_path / "arm").read_bytes() == (tmp_path / "unit-00000.result").read_bytes()
