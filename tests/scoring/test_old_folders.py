"""A search that a release left half done ends with that release's unit results.

Each sample has the photons, the command's other `flags`, the folder that the `killed` search left,
and the results that it has once `finished`.
"""

import os
import shutil

import pytest
from pinned import SAMPLES

FOLDERS = sorted(flags.parent for flags in SAMPLES.glob("folders/*/flags"))
each_sample = pytest.mark.parametrize("sample", FOLDERS, ids=lambda sample: sample.name)


def contents(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern)}


def flags_of(sample):
    return (sample / "flags").read_text().split()


def search(spinseek, sample, flags, out, **options):
    photons = sample / "photons.fits.gz"
    return spinseek("search", photons, *flags, "--backend", "cpu", "--out", out, **options)


def test_the_samples_are_half_done():
    assert FOLDERS
    for sample in FOLDERS:
        killed, finished = sample / "killed", sample / "finished"
        assert contents(killed, "*.result") and contents(killed, "*.checkpoint")
        assert len(contents(killed, "*.wu")) < len(contents(finished))


@each_sample
@pytest.mark.parametrize("libm", ["", "glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4,-AVX512F"])
def test_the_same_command_finishes_it(spinseek, sample, libm, tmp_path):
    out = shutil.copytree(sample / "killed", tmp_path / "out")
    done = search(
        spinseek, sample, flags_of(sample), out, env={**os.environ, "GLIBC_TUNABLES": libm}
    )
    assert "resuming from" in done.stderr
    assert "will be replaced" not in done.stderr
    assert contents(out, "*.result") == contents(sample / "finished")
    assert (out / "result.json").exists()
    assert not contents(out, "*.checkpoint*")


@each_sample
@pytest.mark.parametrize("changed", ["--f0", "--f1"])
def test_another_box_is_refused(spinseek, sample, changed, tmp_path):
    flags = flags_of(sample)
    if changed == "--f0":
        at = flags.index("--f0") + 1
        low, high = map(float, flags[at].split(":"))
        flags[at] = f"{low}:{high + 0.001}"
    else:
        flags = ["--f1=-2e-12:0" if flag.startswith("--f1=") else flag for flag in flags]
    out = shutil.copytree(sample / "killed", tmp_path / "out")
    assert "another search" in search(spinseek, sample, flags, out, status=2).stderr
    assert contents(out) == contents(sample / "killed")


@each_sample
@pytest.mark.parametrize("added", ["--min-weight=0.2", "--mismatch=0.69", "--oversample=1.6"])
def test_so_are_other_photons_and_another_grid(spinseek, sample, added, tmp_path):
    out = shutil.copytree(sample / "killed", tmp_path / "out")
    refused = search(spinseek, sample, [*flags_of(sample), added], out, status=2)
    assert "another search" in refused.stderr
    assert contents(out) == contents(sample / "killed")
