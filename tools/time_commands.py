#!/usr/bin/env python3
"""Times every command on a small input and a large one, from the shell and from Python.

    tools/time_commands.py [--photons SMALL LARGE] [--python FOLDER] [COMMAND...]

A par file has one DMX term for every 33 photons. Searches have a fixed depth, so that their times
show the cost of the input. The exit status is 1 if a command's time grows faster than its input.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
FIRST_DAY, DAYS = 55000, 4500
PULSAR = f"--f0 30.3 --f1=-1e-14 --start {FIRST_DAY} --days {DAYS} --source-fraction 0.1"
BOX = "--f0 30.2:30.4 --f1=-2e-14:0 --sky-radius 0 --window 262144 --max-pairs 100000 --units 2"
PYTHON_BOX = "f0=(30.2, 30.4), f1=(-2e-14, 0), sky_radius=0, window=262144, max_pairs=100000"

# Each has its words for the shell, and its call in Python if it has one. Some need earlier ones.
CASES = {
    "simulate": (
        f"simulate --out other.fits --photons {{photons}} {PULSAR}",
        "simulate(photons={photons})",
    ),
    "inspect": ("inspect p.fits", "read('p.fits').barycentred()"),
    "fold": ("fold p.fits --par dmx.par --phases phases.csv", "fold('p.fits', par='dmx.par')"),
    "toas": ("toas p.fits --par dmx.par --out p.tim", ""),
    "refine": ("refine p.fits --par dmx.par --out refined", "refine('p.fits', par='dmx.par')"),
    "regions": (
        "plan p.fits --budget 1h --budget-device h100 --dry-run",
        "plan('p.fits', budget='1h', budget_device='h100')",
    ),
    "plan": (f"plan p.fits {BOX} --out plan", f"plan('p.fits', {PYTHON_BOX})"),
    "units": ("units plan --range 0:1 --out units", ""),
    "cost": ("cost plan/unit-00000.wu", ""),
    "submit": ("submit plan --slurm --dry-run", ""),
    "crunch": ("crunch plan", ""),
    "validate": ("validate plan/unit-00000.result --unit plan/unit-00000.wu", ""),
    "status": ("status plan", ""),
    "merge": ("merge plan --out merged", ""),
    "search": (f"search p.fits {BOX} --out found", f"search('p.fits', {PYTHON_BOX}, units=2)"),
    "survey": (f"survey sources.csv {BOX} --out survey", ""),
}


def seconds_of(command: list[str], folder: Path, python_path: str = "") -> float:
    start = time.perf_counter()
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": python_path},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} exited with {done.returncode}: {done.stderr}")
    return time.perf_counter() - start


def make_inputs(spinseek: str, folder: Path, photons: int) -> None:
    folder.mkdir()
    words = f"simulate --out p.fits --photons {photons} {PULSAR}".split()
    seconds_of([spinseek, *words], folder)
    terms = photons // 33
    lines = [(folder / "p.par").read_text(), "DM 10"]
    for i in range(1, terms + 1):
        first, last = (FIRST_DAY + DAYS * edge / terms for edge in (i - 1, i - 0.01))
        lines += [f"DMX_{i:04} 1e-4 1 1e-5", f"DMXR1_{i:04} {first}", f"DMXR2_{i:04} {last}"]
    (folder / "dmx.par").write_text("\n".join(lines) + "\n")
    (folder / "sources.csv").write_text("photons\np.fits\n")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("commands", nargs="*", metavar="COMMAND", help=", ".join(CASES))
    parser.add_argument("--photons", type=int, nargs=2, default=[5000, 100000])
    parser.add_argument("--spinseek", type=Path, default=ROOT / "build/spinseek")
    parser.add_argument("--python", type=Path, help="the folder that holds the Python package")
    arguments = parser.parse_args()
    if unknown := set(arguments.commands) - set(CASES):
        parser.error(f"there is no case {unknown.pop()}")
    spinseek = str(arguments.spinseek.resolve())
    small, large = arguments.photons

    print(f"| Seconds | {small:,} photons | {large:,} | From Python | {large:,} |")
    print("| --- | ---: | ---: | ---: | ---: |")
    status = 0
    with TemporaryDirectory() as scratch:
        folders = {photons: Path(scratch, str(photons)) for photons in (small, large)}
        for photons, folder in folders.items():
            make_inputs(spinseek, folder, photons)
        for name in arguments.commands or CASES:
            words, call = CASES[name]
            times = [
                seconds_of([spinseek, *words.format(photons=photons).split()], folder)
                for photons, folder in folders.items()
            ]
            if call and arguments.python:
                for photons, folder in folders.items():
                    script = f"import spinseek; spinseek.{call.format(photons=photons)}"
                    package = str(arguments.python.resolve())
                    times.append(seconds_of([sys.executable, "-c", script], folder, package))
            cells = [f"{seconds:.2f}" for seconds in times] + [""] * (4 - len(times))
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
            if times[1] / times[0] > large / small:
                print(f"{name} grows faster than its input", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
