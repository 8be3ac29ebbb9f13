#!/usr/bin/env python3
"""The work generator: keeps a cushion of jobs from the searches that were added to it.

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
from spinseek_plans import SCORING, SEARCHES, TERMS, Plan, read_plan, write_units
from spinseek_project import BIN, CANCELLED, PROJECT, STOP_TRIGGER, Job, failures, write_whole
from spinseek_searches import Search, all_searches, find_search, name_for, read_folder

JOBS_AT_ONCE = 1000
SAMPLED_UNITS = 8
FAULTS = (OSError, ValueError, subprocess.CalledProcessError)


def log(text: str) -> None:
    print(time.strftime("%Y-%m-%d %H:%M:%S"), text, file=sys.stderr, flush=True)


def mean_cost(folder: Path, plan: Plan) -> Cost:
    """A plan's units are cut to take equally long, so all are paid alike."""
    numbers = {(2 * i + 1) * plan.units // (2 * SAMPLED_UNITS) for i in range(SAMPLED_UNITS)}
    with tempfile.TemporaryDirectory(prefix="spinseek") as scratch:
        for number in numbers:
            write_units(folder, number, number, Path(scratch))
        costs = [cost for _, cost in read_units(list(Path(scratch).glob("*.wu")))]
    return Cost(
        sum(cost.flops for cost in costs) / len(costs),
        max(cost.memory_bytes for cost in costs),
        max(cost.file_bytes for cost in costs),
    )


def add(arguments: argparse.Namespace) -> int:
    """Adding a search again changes the terms of its later jobs."""
    given = read_folder(arguments.folder)
    waiting_jobs(arguments.app)  # which fails if there is no such application
    if len({part.plan_id for part in given.parts}) < len(given.parts):
        raise ValueError(f"{given.folder}: two of its sources are the same search; remove one")
    name = name_for(given, arguments.name)
    plans = {
        given.folder / part.folder: read_plan(given.folder / part.folder) for part in given.parts
    }
    terms = {
        folder: job_terms(mean_cost(folder, plan), arguments) | {"scoring": str(SCORING)}
        for folder, plan in plans.items()
    }
    for folder, plan in plans.items():
        for file in "plan.json", "plan.bin":
            if not (plan.folder / file).exists():
                write_whole(plan.folder / file, (folder / file).read_bytes())
    # The list comes before the terms, or the daemon would take each plan for a search of its own.
    search = given.copy_as(name)
    for folder, plan in plans.items():
        write_whole(plan.folder / TERMS, json.dumps(terms[folder], indent=2).encode() + b"\n")
    if search.state == "removed":
        search.set_state("running")
    units = sum(plan.units for plan in plans.values())
    credit = sum(plan.units * float(terms[folder]["credit"]) for folder, plan in plans.items())
    print(f"search {name}: {units} units, for {credit:.4g} credit in all; it is {search.state}")
    return 0


def change_state(arguments: argparse.Namespace) -> int:
    search = find_search(arguments.name, all_searches())
    search.set_state(arguments.state)
    print(f"search {search.name} is {arguments.state}")
    return 0


def unmade(jobs: Sequence[Job]) -> list[Job]:
    """The database is asked first, since it forgets a job only after the assimilator has it."""
    present = existing(jobs)
    failed = failures()
    return [
        job for job in jobs if not (job in present or job in failed or job.kept_result.exists())
    ]


def create(plan: Plan, wanted: Sequence[Job], lock: IO[str]) -> None:
    jobs = unmade(wanted)
    if not jobs:
        return
    if plan.is_held:
        raise ValueError(
            f"search {plan.id} is of an earlier scoring, and gets no more jobs until"
            f" 'add {plan.folder} --app NAME' names an application of this release"
        )
    plan.stage_inputs(jobs)
    terms = {name: value for name, value in plan.terms.items() if name != "scoring"}
    flags = as_flags(terms | {"wu_template": plan.template})
    # If this process is killed, create_work still reads whole lines, and holds the lock to its end.
    with tempfile.TemporaryFile("w+") as lines:
        lines.writelines(f"--wu_name {job.name} {plan.input_name(job)}\n" for job in jobs)
        lines.seek(0)
        command = [str(BIN / "create_work"), *flags, "--stdin"]
        subprocess.run(command, cwd=PROJECT, stdin=lines, pass_fds=[lock.fileno()], check=True)
    log(f"created {len(jobs)} jobs, from {jobs[0].name} to {jobs[-1].name}")


def send_again(plan: Plan, failed: dict[Job, int], attempts: int, lock: IO[str]) -> None:
    jobs = [
        job.successor
        for job, mask in failed.items()
        if job.search == plan.id and job.attempt < attempts and not mask & CANCELLED
    ]
    jobs = [job for job in jobs if job not in failed and not job.kept_result.exists()]
    for start in range(0, len(jobs), JOBS_AT_ONCE):
        create(plan, jobs[start : start + JOBS_AT_ONCE], lock)


def issue(search: Search, count: int, lock: IO[str]) -> None:
    for plan in search.plans():
        while count > 0 and (first := plan.issued) < plan.units and not STOP_TRIGGER.exists():
            numbers = range(first, min(first + JOBS_AT_ONCE, first + count, plan.units))
            create(plan, [Job(plan.id, number) for number in numbers], lock)
            plan.record_issued(numbers.stop)
            count -= len(numbers)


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

    def review(search: Search) -> None:
        plans = search.plans() if search.state == "running" else []
        failed = failures()
        for plan in plans:
            send_again(plan, failed, arguments.attempts, lock)
        if any(plan.issued < plan.units for plan in plans):
            unfinished.setdefault(plans[0].terms["appname"], []).append(search)

    def review_all() -> None:
        for search in all_searches():
            attempt(partial(review, search))

    def share_out(app: str, searches: list[Search]) -> None:
        each = -((waiting_jobs(app) - arguments.cushion) // len(searches))
        for search in searches:
            attempt(partial(issue, search, each, lock))

    attempt(review_all)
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
    adding = commands.add_parser("add", help="copy a search or a survey into the project")
    adding.add_argument("folder", type=Path, help="that 'spinseek plan' or 'survey --plan' wrote")
    adding.add_argument("--name", help="what to call it; default: the folder's name")
    adding.set_defaults(action=add)
    declare_terms(adding)
    for command, state, effect in (
        ("pause", "paused", "make no jobs for a search, for now"),
        ("resume", "running", "make jobs for it again"),
        ("remove", "removed", "end a search; its jobs are still paid, and its results stay"),
    ):
        changing = commands.add_parser(command, help=effect)
        changing.add_argument("name", help="the search's name or id")
        changing.set_defaults(action=change_state, state=state)
    daemon = commands.add_parser("run", help="the daemon")
    daemon.set_defaults(action=run)
    daemon.add_argument("--cushion", type=count, default=1000, help="jobs to keep waiting")
    daemon.add_argument("--attempts", type=count, default=3, help="the most jobs for one unit")
    daemon.add_argument("--interval", type=positive, default=10, help="seconds between looks")
    daemon.add_argument("--once", action="store_true", help="fill the cushion, and end")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    try:
        return int(arguments.action(arguments))
    except FAULTS as error:
        print(f"spinseek_generator: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
