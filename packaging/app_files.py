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
    version: str
    program: AppFile
    # The client copies these into the task's slot, which it puts on the library path.
    libraries: list[AppFile]
    licenses: AppFile
    glibc: tuple[int, int]
    cuda_major: int | None

    @property
    def files(self) -> list[AppFile]:
        return [self.program, *self.libraries, self.licenses]


def stripped(program: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output("strip", "-o", f"{folder}/program", program)
        return Path(folder, "program").read_bytes()


def gather(program: Path, licenses: Path) -> Application:
    """`licenses` is the folder that the build filled."""
    about = output(program, "--version")
    if not about.startswith("spinseek_boinc "):
        raise ValueError(f"{program}: it is not spinseek_boinc")
    cuda = re.search(r"\(CUDA (\d+)", about)
    libraries = needed_libraries(program)
    texts = {"spinseek": (ROOT / "LICENSE").read_text()}
    texts |= {path.stem: path.read_text(errors="replace") for path in sorted(licenses.iterdir())}
    if cuda and "cuda-runtime" not in texts:
        raise ValueError(
            f"{licenses}: it lacks CUDA's; configure with -DSPINSEEK_CUDA_LICENSE=FILE"
        )
    texts |= library_licenses(libraries.values())
    joined = "".join(f"======== {title} ========\n\n{text}\n" for title, text in texts.items())
    return Application(
        version=about.split()[1],
        program=AppFile("spinseek_boinc", stripped(program)),
        libraries=[AppFile(name, path.read_bytes()) for name, path in libraries.items()],
        licenses=AppFile("LICENSES.txt", joined.encode()),
        glibc=needed_glibc([program, *libraries.values()]),
        cuda_major=int(cuda[1]) if cuda else None,
    )
