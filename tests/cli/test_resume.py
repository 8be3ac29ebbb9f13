"""A search's id, and going on in a folder that another machine began."""

import gzip
import json
import os
import re
import shutil

import pytest

# glibc then takes the sines and logarithms of a CPU without FMA, whose last bits differ.
NO_FMA = {**os.environ, "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4,-AVX512F"}
TIMES = [
    f"{58000 + 0.37 * n + 0.011 * (n * n % 23) + n**3 % 99991 * 1e-8:.9f} 0.{n % 9 + 1}"
    for n in range(200)
]
PAR = ["PSR J1000+2000", "RAJ 10:00:00", "DECJ 20:00:00"]
BANK = ["0.4 0.02 58010", "0.41 0.021 58010.1"]
BOX = ["--f0", "3:3.01", "--window", "262144"]
ORBITS = "--f0 100.29:100.31 --f1=-1e-13:0 --window 524288 --follow-up 2 --sky-radius 60"
ORBITS += " --pb 0.399999:0.400001 --a1 0.017:0.023 --tasc 55099.995:55100.005 --units 3"


def contents(folder, pattern="*"):
    """Without the command that a page quotes, which names the folder."""
    command = re.compile(rb"<tr><th>command</th><td>.*\n")
    return {path.name: command.sub(b"", path.read_bytes()) for path in folder.glob(pattern)}


@pytest.fixture
def search_id(spinseek, tmp_path):
    def plan(*flags, times=TIMES, par=PAR, bank=BANK, end="\n", pack=bytes, **options):
        (tmp_path / "times").write_bytes(pack("".join(line + end for line in times).encode()))
        for name, lines in ("par", par), ("bank", bank):
            (tmp_path / name).write_bytes("".join(line + end for line in lines).encode())
        files = ["times", "--par", "par", "--bank", "bank"]
        command = ["plan", *files, *BOX, *flags, "--backend", "cpu", "--dry-run", "--json"]
        return json.loads(spinseek(*command, cwd=tmp_path, **options).stdout)["search_id"]

    return plan


def test_an_id_stays_while_the_scoring_does(search_id):
    """Or folders would not resume. A new flag at its default must leave it alone."""
    chosen = "--comb 1 --cascade 4 --max-pairs 999 --mismatch 0.5 --transform-size 4096"
    assert search_id(*chosen.split()) == "bfcfa6d0a6012e6c"


def test_an_id_ignores_how_the_inputs_are_spelled(search_id):
    plain = search_id()
    assert search_id(end="\r\n") == plain
    assert search_id(pack=gzip.compress) == plain
    assert search_id("--harmonics", "2,1,1", "--f1=-0", "--units", "1", "--nthreads", "1") == plain
    assert search_id(env=NO_FMA) == plain


def test_every_input_changes_the_id(search_id):
    changes = [
        "--f1=-1e-13:0",
        "--epoch 58001",
        "--ra 150.001",
        "--dec 20.001",
        "--sky-radius 1",
        "--harmonics 1",
        "--veto-below 3.001",
        "--max-photons 150",
        "--max-pairs 500",
        "--mismatch 0.3",
        "--oversample 2",
        "--band-fraction 0.5",
        "--follow-up 3",
        "--transform-size 2048",
        "--units 2",
        "--unit-time 1h",
        "--weights none",
        "--time 58001:",
        "--min-weight 0.2",
        "--text-frame geocentre",
    ]
    ids = [search_id(), *(search_id(*change.split()) for change in changes)]
    ids += [search_id(times=TIMES[1:]), search_id(par=[*PAR, "PX 5"]), search_id(bank=BANK[1:])]
    assert len(set(ids)) == len(ids)


@pytest.fixture(scope="module")
def photons(spinseek, tmp_path_factory):
    path = tmp_path_factory.mktemp("photons") / "photons.fits"
    pulsar = "--f0 100.3 --pb 0.4 --a1 0.02 --tasc 55100 --source-fraction 0.7"
    spinseek("simulate", "--out", path, "--photons", 1000, "--days", 200, *pulsar.split())
    return path


@pytest.fixture(scope="module")
def search(spinseek, photons):
    def run(out, **options):
        command = ["search", photons, *ORBITS.split(), "--backend", "cpu", "--out", out]
        return spinseek(*command, **options)

    return run


@pytest.fixture(scope="module")
def finished(search, tmp_path_factory):
    out = tmp_path_factory.mktemp("finished")
    search(out)
    return out


@pytest.fixture
def half_done(finished, tmp_path):
    out = shutil.copytree(finished, tmp_path / "out")
    for name in "unit-00001.result", "unit-00002.result", "unit-00002.wu", "candidate-1.par":
        (out / name).unlink()
    (out / "result.json").unlink()
    return out


def test_another_libm_goes_on_with_the_saved_units(search, half_done, finished):
    before = contents(half_done, "unit-*") | contents(half_done, "plan.json")
    messages = search(half_done, env=NO_FMA).stderr
    assert "1 of 3" in messages
    assert "warning" not in messages
    assert before.items() <= contents(half_done).items()
    ours, theirs = (json.loads((out / "result.json").read_text()) for out in (half_done, finished))
    assert ours["search_id"] == theirs["search_id"]
    assert ours["candidates"][0]["f0"] == pytest.approx(100.3, abs=1e-6)


def test_a_damaged_unit_is_made_again(search, half_done, finished):
    (half_done / "unit-00000.wu").write_bytes(b"not a unit")
    assert "unit-00000.wu: it is" in search(half_done).stderr
    assert contents(half_done) == contents(finished)


def test_results_outlive_their_units(search, half_done, finished):
    for unit in half_done.glob("*.wu"):
        unit.unlink()
    assert "1 of 3" in search(half_done).stderr
    assert contents(half_done) == contents(finished)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"window": 1e5}, "another search"),
        ({"scoring": 99}, "needs scoring version 99"),
        ({"window": "long"}, "plan.json: it is damaged"),
    ],
)
def test_a_plan_that_cannot_be_continued_is_left_alone(search, half_done, change, complaint):
    plan = half_done / "plan.json"
    plan.write_text(json.dumps(json.loads(plan.read_text()) | change))
    before = contents(half_done)
    assert complaint in search(half_done, status=2).stderr
    assert contents(half_done) == before


def test_geminga_resumes_on_a_cpu_without_fma(spinseek, data, tmp_path):
    box = ["--f0", "4:4.3", "--f1=-1e-12:0", "--epoch", "54800", "--window", "65536"]
    command = ["search", data / "geminga/photons_raw.fits", *box, "--out", tmp_path, "--json"]
    first = spinseek(*command)
    again = spinseek(*command, env=NO_FMA)
    assert "1 of 1" in again.stderr
    assert again.stdout == first.stdout
