"""`tools/setup --macos` has compiled both programs' sources for both kinds of Mac."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROCESSORS = {"arm64": b"\x0c\0\0\x01", "x86_64": b"\x07\0\0\x01"}


def objects(build):
    """Each source of ours in that build, with the object that it goes into."""
    found = {}
    for line in re.findall(
        r"^build (\S+\.o): CXX_COMPILER\S* (\S+)", (build / "build.ninja").read_text(), re.MULTILINE
    ):
        made, source = (build / name for name in line)
        joined = (
            re.findall(r'#include "(.*)"', source.read_text())
            if "Unity" in source.parts
            else [source]
        )
        found |= {Path(path): made for path in joined if build not in Path(path).parents}
    return found


@pytest.mark.parametrize("kind", PROCESSORS)
def test_every_source_of_the_arm_linux_programs_is_compiled(kind):
    mac, linux = ROOT / "build-macos" / kind, ROOT / "build-aarch64"
    if not (mac.exists() and linux.exists()):
        pytest.skip("this needs the builds of `tools/setup --macos` and `--aarch64`")
    compiled = objects(mac)
    assert (
        {ROOT / "boinc/main.cpp", ROOT / "kernels/opencl/program.cpp"}
        <= set(objects(linux))
        <= set(compiled)
    )
    assert {path.read_bytes()[:8] for path in compiled.values()} == {
        b"\xcf\xfa\xed\xfe" + PROCESSORS[kind]
    }
