"""The shared libraries that a package must carry, their licences, and the glibc that they need.

Licences come from dpkg, so this runs on Debian and its descendants.
"""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

# Every host has its own of these, and its GPU driver depends on them.
HOST_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+|cuda)\.so|ld-linux")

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


def needed_names(file: Path) -> list[str]:
    """The libraries that it asks the loader for itself."""
    return re.findall(r"\(NEEDED\).*\[(.*)\]", output("readelf", "--dynamic", file))


def needed_glibc(files: Iterable[Path]) -> tuple[int, int]:
    needs = output("readelf", "--version-info", *files)
    oldest = GLIBC_WITH_GCC_12 if re.search(r"Name: GLIBCXX_3\.4\.3\d", needs) else OLDEST_GLIBC
    versions = re.findall(r"Name: GLIBC_(\d+)\.(\d+)", needs)
    return max([oldest, *((int(major), int(minor)) for major, minor in versions)])


class Installed:
    """This machine's own packages."""

    root = Path("/")

    def package_of(self, library: Path) -> str:
        """dpkg may know a file of /usr/lib by its name in /lib."""
        real = str(library.resolve())
        for name in real, real.removeprefix("/usr"):
            try:
                return output("dpkg-query", "--search", name).split(":")[0]
            except subprocess.CalledProcessError:
                continue
        raise ValueError(f"{library}: no package owns it, so its licence is not known")

    def source_of(self, package: str) -> str:
        fields = "${source:Package} ${source:Version}\n"
        return output("dpkg-query", "--show", "--showformat", fields, package).splitlines()[0]


class Unpacked:
    """Another processor's packages, as tools/unpack_foreign leaves them."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def needed_libraries(self, file: Path) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for name in needed_names(file):
            if HOST_LIBRARY.match(name):
                continue
            path = next(self.root.glob(f"**/{name}"), None)
            if path is None:
                raise ValueError(f"{file}: it needs {name}, which {self.root} lacks")
            found |= {name: path, **self.needed_libraries(path)}
        return dict(sorted(found.items()))

    def package_of(self, library: Path) -> str:
        for listing in self.root.glob("packages/*.files"):
            if f"./{library.relative_to(self.root)}" in listing.read_text().splitlines():
                return listing.stem
        raise ValueError(f"{library}: no package owns it, so its licence is not known")

    def source_of(self, package: str) -> str:
        return (self.root / f"packages/{package}.source").read_text()


def library_licenses(libraries: Iterable[Path], unpacked: Unpacked | None = None) -> dict[str, str]:
    """Texts by title, with the common licences that Debian's notes only name."""
    packages = unpacked or Installed()
    texts = {}
    for package in sorted(set(map(packages.package_of, libraries))):
        source = packages.source_of(package)
        note = (packages.root / "usr/share/doc" / package / "copyright").read_text(errors="replace")
        texts[package] = f"Unchanged from the distribution's source package {source}.\n\n{note}"
        for common in Path("/usr/share/common-licenses").iterdir():
            mention = rf"(common-licenses/|^License: ){re.escape(common.name)}(?![\w-]|\.\d)"
            if re.search(mention, note, re.MULTILINE):
                texts[common.name] = common.read_text()
    return texts
