import shutil
from pathlib import Path

import pytest

BUILD = Path(__file__).resolve().parents[2] / "build-windows"


@pytest.fixture(scope="module")
def windows_cuda(wine, tmp_path_factory):
    """The command and environment of a Windows cruncher whose CUDA calls reach Linux's driver."""
    forwarder = BUILD / "tests/windows/nvcuda/nvcuda.dll"
    if not forwarder.exists():
        pytest.skip("the Windows build had no nvcc or no winegcc")
    folder = tmp_path_factory.mktemp("program")
    shutil.copy(forwarder, folder)
    return ["wine", shutil.copy(BUILD / "spinseek.exe", folder)], wine
