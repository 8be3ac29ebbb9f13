"""Writes a release's samples of its stored files, from simulated photons, for tools/pin_release."""

import argparse
import os
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

TESTS = Path(__file__).resolve().parent
sys.path.insert(0, str(TESTS / "boinc"))

from mock_project import Project  # noqa: E402

PHOTONS = "--photons 600 --days 200 --source-fraction 0.6"
ISOLATED = f"{PHOTONS} --f0 211.37 --f1=-2e-15"
BINARY = f"{PHOTONS} --f0 100.3043 --f1=-2e-15 --pb 0.4 --a1 0.02 --tasc 55100"
SMALL = "--sky-radius 0 --follow-up 4"
BOX = f"--f0 211.3:211.4 --f1=-1e-13:0 --window 262144 --transform-size 16384 {SMALL}"
ORBITS = "--f0 100.28:100.305 --f1=-1e-13:0 --pb 0.399999:0.400001 --a1 0.015:0.025"
ORBITS += f" --tasc 55099.995:55100.005 --ecc 0:0.01 --harmonics 1 --window 262144 {SMALL}"
REGIONS = f"--budget 2s --budget-device cpu-core {SMALL}"
ON_ONE_CORE = ["--backend=cpu", "--nthreads=1"]


class Sample:
    """A folder, in which the program runs."""

    def __init__(self, program, folder):
        self.program, self.folder = program, folder
        folder.mkdir(parents=True, exist_ok=True)

    def run(self, command, *flags):
        words = [self.program, *command.split(), *flags]
        subprocess.run(words, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def simulate(self, name, flags):
        self.run(f"simulate --out {name}.fits.gz {flags}")
        (self.folder / f"{name}.par").unlink(missing_ok=True)

    def kill_when(self, is_time, command, *flags):
        """The program is stopped while we look, so it cannot run past the moment."""
        words = [self.program, *command.split(), *flags, *ON_ONE_CORE, "--checkpoint-interval=0"]
        process = subprocess.Popen(words, cwd=self.folder, stdout=subprocess.DEVNULL)
        try:
            while not is_time():
                os.kill(process.pid, signal.SIGCONT)
                time.sleep(1e-4)
                os.kill(process.pid, signal.SIGSTOP)
                change = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                if change.si_code != os.CLD_STOPPED:
                    raise RuntimeError(f"it ended before it could be killed: {command}")
        finally:
            process.kill()
            process.wait()

    def leave_half_done(self, command, where="."):
        """It is killed once `where` has a result, a later unit's checkpoint and no draft."""
        out = self.folder / "out"

        def is_time():
            files = set((out / where).rglob("unit-*"))
            endings = {path.suffix for path in files} - {".old"}
            is_stale = any(path.with_suffix("") in files for path in files)
            return endings == {".wu", ".result", ".checkpoint"} and not is_stale

        (self.folder / "command").write_text(f"{command}\n")
        self.kill_when(is_time, command, "--out=out")


def write_box(sample):
    sample.simulate("p", BINARY)
    sample.leave_half_done(f"search p.fits.gz {ORBITS} --units 4")


def write_regions(sample):
    sample.simulate("p", ISOLATED)
    sample.leave_half_done(f"search p.fits.gz {REGIONS} --units 2")


def write_survey(sample):
    sample.simulate("p", ISOLATED)
    sample.simulate("n", f"{PHOTONS} --no-pulsar --seed 2")
    (sample.folder / "sources.csv").write_text("name,photons\nquiet,n.fits.gz\nbright,p.fits.gz\n")
    sample.leave_half_done(f"survey sources.csv {BOX} --units 2", where="sources/bright")


def write_finished(sample):
    sample.simulate("p", ISOLATED)
    command = f"search p.fits.gz {BOX} --eras 2 --units 2"
    (sample.folder / "command").write_text(f"{command}\n")
    sample.run(command, "--out=out", *ON_ONE_CORE)


def write_lazy(sample):
    sample.simulate("p", BINARY)
    sample.run(f"plan p.fits.gz {ORBITS} --units 4 --lazy --out out", *ON_ONE_CORE)
    (sample.folder / "p.fits.gz").unlink()
    for flags in [], ["--jobs"]:
        sample.run("units out --range 2:2 --out made", *flags)


def write_project(sample):
    """A BOINC project has a paused search, whose first unit came back and whose second failed."""
    with tempfile.TemporaryDirectory() as scratch:
        work = Sample(sample.program, Path(scratch))
        work.simulate("p", ISOLATED)
        work.run(f"plan p.fits.gz {BOX} --units 3 --out plan", *ON_ONE_CORE)
        work.run("crunch plan/unit-00000.wu --out first.result", *ON_ONE_CORE)
        project = Project(work.folder / "project").install(sample.program)
        project.run("generator", "add", work.folder / "plan", "--name=autumn", "--days=5")
        project.run("generator", "run", "--once", "--cushion=2")
        first, second = project.jobs()
        project.sql("INSERT INTO result VALUES (1, 1, 5, 1, 7, 107, 20)")
        result = project.receive(first, (work.folder / "first.result").read_bytes())
        project.run("assimilator", 1, result)
        project.run("assimilator", "--error", 2, second["wu_name"], 2, 0)
        project.run("generator", "pause", "autumn")
        for name in "spinseek_searches", "spinseek_results":
            shutil.copytree(project.folder / name, sample.folder / name, symlinks=True)
        (sample.folder / "status.json").write_text(project.run("status", "--json").stdout)


def write_folders(program):
    version = subprocess.check_output([program, "--version"], text=True).split()[1]
    release = TESTS / "folder/samples" / version
    shutil.rmtree(release, ignore_errors=True)
    for write in write_box, write_regions, write_survey, write_finished, write_lazy, write_project:
        write(Sample(program, release / write.__name__.removeprefix("write_")))
    # Locks are empty, and no command reads a page, which may quote this machine's paths.
    for path in [*release.rglob("*.html"), *release.rglob("*.lock")]:
        path.unlink()


def follow_up_stages(checkpoint):
    """How many a checkpoint has done, by the layout of format 3."""
    contents = zlib.decompress(checkpoint.read_bytes()[20:-4])
    place = 16
    for item_size in 32, 36:
        place += 4 + item_size * struct.unpack_from("<I", contents, place)[0]
    return struct.unpack_from("<I", contents, place)[0]


def write_scoring(program, unit):
    """The unit stays as it is, and its checkpoint is made again at the same stage."""
    pinned = unit.with_suffix(".1.checkpoint")
    stages = follow_up_stages(pinned)
    with tempfile.TemporaryDirectory() as scratch:
        work = Sample(program, Path(scratch))
        saved = work.folder / "result.checkpoint"
        crunch = ["crunch", unit, "--out=result"]
        work.kill_when(lambda: saved.exists() and follow_up_stages(saved) >= stages, *crunch)
        shutil.copyfile(saved, pinned)
        work.run("crunch", unit, "--out=whole", "--backend=cpu")
        shutil.copyfile(work.folder / "whole", unit.with_suffix(".result"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda name: Path(name).resolve())
    parser.add_argument("--samples", action="store_true")
    parser.add_argument("--scoring", action="store_true")
    arguments = parser.parse_args()
    if arguments.samples:
        write_folders(arguments.program)
    if arguments.scoring:
        for unit in max(TESTS.glob("unit/samples/v*")).glob("*.wu"):
            write_scoring(arguments.program, unit)


if __name__ == "__main__":
    main()
