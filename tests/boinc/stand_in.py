"""Stand-ins for the GPUs' drivers, on which the real programs run their real kernels."""

import os
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Driver:
    backend: str
    device: int
    card: str
    settings: dict[str, str]

    @property
    def flags(self) -> list[str]:
        return [f"--backend={self.backend}", f"--device={self.device}"]

    def env(self, **settings: object) -> dict[str, str]:
        given = {f"FAKE_DRIVER_{name.upper()}": str(value) for name, value in settings.items()}
        return os.environ | self.settings | given

    def keep_cache_in(self, folder: Path) -> None:
        """PoCL's own cache stays where it is."""
        pocl = os.environ.get("POCL_CACHE_DIR", os.path.expanduser("~/.cache/pocl/kcache"))
        self.settings |= {"XDG_CACHE_HOME": str(folder), "POCL_CACHE_DIR": pocl}

    def random_losses(self, program: Path, unit: Path, folder: Path, count: int) -> list[int]:
        """Draws from the first half of a clean run's calls. A resumed run may end sooner."""
        command = [program, "crunch", unit, "--out", folder / "clean", *self.flags]
        env = self.env(losses=losses_file(folder, []))
        clean = subprocess.run(command, env=env, capture_output=True, text=True, check=True)
        (calls,) = re.findall(r"the stand-in driver took (\d+) calls", clean.stderr)
        return [random.randint(1, int(calls) // 2) for _ in range(count)]


def losses_file(folder: Path, calls: list[int]) -> Path:
    print("the context is lost at the calls", calls)
    (folder / "losses").write_text("".join(f"{call}\n" for call in calls))
    return folder / "losses"


def stand_in(backend: str, build: Path) -> Driver:
    if backend == "cuda":
        return Driver("cuda", 1, "fake card 1", {"LD_LIBRARY_PATH": str(build / "tests/driver")})
    layer = {"OPENCL_LAYERS": str(build / "tests/kernels/libopencl_layer.so")}
    return Driver("opencl", 0, "fake OpenCL card", layer | {"OCL_ICD_VENDORS": "pocl.icd"})


def is_usable(driver: Driver, build: Path) -> bool:
    listed = subprocess.run(
        [build / "spinseek", "devices"], env=driver.env(), capture_output=True, text=True
    )
    emulated = driver.backend != "cuda" or "avx2" in Path("/proc/cpuinfo").read_text()
    return driver.card in listed.stdout and emulated
