"""The systems that there are app versions for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    name: str  # as BOINC has it
    gpus: tuple[str, ...]  # as the plan classes have them
    bundle: str  # how the name of the volunteers' archive ends


LINUX = Platform("x86_64-pc-linux-gnu", ("nvidia", "amd", "intel"), "volunteer.tar.gz")
ARM_LINUX = Platform("aarch64-unknown-linux-gnu", ("nvidia", "amd"), "volunteer-aarch64.tar.gz")
WINDOWS = Platform("windows_x86_64", ("nvidia", "amd", "intel"), "volunteer-windows.zip")
APPLE_SILICON = Platform("arm64-apple-darwin", ("apple_gpu",), "volunteer-macos-arm64.tar.gz")
INTEL_MAC = Platform("x86_64-apple-darwin", ("amd", "intel"), "volunteer-macos-x86_64.tar.gz")
