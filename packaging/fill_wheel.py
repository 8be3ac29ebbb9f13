#!/usr/bin/env python3
"""Adds its libraries and their licences to a wheel of spinseek, and writes it into a folder.

Usage: fill_wheel.py WHEEL CFITSIO_FOLDER OUT_FOLDER
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from libraries import OLDEST_GLIBC, library_licenses, needed_libraries

# auditwheel refuses a wheel that asks for any symbol that is newer than this tag allows.
TAG = "manylinux_{}_{}_{}".format(*OLDEST_GLIBC, platform.machine())


def run(module: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)


def add_licenses(package: Path, cfitsio: Path) -> None:
    libraries = needed_libraries(package / "libspinseek.so").values()
    from_debian = [path for path in libraries if not path.is_relative_to(cfitsio)]
    for title, text in library_licenses(from_debian).items():
        (package / f"licenses/{title}.txt").write_text(text)
    shutil.copy(cfitsio / "license.txt", package / "licenses/cfitsio.txt")


def fill(wheel: Path, cfitsio: Path, out: Path) -> None:
    os.environ["LD_LIBRARY_PATH"] = str(cfitsio / "lib")
    with tempfile.TemporaryDirectory() as scratch:
        run("wheel", "unpack", wheel, "--dest", scratch)
        (tree,) = Path(scratch).iterdir()
        add_licenses(tree / "spinseek", cfitsio)
        run("wheel", "pack", tree, "--dest-dir", scratch)
        licensed = Path(scratch, wheel.name)
        run("auditwheel", "repair", licensed, "--plat", TAG, "--only-plat", "--wheel-dir", out)


if __name__ == "__main__":
    fill(*(Path(name).resolve() for name in sys.argv[1:]))
