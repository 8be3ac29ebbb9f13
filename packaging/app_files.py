"""The files of a BOINC app version: spinseek_boinc, its libraries and their licences."""

import hashlib
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from libraries import library_licenses, needed_glibc, needed_libraries, output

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
    platform: str  # by BOINC's name
    version: str
    api_version: str
    program: AppFile
    # The client copies these into the task's slot, which it puts on the library path.
    libraries: list[AppFile]
    licenses: AppFile
    glibc: tuple[int, int] | None
    cuda_major: int | None

    @property
    def files(self) -> list[AppFile]:
        return [self.program, *self.libraries, self.licenses]


def stripped(program: Path, tool: str = "strip") -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output(tool, "-o", f"{folder}/program", program)
        return Path(folder, "program").read_bytes()


def license_file(folder: Path, has_cuda: bool, others: dict[str, str]) -> AppFile:
    """From the folder that the build filled."""
    texts = {"spinseek": (ROOT / "LICENSE").read_text()}
    texts |= {path.stem: path.read_text(errors="replace") for path in sorted(folder.iterdir())}
    if has_cuda and "cuda-runtime" not in texts:
        raise ValueError(f"{folder}: it lacks CUDA's; configure with -DSPINSEEK_CUDA_LICENSE=FILE")
    texts |= others
    joined = "".join(f"======== {title} ========\n\n{text}\n" for title, text in texts.items())
    return AppFile("LICENSES.txt", joined.encode())


def gather(program: Path, licenses: Path) -> Application:
    about = output(program, "--version")
    if not about.startswith("spinseek_boinc "):
        raise ValueError(f"{program}: it is not spinseek_boinc")
    cuda = re.search(r"\(CUDA (\d+)", about)
    libraries = needed_libraries(program)
    return Application(
        platform="x86_64-pc-linux-gnu",
        version=about.split()[1],
        api_version=API_VERSION,
        program=AppFile("spinseek_boinc", stripped(program)),
        libraries=[AppFile(name, path.read_bytes()) for name, path in libraries.items()],
        licenses=license_file(licenses, bool(cuda), library_licenses(libraries.values())),
        glibc=needed_glibc([program, *libraries.values()]),
        cuda_major=int(cuda[1]) if cuda else None,
    )


def gather_windows(program: Path, version: str) -> Application:
    """It cannot be asked what it is, so this reads its strings."""
    contents = program.read_bytes()
    api = re.search(rb"API_VERSION_([0-9.]+)", contents)
    if not (api and contents.startswith(b"MZ") and b"\0spinseek_boinc\0" in contents):
        raise ValueError(f"{program}: it is not spinseek_boinc.exe")
    if f"{version}\0".encode() not in contents:
        raise ValueError(f"{program}: it is not of version {version}, as Linux's program is")
    cuda = re.search(rb"cuda \(CUDA (\d+)", contents)
    common = Path("/usr/share/common-licenses")
    terms = {
        "boinc": f"BOINC's API {api[1].decode()}, by the University of California, is linked in."
        " It is under the LGPL, version 3 or later.",
        **{name: (common / name).read_text() for name in ("LGPL-3", "GPL-3")},
    }
    return Application(
        platform="windows_x86_64",
        version=version,
        api_version=api[1].decode(),
        program=AppFile("spinseek_boinc.exe", stripped(program, "x86_64-w64-mingw32-strip")),
        libraries=[],
        licenses=license_file(program.parent / "licenses", bool(cuda), terms),
        glibc=None,
        cuda_major=int(cuda[1]) if cuda else None,
    )
