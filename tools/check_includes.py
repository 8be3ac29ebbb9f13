#!/usr/bin/env python3
"""Checks that includes run one way, in the files named or else in the whole tree.

Run it from the tree's root. It prints each fault, and exits with 1 if there is any.
"""

import posixpath
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# Lowest first. A file may include its own folder and those of lower levels.
LEVELS = [
    ["base"],
    ["kernels"],
    ["app/timing"],
    ["app/table"],
    ["app/photons"],
    ["app/space"],
    ["app/screen"],
    ["app/follow_up"],
    ["app/unit"],
    ["app/synthetic", "app/task"],
    ["app/run"],
    ["app/statistics"],
    ["app/plan"],
    ["app/bench", "app/merge"],
    ["app/fit"],
    ["app/verdict"],
    ["app/report"],
    ["app/cluster", "app/version"],
    ["app/folder"],
    ["app/request"],
    ["app/api/cruncher"],
    ["app/api"],
    ["app/terminal"],
    ["app/cli"],
    ["boinc"],
    ["packaging", "python", "tools"],
    ["tests"],
]
LEVEL_OF = {folder: level for level, folders in enumerate(LEVELS) for folder in folders}
# Their subfolders count as themselves. Any other subfolder needs a place of its own above.
WITH_SUBFOLDERS = {"kernels", "app/photons", "packaging", "tests"}
# What is here only compiles other people's libraries.
NOT_OURS = {"cmake"}

ASTRONOMY = {"app/timing", "app/table", "app/photons"}
VOLUNTEER = (
    "app/space/",
    "app/screen/",
    "app/follow_up/",
    "app/unit/",
    "app/synthetic/",
    "app/task/",
    "app/run/",
    "app/bench/",
    "app/api/cruncher/",
    "app/terminal/",
    "boinc/",
)

SUFFIXES = {".h", ".cpp", ".cu", ".cuh", ".cl"}
ROOTS = {folder.split("/")[0] for folder in LEVEL_OF}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')


def folder_of(path: str) -> str | None:
    """Returns the folder of LEVELS that holds this file."""
    parents = (folder for folder in WITH_SUBFOLDERS if path.startswith(folder + "/"))
    folder = next(parents, posixpath.dirname(path))
    return folder if folder in LEVEL_OF else None


def includes(file: str) -> Iterator[tuple[int, str]]:
    """Yields the project's files that this one includes, as line numbers and paths."""
    lines = Path(file).read_text(encoding="utf-8", errors="replace").split("\n")
    for number, line in enumerate(lines, 1):
        if match := INCLUDE.match(line):
            beside = posixpath.join(posixpath.dirname(file), match[2])
            is_beside = match[1] == '"' and Path(beside).is_file()
            path = posixpath.normpath(beside if is_beside else match[2])
            if "/" in path and path.split("/")[0] in ROOTS and (match[1] == '"' or is_ours(path)):
                yield number, path


def is_ours(path: str) -> bool:
    """Libraries share names with our folders: BOINC's own headers are <boinc/...>."""
    return Path(path).is_file()


def objection(file: str, folder: str, included: str) -> str | None:
    other = folder_of(included)
    if other is None:
        return "its folder has no place in the order"
    if other == folder:
        return None
    if LEVEL_OF[other] >= LEVEL_OF[folder]:
        return f"{other} is not below {folder}"
    if other in ASTRONOMY and file.startswith(VOLUNTEER):
        return "the volunteer's executable links no astronomy library"
    return None


def faults(file: str) -> Iterator[str]:
    folder = folder_of(file)
    if folder is None:
        yield f"{file}: its folder has no place in the order; add it to tools/check_includes.py"
        return
    for number, included in includes(file):
        if reason := objection(file, folder, included):
            yield f"{file}:{number}: may not include {included}: {reason}"


def whole_tree() -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    return subprocess.run(
        command, stdout=subprocess.PIPE, text=True, check=True
    ).stdout.splitlines()


def is_source(file: str) -> bool:
    path = Path(file)
    return path.suffix in SUFFIXES and path.parts[0] not in NOT_OURS and path.is_file()


def main(arguments: list[str]) -> int:
    files = [posixpath.relpath(file) for file in arguments or whole_tree()]
    found = [fault for file in filter(is_source, files) for fault in faults(file)]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
