"""The plans that the generator works from, each in a folder of spinseek_searches/."""

from __future__ import annotations

import hashlib
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spinseek_project import PROJECT, SPINSEEK, Job, download_path, write_whole

SEARCHES = PROJECT / "spinseek_searches"
# It is written last, so a folder without it is no plan yet.
TERMS = "terms.json"
# The scoring of the units that bin/spinseek makes, as its --version gives it.
SCORING = 3


def run_spinseek(*arguments: str) -> str:
    """Returns what it printed. A survey's table counts, even if one of its sources failed."""
    done = subprocess.run([SPINSEEK, *arguments], capture_output=True, text=True, check=False)
    if done.returncode != 0 and not done.stdout:
        raise ValueError(done.stderr.strip() or f"spinseek ended with status {done.returncode}")
    return done.stdout


def write_units(plan: Path, first: int, last: int, out: Path, *flags: str) -> None:
    run_spinseek("units", str(plan.absolute()), f"--range={first}:{last}", f"--out={out}", *flags)


def runs_of(numbers: Iterable[int]) -> Iterator[tuple[int, int]]:
    known = set(numbers)
    firsts = sorted(number for number in known if number - 1 not in known)
    lasts = sorted(number for number in known if number + 1 not in known)
    return ((first, lasts[i]) for i, first in enumerate(firsts))


def stage(name: str, contents: bytes) -> Path:
    path = download_path(name)
    if not path.exists() or path.read_bytes() != contents:
        write_whole(path, contents)
    return path


@dataclass(frozen=True)
class Plan:
    id: str
    units: int
    scoring: int  # that it was planned for
    terms: dict[str, str]  # create_work's flags, and the scoring that they were set for

    @property
    def shares_photons(self) -> bool:
        """A plan of scoring 1 gives only whole units."""
        return self.scoring > 1

    @property
    def is_held(self) -> bool:
        """Its application's hosts may be unable to read the units that would be made now."""
        return int(self.terms.get("scoring", self.scoring)) != SCORING

    @property
    def folder(self) -> Path:
        return SEARCHES / self.id

    @property
    def issued(self) -> int:
        """Every unit below this has had a job."""
        path = self.folder / "issued.txt"
        text = path.read_text(errors="replace").strip() if path.exists() else "0"
        if not (text.isascii() and text.isdigit() and int(text) <= self.units):
            raise ValueError(f"{path}: it is not a number of units; remove it")
        return int(text)

    def record_issued(self, count: int) -> None:
        write_whole(self.folder / "issued.txt", f"{count}\n".encode())

    @property
    def template(self) -> str:
        return (
            f"templates/spinseek_{self.id}_in" if self.shares_photons else "templates/spinseek_in"
        )

    def input_name(self, job: Job) -> str:
        return f"{job.name}.job" if self.shares_photons else f"{job.name}.wu"

    def stage_inputs(self, jobs: Sequence[Job]) -> None:
        """Makes whichever of their files are missing or damaged."""
        flags, suffix = (["--jobs"], "job") if self.shares_photons else ([], "wu")
        with tempfile.TemporaryDirectory(prefix="spinseek") as name:
            scratch = Path(name)
            for first, last in runs_of(job.number for job in jobs):
                write_units(self.folder, first, last, scratch, *flags)
            for job in jobs:
                made = scratch / f"unit-{job.number:05}.{suffix}"
                stage(self.input_name(job), made.read_bytes())
            if self.shares_photons and jobs:
                self.stage_shared(jobs[0].shared_name, (scratch / "shared.wu").read_bytes())

    def stage_shared(self, name: str, contents: bytes) -> None:
        """The template names this file, so create_work reads its sum and does not hash it."""
        path = stage(name, contents)
        digest = hashlib.md5(contents, usedforsecurity=False).hexdigest()
        write_whole(path.with_name(f"{path.name}.md5"), f"{digest} {len(contents)}\n".encode())
        template = (PROJECT / "templates/spinseek_job_in").read_text()
        write_whole(PROJECT / self.template, template.replace("@SHARED@", path.name).encode())


def read_plan(plan: Path) -> Plan:
    """Without terms."""
    path = plan / "plan.json"
    try:
        facts = json.loads(path.read_text())
        plan_id = f"{int(facts['search_id'], 16):016x}"
        return Plan(plan_id, int(facts["units"]), int(facts.get("scoring", 1)), {})
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path}: it is damaged, or not spinseek's") from error


def find_plan(plan_id: str) -> Plan | None:
    path = SEARCHES / plan_id / TERMS
    if not path.exists():
        return None
    found = read_plan(path.parent)
    try:
        found.terms.update(
            {name: str(value) for name, value in json.loads(path.read_text()).items()}
        )
    except (ValueError, AttributeError) as error:
        raise ValueError(f"{path}: it is damaged; add the search again") from error
    if "appname" not in found.terms:
        raise ValueError(f"{path}: it names no application; add the search again")
    return found


def plan_ids() -> list[str]:
    return sorted(path.parent.name for path in SEARCHES.glob(f"*/{TERMS}"))
