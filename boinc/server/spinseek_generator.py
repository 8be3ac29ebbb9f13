#!/usr/bin/env python3
"""The work generator: keeps a cushion of jobs from the plans that were added to it.

It may be killed at any moment. A unit's job has a fixed name, and is made only if the database, the
kept results and the list of failures all lack it.
"""

from __future__ import annotations

import argparse
import fcntl
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from spinseek_database import existing, waiting_jobs
from spinseek_jobs import Cost, as_flags, declare_terms, job_terms, positive, read_units
from spinseek_project import BIN, CANCELLED, PROJECT, STOP_TRIGGER, Job, failures, write_whole
from spinseek_searches import (
    SCORING,
    SEARCHES,
    TERMS,
    Search,
    find_search,
    read_plan,
    search_ids,
    write_units,
)

JOBS_AT_ONCE = 1000
SAMPLED_UNITS = 8
FAULTS = (OSError, ValueError, subprocess.CalledProcessError)


def log(text: str) -> None:
    print(time.strftime("%Y-%m-%d %H:%M:%S"), text, file=sys.stderr, flush=True)


def mean_cost(plan: Path, search: Search) -> Cost:
    """A plan's units are cut to take equally long, so all are paid alike."""
    numbers = {(2 * i + 1) * search.units // (2 * SAMPLED_UNITS) for i in range(SAMPLED_UNITS)}
    with tempfile.TemporaryDirectory(prefix="spinseek") as scratch:
        for number in numbers:
            write_units(plan, number, number, Path(scratch))
        costs = [cost for _, cost in read_units(list(Path(scratch).glob("*.wu")))]
    return Cost(
        sum(cost.flops for cost in costs) / len(costs),
        max(cost.memory_bytes for cost in costs),
        max(cost.file_bytes for cost in costs),
    )


def add(arguments: argparse.Namespace) -> int:
    """Adding a plan again changes the terms of its later jobs."""
    search = read_plan(arguments.plan)
    waiting_jobs(arguments.app)  # which fails if there is no such application
    terms = job_terms(mean_cost(arguments.plan, search), arguments) | {"scoring": str(SCORING)}
    for name in "plan.json", "plan.bin":
        if not (search.folder / name).exists():
            write_whole(search.folder / name, (arguments.plan / name).read_bytes())
    write_whole(search.folder / TERMS, json.dumps(terms, indent=2).encode() + b"\n")
    print(f"search {search.id}: {search.units} units, each for {terms['credit']} credit")
    return 0


def unmade(jobs: Sequence[Job]) -> list[Job]:
    """The database is asked first, since it forgets a job only after the assimilator has it."""
    present = existing(jobs)
    failed = failures()
    return [
        job for job in jobs if not (job in present or job in failed or job.kept_result.exists())
    ]


def create(search: Search, wanted: Sequence[Job], lock: IO[str]) -> None:
    jobs = unmade(wanted)
    if not jobs:
        return
    if search.is_held:
        raise ValueError(
            f"search {search.id} is of an earlier scoring, and gets no more jobs until"
            f" 'add {search.folder} --app NAME' names an application of this release"
        )
    search.stage_inputs(jobs)
    terms = {name: value for name, value in search.terms.items() if name != "scoring"}
    flags = as_flags(terms | {"wu_template": search.template})
    # If this process is killed, create_work still reads whole lines, and holds the lock to its end.
    with tempfile.TemporaryFile("w+") as lines:
        lines.writelines(f"--wu_name {job.name} {search.input_name(job)}\n" for job in jobs)
        lines.seek(0)
        command = [str(BIN / "create_work"), *flags, "--stdin"]
        subprocess.run(command, cwd=PROJECT, stdin=lines, pass_fds=[lock.fileno()], check=True)
    log(f"created {len(jobs)} jobs, from {jobs[0].name} to {jobs[-1].name}")


def send_again(search: Search, attempts: int, lock: IO[str]) -> None:
    failed = failures()
    jobs = [
        job.successor
        for job, mask in failed.items()
        if job.search == search.id and job.attempt < attempts and not mask & CANCELLED
    ]
    jobs = [job for job in jobs if job not in failed and not job.kept_result.exists()]
    for start in range(0, len(jobs), JOBS_AT_ONCE):
        create(search, jobs[start : start + JOBS_AT_ONCE], lock)


def issue(search: Search, count: int, lock: IO[str]) -> None:
    end = min(search.issued + count, search.units)
    while (first := search.issued) < end and not STOP_TRIGGER.exists():
        numbers = range(first, min(first + JOBS_AT_ONCE, end))
        create(search, [Job(search.id, number) for number in numbers], lock)
        search.record_issued(numbers.stop)


def top_up(arguments: argparse.Namespace, lock: IO[str]) -> bool:
    """Whether all went well. One search's fault does not hold up the others."""
    faults = []

    def attempt(work: Callable[[], None]) -> None:
        try:
            work()
        except FAULTS as error:
            log(f"spinseek_generator: {error}")
            faults.append(error)

    unfinished: dict[str, list[Search]] = {}

    def review(name: str) -> None:
        if search := find_search(name):
            send_again(search, arguments.attempts, lock)
            if search.issued < search.units:
                unfinished.setdefault(search.terms["appname"], []).append(search)

    def share_out(app: str, searches: list[Search]) -> None:
        each = -((waiting_jobs(app) - arguments.cushion) // len(searches))
        for search in searches:
            attempt(partial(issue, search, each, lock))

    for name in search_ids():
        attempt(partial(review, name))
    for app, searches in unfinished.items():
        attempt(partial(share_out, app, searches))
    return not faults


def run(arguments: argparse.Namespace) -> int:
    SEARCHES.mkdir(exist_ok=True)
    with (SEARCHES / "generator.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            log("waiting for another generator to end")
            fcntl.flock(lock, fcntl.LOCK_EX)
        while not STOP_TRIGGER.exists():
            went_well = top_up(arguments, lock)
            if arguments.once:
                return 0 if went_well else 1
            time.sleep(arguments.interval)
    log(f"stopping, because {STOP_TRIGGER} exists")
    return 0


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    adding = commands.add_parser("add", help="copy a plan into the project")
    adding.add_argument("plan", type=Path, help="the folder that 'spinseek plan' wrote")
    declare_terms(adding)
    daemon = commands.add_parser("run", help="the daemon")
    daemon.add_argument("--cushion", type=count, default=1000, help="jobs to keep waiting")
    daemon.add_argument("--attempts", type=count, default=3, help="the most jobs for one unit")
    daemon.add_argument("--interval", type=positive, default=10, help="seconds between looks")
    daemon.add_argument("--once", action="store_true", help="fill the cushion, and end")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    try:
        return add(arguments) if arguments.command == "add" else run(arguments)
    except FAULTS as error:
        print(f"spinseek_generator: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
