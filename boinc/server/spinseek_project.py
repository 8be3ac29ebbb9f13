"""What the server's scripts share: where the project is, and how its jobs are named."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

# The scripts are installed in the project's bin/, perhaps as links, and daemons start them from
# another folder.
BIN = Path(os.path.abspath(sys.argv[0])).parent
PROJECT = BIN.parent


@dataclass(frozen=True)
class Job:
    """One work unit of one search."""

    search: str
    number: int

    @property
    def name(self) -> str:
        return f"spinseek_{self.search}_{self.number}"

    @property
    def input_name(self) -> str:
        return f"{self.name}.wu"


def job_of(output: Path) -> Job:
    """The job that an uploaded file was meant to answer. The server chose the file's name."""
    match = re.match(r"spinseek_([0-9a-f]{16})_([0-9]+)_", output.name)
    if not match:
        raise ValueError(f"{output}: it is not named like the output of a spinseek job")
    return Job(match[1], int(match[2]))
