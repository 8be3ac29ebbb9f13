#!/usr/bin/env python3
"""Packs spinseek_boinc twice: for a project's server, and for a volunteer's anonymous platform."""

import argparse
import io
import re
import subprocess
import sys
import tarfile
import time
import zipfile
from pathlib import Path

from app_files import ROOT, Application, gather, gather_arm, gather_macos, gather_windows
from boinc_xml import app_info_xml, as_bytes, plan_classes, version_xml

SERVER_FOLDERS = {".py": "bin", ".sh": "bin", ".inc": "html/project", "": "templates"}


def project_files(applications: list[Application], app_version: str) -> dict[str, bytes]:
    """By their places in a project's folder."""
    files = {"spinseek_plan_classes.xml": as_bytes(plan_classes(*applications))}
    for path in sorted((ROOT / "boinc/server").glob("spinseek_*")):
        files[f"{SERVER_FOLDERS[path.suffix]}/{path.name}"] = path.read_bytes()
    for application in applications:
        for name in plan_classes(application).iter("name"):
            folder = f"apps/spinseek/{app_version}/{application.platform.name}__{name.text}"
            files[f"{folder}/version.xml"] = version_xml(application)
            files |= {f"{folder}/{file.physical_name}": file.contents for file in application.files}
    return files


def volunteer_files(application: Application, app_version: str) -> dict[str, bytes]:
    files = {"app_info.xml": app_info_xml(application, int(app_version.replace(".", "")))}
    return files | {file.physical_name: file.contents for file in application.files}


def write_archive(path: Path, files: dict[str, bytes]) -> None:
    """It lists no folders, so that unpacking leaves the owner and mode of those that exist."""
    first_names: dict[bytes, str] = {}
    with tarfile.open(path, "w:gz") as archive:
        for name, contents in files.items():
            entry = tarfile.TarInfo(name)
            entry.mtime = int(time.time())
            entry.mode = 0o755 if contents.startswith((b"#!", b"\x7fELF", b"\xcf\xfa")) else 0o644
            first_name = first_names.setdefault(contents, name)
            if first_name == name or name.endswith(".xml"):
                entry.size = len(contents)
            else:
                entry.type, entry.linkname = tarfile.LNKTYPE, first_name
            archive.addfile(entry, io.BytesIO(contents))


def write_zip(path: Path, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)


def write_archives(applications: list[Application], app_version: str, out: Path) -> None:
    archives = {"project.tar.gz": project_files(applications, app_version)}
    for application in applications:
        if application.platform.bundle in archives:
            raise ValueError(f"two of the programs are for {application.platform.name}")
        archives[application.platform.bundle] = volunteer_files(application, app_version)
    out.mkdir(parents=True, exist_ok=True)
    for kind, files in archives.items():
        path = out / f"spinseek-{applications[0].version}-boinc-{kind}"
        (write_zip if path.suffix == ".zip" else write_archive)(path, files)
        print(path)


def describe(application: Application) -> str:
    megabytes = sum(len(file.contents) for file in application.files) / 1e6
    needs = ", needs glibc {}.{},".format(*application.glibc) if application.glibc else ""
    cuda = "no CUDA" if application.cuda_major is None else f"CUDA {application.cuda_major}"
    platform = application.platform.name
    return f"An app version for {platform} is {megabytes:.1f} MB{needs} and has {cuda}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built spinseek_boinc")
    parser.add_argument("out", type=Path, help="the folder for the archives")
    parser.add_argument("--windows", type=Path, help="spinseek_boinc.exe, in its build's folder")
    parser.add_argument("--arm", type=Path, help="the program for Arm Linux, in its build's folder")
    parser.add_argument(
        "--macos",
        type=Path,
        action="append",
        default=[],
        help="the program for a kind of Mac, with licenses/ beside it; may be given twice",
    )
    parser.add_argument("--app-version", default="1.00", help="BOINC's number for it (1.00)")
    parser.add_argument("--licenses", type=Path, help="default: licenses/ beside the program")
    arguments = parser.parse_args()
    if not re.fullmatch(r"[0-9]+\.[0-9]{2}", arguments.app_version):
        parser.error(f"the version '{arguments.app_version}' is not like 1.00")
    try:
        program = arguments.program.resolve(strict=True)
        applications = [gather(program, arguments.licenses or program.parent / "licenses")]
        version = applications[0].version
        if arguments.windows:
            applications.append(gather_windows(arguments.windows, version))
        if arguments.arm:
            applications.append(gather_arm(arguments.arm, version))
        applications += [gather_macos(each, version) for each in arguments.macos]
        write_archives(applications, arguments.app_version, arguments.out)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"make_boinc: {error}", file=sys.stderr)
        return 2
    print(*map(describe, applications), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
