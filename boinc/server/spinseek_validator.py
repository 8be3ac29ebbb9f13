#!/usr/bin/env python3
"""Both scripts of BOINC's script_validator.

With one file it scores the result's candidates again, against the unit that its job was sent.
With two it compares them. It exits with 0 for valid or equal, 1 for not, and 3 for "try again":
a volunteer must never lose credit through a fault of the server's.
"""

import subprocess
import sys
from pathlib import Path

from spinseek_project import BIN, PROJECT, job_of

VALID = 0
INVALID = 1
TRY_AGAIN = 3


def staged_unit(output: Path) -> str:
    command = [str(BIN / "dir_hier_path"), job_of(output).input_name]
    return subprocess.check_output(command, cwd=PROJECT, text=True).strip()


def judge(outputs: list[Path]) -> int:
    for output in outputs:
        try:
            output.open("rb").close()
        except FileNotFoundError:
            if not output.parent.is_dir():
                raise  # not a missing upload, but a missing upload folder
    command = [str(BIN / "spinseek"), "validate", *map(str, outputs)]
    if len(outputs) == 1:
        command += ["--unit", staged_unit(outputs[0])]
    status = subprocess.run(command, cwd=PROJECT, check=False).returncode
    return status if status in (VALID, INVALID) else TRY_AGAIN


def main() -> int:
    try:
        if len(sys.argv) not in (2, 3):
            raise ValueError("usage: spinseek_validator.py RESULT [OTHER]")
        return judge([Path(name).absolute() for name in sys.argv[1:]])
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"spinseek_validator: {error}", file=sys.stderr)
        return TRY_AGAIN


if __name__ == "__main__":
    sys.exit(main())
