#!/usr/bin/env python3
"""Hands a plan's work units to a BOINC project: stages each file and creates its job.

Run again with the same units, it goes on where it stopped.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from spinseek_project import BIN, PROJECT, Job

STAGED = PROJECT / "spinseek_staged.txt"

# BOINC's own rate: 200 for a day at one GFLOPS.
CREDIT_PER_FLOP = 200 / (86400 * 1e9)

# The client aborts a task after rsc_fpops_bound over the device's peak speed. A library FFT or
# --gpu-duty can each be 100 times below the peak, and a tiny unit still has to start up. Hangs are
# the watchdog's business.
BOUND_FACTOR = 2000
LEAST_BOUND = 1e17

# For the libraries in the slot, the checkpoints, the result and the log.
DISK_BYTES = 100 << 20


@dataclass(frozen=True)
class Unit:
    path: Path
    job: Job
    flops: float
    host_bytes: int


def read_unit(path: Path) -> Unit:
    """This also checks that the file is whole."""
    command = [str(BIN / "spinseek"), "cost", "--json", str(path.absolute())]
    (cost,) = json.loads(subprocess.check_output(command))
    return Unit(path, Job(cost["search"], cost["number"]), cost["flops"], cost["host_bytes"])


def create_work_flags(unit: Unit, arguments: argparse.Namespace) -> list[str]:
    flags = {
        "appname": arguments.app,
        "wu_name": unit.job.name,
        "wu_template": "templates/spinseek_in",
        "result_template": "templates/spinseek_out",
        "batch": arguments.batch,
        "delay_bound": round(arguments.days * 86400),
        "rsc_fpops_est": f"{unit.flops:.4g}",
        "rsc_fpops_bound": f"{max(BOUND_FACTOR * unit.flops, LEAST_BOUND):.4g}",
        "rsc_memory_bound": unit.host_bytes,
        "rsc_disk_bound": DISK_BYTES + unit.path.stat().st_size,
        "credit": f"{unit.flops * CREDIT_PER_FLOP * arguments.credit_scale:.4g}",
    }
    return [word for name, value in flags.items() for word in (f"--{name}", str(value))]


def stage(unit: Unit, flags: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copyfile(unit.path, Path(folder) / unit.job.input_name)
        subprocess.run([str(BIN / "stage_file"), "--copy", str(copy)], cwd=PROJECT, check=True)
    command = [str(BIN / "create_work"), *flags, unit.job.input_name]
    subprocess.run(command, cwd=PROJECT, check=True)
    with STAGED.open("a") as file:
        print(unit.job.name, file=file)


def positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise ValueError(text)
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("units", nargs="+", type=Path, help="a plan's folder, or .wu files")
    parser.add_argument("--app", default="spinseek", help="the application's name in project.xml")
    parser.add_argument("--batch", type=int, default=0, help="BOINC's batch id")
    parser.add_argument("--days", type=positive, default=7, help="until the deadline")
    parser.add_argument("--credit-scale", type=positive, default=1, help="multiplies the credit")
    parser.add_argument("--dry-run", action="store_true", help="only print the jobs")
    return parser.parse_args()


def unit_files(named: Path) -> list[Path]:
    paths = sorted(named.glob("*.wu")) if named.is_dir() else [named]
    if not paths:
        raise ValueError(f"{named}: it holds no .wu files")
    return paths


def main() -> int:
    arguments = parse_arguments()
    try:
        units = [read_unit(path) for named in arguments.units for path in unit_files(named)]
        known = set(STAGED.read_text().split()) if STAGED.exists() else set()
        new = {unit.job: unit for unit in units if unit.job.name not in known}
        for unit in new.values():
            flags = create_work_flags(unit, arguments)
            if arguments.dry_run:
                print("create_work", *flags, unit.job.input_name)
            else:
                stage(unit, flags)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"spinseek_stage: {error}", file=sys.stderr)
        return 1
    print(f"{len(new)} new jobs; {len(units) - len(new)} were staged before", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
