"""tools/check_includes.py, on trees of two files."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECKER = Path(__file__).resolve().parents[2] / "tools" / "check_includes.py"


@pytest.fixture
def check(tmp_path):
    """Gives what the checker says of a file that includes another, spelled so if that is given."""

    def run(file, included, spelled=None):
        for path in (included, file):
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).touch()
        name = spelled or f'"{included}"'
        (tmp_path / file).write_text(f"#include <vector>\n#include {name}\n")
        command = [sys.executable, CHECKER, file]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert (done.returncode, done.stderr) == (1 if done.stdout else 0, "")
        return done.stdout

    return run


@pytest.mark.parametrize(
    ("file", "included"),
    [
        ("app/plan/a.cpp", "app/plan/b.h"),
        ("app/plan/a.cpp", "app/photons/b.h"),
        ("kernels/gpu/device/a.cl", "kernels/common/b.h"),
        ("kernels/cuda/a.cu", "base/b.h"),
        ("app/unit/a.cpp", "app/follow_up/b.h"),
        ("packaging/manual/a.cpp", "app/cli/b.h"),
        ("tests/plan/a.cpp", "tests/support/b.h"),
    ],
)
def test_these_are_allowed(check, file, included):
    assert check(file, included) == ""


@pytest.mark.parametrize(
    ("file", "included", "reason"),
    [
        ("kernels/cpu/a.cpp", "app/space/b.h", "not below"),
        ("base/a.h", "kernels/b.h", "not below"),
        ("app/task/a.cpp", "app/synthetic/b.h", "not below"),
        ("app/cli/a.cpp", "boinc/b.h", "not below"),
        ("app/follow_up/a.cpp", "app/unit/b.h", "not below"),
        ("app/unit/a.cpp", "app/timing/b.h", "astronomy"),
        ("app/terminal/a.cpp", "app/photons/b.h", "astronomy"),
        ("boinc/a.cpp", "app/timing/b.h", "astronomy"),
        ("app/api/cruncher/a.cpp", "app/photons/b.h", "astronomy"),
        ("app/cli/a.cpp", "app/new/b.h", "no place"),
    ],
)
def test_these_are_refused(check, file, included, reason):
    fault = check(file, included)
    assert fault.startswith(f"{file}:2: may not include {included}: ")
    assert reason in fault


@pytest.mark.parametrize("file", ["app/new/a.cpp", "app/unit/more/a.cpp", "new/a.h", "a.cpp"])
def test_a_folder_needs_a_place_in_the_order(check, file):
    assert "no place" in check(file, "base/b.h")


@pytest.mark.parametrize("spelled", ['"../cli/b.h"', "<app/cli/b.h>", '"base/../app/cli/b.h"'])
def test_another_spelling_is_refused_too(check, spelled):
    assert "not below" in check("app/plan/a.cpp", "app/cli/b.h", spelled)


def test_a_library_may_share_a_name_with_a_folder(check):
    assert check("base/a.cpp", "boinc/client.h", "<boinc/boinc_api.h>") == ""
