#!/usr/bin/env python3
"""Lays out spinseek_boinc and its libraries as app versions, for BOINC's update_versions."""

import argparse
import hashlib
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

HERE = Path(__file__).resolve().parent
PLAN_CLASSES = HERE.parent.parent / "config" / "plan_class_spec.xml"

# Every host has its own of these, and its GPU driver depends on them.
HOST_LIBRARY = re.compile(r"(libc|libm|libdl|librt|libpthread|libgcc_s|libstdc\+\+|libcuda)\.so")


def needed_libraries(program: Path) -> dict[str, Path]:
    """By the name that the loader asks for."""
    listing = subprocess.check_output(["ldd", str(program)], text=True)
    if missing := re.findall(r"(\S+) => not found", listing):
        raise ValueError(f"{program}: it needs {missing[0]}, which this machine lacks")
    found = re.findall(r"(\S+) => (/.*) \(0x", listing)
    return {name: Path(path) for name, path in found if not HOST_LIBRARY.match(name)}


def add_file(folder: Path, source: Path, name: str) -> str:
    """BOINC never lets a file name change its contents, so the name includes their hash."""
    physical_name = f"{name}_{hashlib.sha256(source.read_bytes()).hexdigest()[:12]}"
    shutil.copy(source, folder / physical_name)
    return physical_name


def lay_out(folder: Path, program: Path, libraries: dict[str, Path]) -> None:
    folder.mkdir(parents=True)
    version = ET.parse(HERE / "version.xml")
    for name in version.iter("physical_name"):
        name.text = add_file(folder, program, "spinseek_boinc")
    # The client copies these into the task's slot, which it puts on the library path.
    for logical_name, path in sorted(libraries.items()):
        entry = ET.SubElement(version.getroot(), "file")
        ET.SubElement(entry, "physical_name").text = add_file(folder, path, logical_name)
        ET.SubElement(entry, "logical_name").text = logical_name
        ET.SubElement(entry, "copy_file")
    ET.indent(version)
    version.write(folder / "version.xml")


def main() -> int:
    classes = [name.text for name in ET.parse(PLAN_CLASSES).iter("name")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built spinseek_boinc")
    parser.add_argument("app", type=Path, help="the project's apps/spinseek")
    parser.add_argument("version", help="BOINC's number for it, such as 1.00")
    parser.add_argument("--platform", default="x86_64-pc-linux-gnu")
    parser.add_argument("--plan-class", action="append", help=f"default: each of {classes}")
    arguments = parser.parse_args()
    if not re.fullmatch(r"[0-9]+\.[0-9]{2}", arguments.version):
        parser.error(f"the version '{arguments.version}' is not like 1.00")
    try:
        libraries = needed_libraries(arguments.program.resolve(strict=True))
        for plan_class in arguments.plan_class or classes:
            folder = arguments.app / arguments.version / f"{arguments.platform}__{plan_class}"
            lay_out(folder, arguments.program, libraries)
            print(folder)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"make_app_version: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
