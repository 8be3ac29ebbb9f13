#!/usr/bin/env python3
"""Adds its libraries to an installed spinseek, so that the tree runs wherever it is unpacked."""

import shutil
import sys
from pathlib import Path

from libraries import library_licenses, needed_glibc, needed_libraries, output


def fill(tree: Path) -> None:
    program = tree / "bin/spinseek"
    libraries = needed_libraries(program)
    folder = tree / "lib/spinseek"
    folder.mkdir(parents=True)
    for name, path in libraries.items():
        shutil.copy(path, folder / name)
    # Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
    output("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib/spinseek", program)
    for title, text in library_licenses(libraries.values()).items():
        (tree / f"share/doc/spinseek/licenses/{title}.txt").write_text(text)
    print("The tarball needs glibc {}.{}".format(*needed_glibc([program, *libraries.values()])))


if __name__ == "__main__":
    fill(Path(sys.argv[1]))
