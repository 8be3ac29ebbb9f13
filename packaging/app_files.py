"""The files of a BOINC app version: spinseek_boinc, its libraries and their licences."""

import hashlib
import re
import struct
import tempfile
from dataclasses import dataclass
from pathlib import Path

from libraries import (
    Unpacked,
    library_licenses,
    needed_glibc,
    needed_libraries,
    needed_names,
    output,
)
from platforms import APPLE_SILICON, ARM_LINUX, INTEL_MAC, LINUX, WINDOWS, Platform

ROOT = Path(__file__).resolve().parent.parent

# A program that links BOINC's shared libraries does not state this itself.
API_VERSION = "7.20.5"


@dataclass(frozen=True)
class AppFile:
    logical_name: str
    contents: bytes

    @property
    def physical_name(self) -> str:
        """BOINC never lets a name change its contents, and applications share a folder."""
        stem = self.logical_name.removeprefix("spinseek_")
        return f"spinseek_{hashlib.sha256(self.contents).hexdigest()[:12]}_{stem}"


@dataclass(frozen=True)
class Application:
    platform: Platform
    version: str
    api_version: str
    program: AppFile
    libraries: list[AppFile]
    licenses: AppFile
    glibc: tuple[int, int] | None
    cuda_major: int | None

    @property
    def files(self) -> list[AppFile]:
        return [self.program, *self.libraries, self.licenses]


def shipped(program: Path, strip: str, libraries: list[AppFile]) -> bytes:
    """Strips it, and has it load the libraries by their names in a project's folder.

    It then runs there as it does in a slot, so a volunteer can start it by hand.
    """
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "program")
        output(strip, "-o", copy, program)
        if libraries:
            own = needed_names(copy)
            changes: list[str] = []
            for file in libraries:
                is_own = file.logical_name in own
                changes += ["--replace-needed", file.logical_name] if is_own else ["--add-needed"]
                changes.append(file.physical_name)
            output("patchelf", *changes, copy)
            output("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN", copy)
        return copy.read_bytes()


def license_file(folder: Path, has_cuda: bool, others: dict[str, str]) -> AppFile:
    """From the folder that the build filled."""
    texts = {"spinseek": (ROOT / "LICENSE").read_text()}
    texts |= {path.stem: path.read_text(errors="replace") for path in sorted(folder.iterdir())}
    if has_cuda and "cuda-runtime" not in texts:
        raise ValueError(f"{folder}: it lacks CUDA's; configure with -DSPINSEEK_CUDA_LICENSE=FILE")
    texts |= others
    joined = "".join(f"======== {title} ========\n\n{text}\n" for title, text in texts.items())
    return AppFile("LICENSES.txt", joined.encode())


def cuda_major(contents: bytes) -> int | None:
    cuda = re.search(rb"cuda \(CUDA (\d+)", contents)
    return int(cuda[1]) if cuda else None


def for_linux(
    platform: Platform, version: str, program: Path, paths: dict[str, Path], licenses: AppFile
) -> Application:
    libraries = [AppFile(name, path.read_bytes()) for name, path in paths.items()]
    strip = "aarch64-linux-gnu-strip" if platform == ARM_LINUX else "strip"
    return Application(
        platform=platform,
        version=version,
        api_version=API_VERSION,
        program=AppFile("spinseek_boinc", shipped(program, strip, libraries)),
        libraries=libraries,
        licenses=licenses,
        glibc=needed_glibc([program, *paths.values()]),
        cuda_major=cuda_major(program.read_bytes()),
    )


def gather(program: Path, licenses: Path) -> Application:
    about = output(program, "--version")
    if not about.startswith("spinseek_boinc "):
        raise ValueError(f"{program}: it is not spinseek_boinc")
    libraries = needed_libraries(program)
    terms = license_file(licenses, "(CUDA " in about, library_licenses(libraries.values()))
    return for_linux(LINUX, about.split()[1], program, libraries, terms)


def read_foreign(program: Path, start: bytes, kind: str, version: str) -> bytes:
    """A program for another system cannot be asked what it is, so this reads its strings."""
    contents = program.read_bytes()
    if not (re.match(start, contents, re.DOTALL) and b"\0spinseek_boinc\0" in contents):
        raise ValueError(f"{program}: it is not {kind}")
    if f"{version}\0".encode() not in contents:
        raise ValueError(f"{program}: it is not of version {version}, as Linux's program is")
    return contents


def gather_arm(program: Path, version: str) -> Application:
    contents = read_foreign(program, rb"\x7fELF.{14}\xb7\0", "spinseek_boinc for Arm", version)
    packages = Unpacked(program.parent / "arm64")
    libraries = packages.needed_libraries(program)
    others = library_licenses(libraries.values(), packages)
    terms = license_file(program.parent / "licenses", bool(cuda_major(contents)), others)
    return for_linux(ARM_LINUX, version, program, libraries, terms)


def with_boinc_inside(
    platform: Platform, version: str, program: Path, file: AppFile
) -> Application:
    api = re.search(rb"API_VERSION_([0-9.]+)", file.contents)
    if not api:
        raise ValueError(f"{program}: BOINC's API is not linked into it")
    common = Path("/usr/share/common-licenses")
    terms = {
        "boinc": f"BOINC's API {api[1].decode()}, by the University of California, is linked in."
        " It is under the LGPL, version 3 or later.",
        **{name: (common / name).read_text() for name in ("LGPL-3", "GPL-3")},
    }
    cuda = cuda_major(file.contents)
    return Application(
        platform=platform,
        version=version,
        api_version=api[1].decode(),
        program=file,
        libraries=[],
        licenses=license_file(program.parent / "licenses", bool(cuda), terms),
        glibc=None,
        cuda_major=cuda,
    )


def gather_windows(program: Path, version: str) -> Application:
    read_foreign(program, b"MZ", "spinseek_boinc.exe", version)
    file = AppFile("spinseek_boinc.exe", shipped(program, "x86_64-w64-mingw32-strip", []))
    return with_boinc_inside(WINDOWS, version, program, file)


def gather_macos(program: Path, version: str) -> Application:
    """It is not stripped, since that would break its signature."""
    contents = read_foreign(
        program,
        rb"\xcf\xfa\xed\xfe[\x07\x0c]\0\0\x01.{24}",
        "spinseek_boinc for one kind of Mac",
        version,
    )
    processor, header_bytes = struct.unpack_from("<4xB15xI", contents)
    for library in re.findall(rb"[/@][ -~]*\.dylib", contents[: 32 + header_bytes]):
        if not library.startswith(b"/usr/lib/"):
            raise ValueError(f"{program}: it needs {library.decode()}, which is no part of macOS")
    platform = APPLE_SILICON if processor == 0x0C else INTEL_MAC
    return with_boinc_inside(platform, version, program, AppFile("spinseek_boinc", contents))
