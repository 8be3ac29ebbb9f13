"""What the server's scripts share: where the project keeps things, and how its jobs are named."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

# The scripts are installed in the project's bin/, perhaps as links, and daemons start them from
# another folder.
BIN = Path(os.path.abspath(sys.argv[0])).parent
PROJECT = BIN.parent
SPINSEEK = str(BIN / "spinseek")
RESULTS = PROJECT / "spinseek_results"
FAILED = RESULTS / "failed.txt"
# For each job that is not yet assimilated, a copy of a result that the photons bore out.
CHECKED = PROJECT / "spinseek_checked"
STOP_TRIGGER = PROJECT / "stop_daemons"

# The bit of a job's error mask that BOINC sets when an administrator cancels it.
CANCELLED = 16


class Job(NamedTuple):
    """One attempt at one work unit of one search."""

    search: str
    number: int
    attempt: int = 1

    @property
    def name(self) -> str:
        suffix = f"_try{self.attempt}" if self.attempt > 1 else ""
        return f"spinseek_{self.search}_{self.number}{suffix}"

    @property
    def kept_result(self) -> Path:
        return RESULTS / self.search / f"{self.number}.result"

    @property
    def shared_name(self) -> str:
        """The file with the photons, which a host keeps for all of the search's jobs."""
        return f"spinseek_{self.search}_shared.wu"

    @property
    def successor(self) -> Job:
        return self._replace(attempt=self.attempt + 1)


def parse_job(name: str) -> Job | None:
    """From the name of a job, or of a file that starts with it."""
    match = re.match(r"spinseek_([0-9a-f]{16})_([0-9]+)(?:_try([0-9]+))?(?:_|$)", name)
    return Job(match[1], int(match[2]), int(match[3] or 1)) if match else None


def job_of(output: Path) -> Job:
    """The job that an uploaded file was meant to answer. The server chose the file's name."""
    job = parse_job(output.name)
    if job is None:
        raise ValueError(f"{output}: it is not named like the output of a spinseek job")
    return job


def failures() -> dict[Job, int]:
    """The jobs that failed for good, with their error masks."""
    text = FAILED.read_text(errors="replace") if FAILED.exists() else ""
    notes = re.findall(r"^([0-9]+) (\S+) .*\n", text, re.MULTILINE)
    return {job: int(mask) for mask, name in notes if (job := parse_job(name))}


@cache
def config_text() -> str:
    return re.sub(r"<!--.*?-->", "", (PROJECT / "config.xml").read_text(), flags=re.DOTALL)


def setting(name: str, default: str | None = None) -> str:
    """From config.xml. BOINC reads files that XML's parsers refuse."""
    match = re.search(rf"<{name}>(.*?)</{name}>", config_text(), re.DOTALL)
    if match:
        return match[1].strip()
    if default is None:
        raise ValueError(f"{PROJECT / 'config.xml'}: it has no <{name}>")
    return default


def download_path(name: str) -> Path:
    """Where BOINC's dir_hier_path puts an input file."""
    folder, fanout = Path(setting("download_dir")), int(setting("uldl_dir_fanout", "0"))
    if fanout == 0:
        return folder / name
    digest = hashlib.md5(name.encode(), usedforsecurity=False).hexdigest()
    return folder / f"{int(digest[1:8], 16) % fanout:x}" / name


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_whole(path: Path, contents: bytes) -> None:
    """Afterwards the path has its old contents or all of the new, even after a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    with draft.open("wb") as file:
        file.write(contents)
        file.flush()
        os.fsync(file.fileno())
    if path.exists():
        os.chmod(draft, path.stat().st_mode)
    draft.replace(path)
    sync_folder(path.parent)


def append_line(path: Path, line: str) -> None:
    """It starts a line of its own, even after one that a full disk cut short."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        size = file.seek(0, os.SEEK_END)
        is_torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write(b"\n" * is_torn + line.encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
