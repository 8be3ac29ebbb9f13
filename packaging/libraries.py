"""The shared libraries that a package must carry, their licences, and the glibc that they need.

Licences come from dpkg, so this runs on Debian and its descendants.
"""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

# Every host has its own of these, and its GPU driver depends on them.
HOST_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+|cuda)\.so")

# The oldest systems with GCC 11's libstdc++ have this glibc, and those with GCC 12's the next.
OLDEST_GLIBC = (2, 34)
GLIBC_WITH_GCC_12 = (2, 35)


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, stderr=subprocess.PIPE)


def needed_libraries(program: Path) -> dict[str, Path]:
    """By the name that the loader asks for."""
    listing = output("ldd", program)
    if missing := re.findall(r"(\S+) => not found", listing):
        raise ValueError(f"{program}: it needs {missing[0]}, which this machine lacks")
    found = re.findall(r"(\S+) => (/.*) \(0x", listing)
    return {name: Path(path) for name, path in sorted(found) if not HOST_LIBRARY.match(name)}


def needed_glibc(files: Iterable[Path]) -> tuple[int, int]:
    needs = output("readelf", "--version-info", *files)
    oldest = GLIBC_WITH_GCC_12 if re.search(r"Name: GLIBCXX_3\.4\.3\d", needs) else OLDEST_GLIBC
    versions = re.findall(r"Name: GLIBC_(\d+)\.(\d+)", needs)
    return max([oldest, *((int(major), int(minor)) for major, minor in versions)])


def package_of(library: Path) -> str:
    """dpkg may know a file of /usr/lib by its name in /lib."""
    real = str(library.resolve())
    for name in real, real.removeprefix("/usr"):
        try:
            return output("dpkg-query", "--search", name).split(":")[0]
        except subprocess.CalledProcessError:
            continue
    raise ValueError(f"{library}: no package owns it, so its licence is not known")


def library_licenses(libraries: Iterable[Path]) -> dict[str, str]:
    """Texts by title, with the common licences that Debian's notes only refer to."""
    texts = {}
    for package in sorted(set(map(package_of, libraries))):
        fields = "${source:Package} ${source:Version}\n"
        source = output("dpkg-query", "--show", "--showformat", fields, package).splitlines()[0]
        note = Path("/usr/share/doc", package, "copyright").read_text(errors="replace")
        texts[package] = f"Unchanged from the distribution's source package {source}.\n\n{note}"
        for common in Path("/usr/share/common-licenses").iterdir():
            if re.search(rf"common-licenses/{re.escape(common.name)}(?![\w-]|\.\d)", note):
                texts[common.name] = common.read_text()
    return texts
