"""What a job asks of a host and pays it, as the flags of BOINC's create_work."""

from __future__ import annotations

import argparse
import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spinseek_project import SPINSEEK, Job

# BOINC's own rate: 200 for a day at one GFLOPS.
CREDIT_PER_FLOP = 200 / (86400 * 1e9)

# The client aborts a task after rsc_fpops_bound over the device's speed. A library FFT or
# --gpu-duty can each be 100 times below that, and a tiny unit still has to start up. Hangs are
# the watchdog's business.
BOUND_FACTOR = 2000
LEAST_BOUND = 1e17

# For the libraries in the slot, the checkpoints, the result and the log.
DISK_BYTES = 100 << 20


@dataclass(frozen=True)
class Cost:
    flops: float
    memory_bytes: int
    file_bytes: int


def read_units(paths: Sequence[Path]) -> list[tuple[Job, Cost]]:
    """This also checks that the files are whole."""
    command = [SPINSEEK, "cost", "--json", *(str(path.absolute()) for path in paths)]
    costs = json.loads(subprocess.check_output(command))
    return [
        (
            Job(cost["search"], cost["number"]),
            Cost(cost["flops"], cost["least_host_bytes"], paths[i].stat().st_size),
        )
        for i, cost in enumerate(costs)
    ]


def positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise ValueError(text)
    return float(text)


def declare_terms(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--app", default="spinseek", help="the application's name in project.xml")
    parser.add_argument("--batch", type=int, default=0, help="BOINC's batch id")
    parser.add_argument("--days", type=positive, default=7, help="until the deadline")
    parser.add_argument("--credit-scale", type=positive, default=1, help="multiplies the credit")


def job_terms(cost: Cost, arguments: argparse.Namespace) -> dict[str, str]:
    return {
        "appname": arguments.app,
        "result_template": "templates/spinseek_out",
        "batch": str(arguments.batch),
        "delay_bound": str(round(arguments.days * 86400)),
        "rsc_fpops_est": f"{cost.flops:.4g}",
        "rsc_fpops_bound": f"{max(BOUND_FACTOR * cost.flops, LEAST_BOUND):.4g}",
        "rsc_memory_bound": str(cost.memory_bytes),
        "rsc_disk_bound": str(DISK_BYTES + cost.file_bytes),
        "credit": f"{cost.flops * CREDIT_PER_FLOP * arguments.credit_scale:.4g}",
    }


def as_flags(terms: dict[str, str]) -> list[str]:
    return [word for name, value in terms.items() for word in (f"--{name}", value)]
