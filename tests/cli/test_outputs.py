"""No output replaces an input or another output, and a name's ending decides its format."""

import gzip
import os
import shutil

import pytest

FOLD = ["fold", "p.fits", "--par", "p.par"]
TOAS = ["toas", "p.fits", "--par", "p.par"]
PHOTONS = ["--photons", 800, "--days", 60, "--source-fraction", 0.5]


@pytest.fixture(scope="module")
def files(spinseek, tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    spinseek("simulate", "--out", "p.fits", *PHOTONS, cwd=folder)
    (folder / "list.txt").write_text("p.fits\n")
    return folder


@pytest.fixture
def run(spinseek, files, tmp_path):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    return lambda *arguments, status=0: spinseek(*arguments, cwd=tmp_path, status=status)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["fold", "@list.txt", "--par", "p.par", "--phases", "list.txt"], "list.txt: it is an in"),
        (["fold", "@list.txt", "--par", "p.par", "--phases", "p.fits"], "p.fits: it is an input"),
        ([*FOLD, "--phases", "soft"], "soft: it is an input"),
        ([*FOLD, "--report", "hard"], "hard: it is an input"),
        ([*FOLD, "--spacecraft", "@list.txt", "--phases", "here/list.txt"], "it is an input"),
        ([*FOLD, "--phases", "same", "--report", "same"], "same: it is named for two outputs"),
        ([*FOLD, "--phases", "dangling", "--report", "here/new"], "two outputs"),
        ([*TOAS, "--out", "t.tim", "--save-template", "./t.tim"], "./t.tim: it is named for two"),
        ([*TOAS, "--out", "list.txt", "--template", "list.txt"], "it is an input"),
        ([*TOAS, "--out", "t.fits"], "t.fits: it cannot be written in the format"),
        ([*FOLD, "--phases", "x.fits.bz2"], "use .csv"),
        ([*FOLD, "--report", "x.PDF"], "use .html"),
        (["simulate", "--out", "s.csv.gz"], "use .fits"),
        (["simulate", "--out", "s.par"], "s.par: "),
        (["bench", "--backend", "cpu", "--report", "card.html"], "use .md"),
        (["tune", "--backend", "cpu", "--out", "config.json"], "use .xml"),
        (["tune", "--backend", "cpu", "--unit", "a.old", "--out", "./a.old"], "it is an input"),
        (["tune", "--backend", "cpu", "--unit", "a.old", "--out", "a"], "a.old: it is an input"),
    ],
)
def test_a_refused_command_changes_nothing(run, tmp_path, command, words):
    for link, target in {"soft": "p.fits", "dangling": "new", "here": "."}.items():
        (tmp_path / link).symlink_to(target)
    os.link(tmp_path / "p.par", tmp_path / "hard")

    def contents():
        return {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}

    before = contents()
    assert words in run(*command, status=2).stderr
    assert contents() == before


def test_a_device_may_take_two_outputs(run):
    assert "H " in run(*FOLD, "--phases", os.devnull, "--report", os.devnull).stdout


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        ([*FOLD, "--phases"], "x.fits", b"SIMPLE  ="),
        ([*FOLD, "--phases"], "x.FT1", b"SIMPLE  ="),
        ([*FOLD, "--phases"], "x.csv", b"row,phase,weight\n"),
        ([*FOLD, "--phases"], "x.tsv", b"row\tphase\tweight\n"),
        ([*FOLD, "--report"], "x.html", b"<!"),
        ([*TOAS, "--out"], "x.tim", b"FORMAT 1"),
        (["simulate", *PHOTONS, "--out"], "x.evt", b"SIMPLE  ="),
    ],
)
def test_the_ending_decides_the_format(run, tmp_path, command, name, start):
    run(*command, name)
    run(*command, f"{name}.gz")
    plain = (tmp_path / name).read_bytes()
    assert plain.startswith(start)
    unpacked = gzip.decompress((tmp_path / f"{name}.gz").read_bytes())
    # A FITS copy's checksums carry the time of writing.
    assert unpacked == plain or (b"PULSE_PHASE" in unpacked and len(unpacked) == len(plain))


def test_gzipped_outputs_serve_as_inputs(run, tmp_path):
    run("simulate", "--out", "s.fits.gz", *PHOTONS)
    assert run("fold", "s.fits.gz", "--par", "s.par").stdout == run(*FOLD).stdout
    run(*TOAS, "--out", "a.tim", "--save-template", "pulse.gz")
    (tmp_path / "pulse").write_bytes(gzip.decompress((tmp_path / "pulse.gz").read_bytes()))
    for name in ("pulse", "pulse.gz"):
        run(*TOAS, "--out", f"{name}.tim", "--template", name)
    assert (tmp_path / "pulse.tim").read_text() == (tmp_path / "pulse.gz.tim").read_text()
