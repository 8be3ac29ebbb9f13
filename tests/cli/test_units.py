"""Lazy plans, units on demand, and the disk that plans and searches take."""

import json
import shutil

import pytest

BOX = "--f0 100.29:100.31 --f1=-1e-13:0 --window 524288 --follow-up 2 --backend cpu"
ORBITS = "--sky-radius 60 --pb 0.399999:0.400001 --a1 0.017:0.023 --tasc 55099.995:55100.005"
WIDE = "--f0 100:700 --f1=-1e-14:0 --pb 0.39:0.41 --a1 0.01:0.1 --tasc 55100:55100.4"


def contents(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern)}


def units_of(folder):
    return json.loads((folder / "plan.json").read_text())["units"]


@pytest.fixture(scope="module")
def photons(spinseek, tmp_path_factory):
    path = tmp_path_factory.mktemp("photons") / "photons.fits"
    pulsar = "--f0 100.3 --pb 0.4 --a1 0.02 --tasc 55100 --source-fraction 0.7"
    spinseek("simulate", "--out", path, "--photons", 1000, "--days", 200, *pulsar.split())
    return path


@pytest.fixture(scope="module")
def plan(spinseek, photons):
    def run(out, *flags, **options):
        return spinseek("plan", photons, *BOX.split(), *flags, "--out", out, **options)

    return run


@pytest.fixture(scope="module")
def lazy(plan, tmp_path_factory):
    out = tmp_path_factory.mktemp("lazy")
    plan(out, *ORBITS.split(), "--units=5", "--lazy")
    return out


@pytest.mark.parametrize("orbits", [ORBITS, "--bank bank"])
def test_units_on_demand_are_those_of_a_full_plan(spinseek, plan, orbits, tmp_path):
    (tmp_path / "bank").write_text("".join(f"0.4 0.0{n} 55100\n" for n in range(11, 30)))
    flags = [*orbits.split(), "--units=5"]
    plan("full", *flags, cwd=tmp_path)
    plan("lazy", *flags, "--lazy", cwd=tmp_path)
    (tmp_path / "bank").unlink()
    assert set(contents(tmp_path / "lazy")) == {"plan.json", "plan.bin"}
    for part in f"3:{units_of(tmp_path / 'lazy') - 1}", "1:2", "0":
        spinseek("units", "lazy", "--range", part, "--out", "some", cwd=tmp_path)
    assert contents(tmp_path / "some") == contents(tmp_path / "full", "*.wu")


def test_a_plan_states_its_size_and_skips_what_it_wrote(plan, tmp_path):
    assert "on disk: about" in plan(tmp_path, "--units=4").stderr
    before = contents(tmp_path)
    (tmp_path / "unit-00002.wu").unlink()
    (tmp_path / "plan.bin").write_bytes(b"SPINPLAN")
    messages = plan(tmp_path, "--units=4").stderr
    assert "wrote 1 work unit " in messages and "3 were already there" in messages
    assert "plan.bin: it is truncated" in messages
    assert contents(tmp_path) == before


def test_what_will_not_fit_is_refused_and_can_be_planned_lazily(spinseek, photons, tmp_path):
    count = 1_000_000_000
    command = ["plan", photons, *WIDE.split(), "--window=524288", f"--units={count}"]
    command += ["--backend=cpu", "--out", tmp_path / "plan"]
    assert " TB, and the disk has" in spinseek(*command, status=3).stderr
    assert not (tmp_path / "plan").exists()
    spinseek(*command, "--lazy")
    units = ["units", tmp_path / "plan", "--out", tmp_path / "some", "--range"]
    assert "a shorter --range" in spinseek(*units, f"0:{count - 1}", status=3).stderr
    spinseek(*units, count - 1)
    (cost,) = json.loads(spinseek("cost", *(tmp_path / "some").iterdir(), "--json").stdout)
    assert cost["number"] == count - 1


def test_a_job_with_the_shared_unit_is_the_whole_unit(spinseek, plan, lazy, tmp_path):
    spinseek("units", lazy, "--range=3:4", "--jobs", "--out", tmp_path)
    spinseek("units", lazy, "--range=3", "--out", tmp_path)
    spinseek("crunch", "unit-00003.wu", "--out=result", "--backend=cpu", cwd=tmp_path)
    plan(tmp_path / "other")

    def validate(job, shared, status):
        flags = ["--unit", job, "--shared", shared]
        return spinseek("validate", "result", *flags, cwd=tmp_path, status=status).stderr

    validate("unit-00003.job", "shared.wu", 0)
    assert "another work unit" in validate("unit-00004.job", "shared.wu", 1)
    assert "of another search" in validate("unit-00003.job", "other/unit-00000.wu", 2)
    assert (
        "a job, not a work unit" in spinseek("cost", tmp_path / "unit-00003.job", status=2).stderr
    )


@pytest.mark.parametrize(
    ("part", "cause"),
    [("3:2", "ends before"), ("0:5", "only units 0 to 4"), ("1:x", "not like"), ("-1", "not like")],
)
def test_a_bad_range_writes_nothing(spinseek, lazy, tmp_path, part, cause):
    assert cause in spinseek("units", lazy, f"--range={part}", "--out", tmp_path, status=2).stderr
    assert not contents(tmp_path)


def test_units_of_another_search_are_left_alone(spinseek, plan, lazy, tmp_path):
    plan(tmp_path)
    for lost in "plan.bin", "plan.json":
        (tmp_path / lost).unlink()
        before = contents(tmp_path)
        refused = spinseek("units", lazy, "--range=0", "--out", tmp_path, status=2)
        assert "another search" in refused.stderr and contents(tmp_path) == before
    refused = spinseek("units", tmp_path, "--range=0", "--out", tmp_path, status=2)
    assert "it has no plan" in refused.stderr


def test_a_long_search_keeps_one_unit_and_resumes(spinseek, photons, tmp_path):
    out = tmp_path / "out"
    command = ["search", photons, *BOX.split(), *ORBITS.split(), "--units=110", "--out", out]
    spinseek(*command)
    finished = contents(out)
    assert list(contents(out, "*.wu")) == ["unit-00000.wu"]
    for name in "unit-00000.wu", "unit-00050.result":
        (out / name).unlink()
    assert "109 of 110" in spinseek(*command).stderr
    assert contents(out) == finished

    results = tmp_path / "results"
    shutil.copytree(out, results, ignore=shutil.ignore_patterns("*.wu", "plan.*"))
    spinseek("merge", results, "--plan", out, "--out", tmp_path / "merged")
    for name in "result.json", "candidate-1.par":
        assert (tmp_path / "merged" / name).read_bytes() == finished[name]
