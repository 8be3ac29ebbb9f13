"""Runs one search, on one thread, at a depth that does not depend on the machine."""

import json
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Record = dict[str, Any]


@dataclass
class Program:
    path: Path
    flags: list[str]  # for every search
    folder: Path  # for photon files
    lat: Path | None = None

    @cached_property
    def lat_centre(self) -> tuple[float, float]:
        command = [str(self.path), "inspect", str(self.lat), "--json"]
        done = subprocess.run(command, capture_output=True, check=True)
        (file,) = json.loads(done.stdout)["files"]
        return file["ra"], file["dec"]

    def search(self, photons: list[str], flags: str) -> Record:
        """Returns the `flags` with result.json, or with the `error` if the search fails."""
        with TemporaryDirectory(dir=self.folder) as out:
            command = [str(self.path), "search", *photons, *flags.split(), *self.flags]
            command += ["--backend", "cpu", "--nthreads", "1", "--json", "--out", out]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            return {"flags": flags, "error": f"exit {done.returncode}: {done.stderr[-300:]}"}
        return {"flags": flags, **json.loads(done.stdout)}


def within(seconds: float) -> str:
    return f"--budget {seconds}s --budget-device cpu-core"


def spins_found(result: Record) -> list[float]:
    return [found["f0"] for found in result["candidates"] if found["significant"]]
