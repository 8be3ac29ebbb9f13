"""Folders that a release left half done finish with the command that began them.

Each sample has the `command`, its inputs, and the folder `out` as that release left it when it was
killed. The photons are simulated. The samples pin releases, so never replace them.
`tools/pin_release --samples` writes those of a new one.
"""

import json
import os
import shutil
from pathlib import Path

import pytest
from released import key_paths

SAMPLES = Path(__file__).with_name("samples")
# The spin of the simulated pulsar, or None where the release itself found nothing.
SPINS = {
    "0.1.0/budget": 30.3,
    "0.1.0/default-window": 30.3,
    "0.1.0/given-window": 100.3,
    "0.1.0/raw-photons": None,
    "0.2.0/box": 100.3043,
    "0.2.0/last-region": 200.3,
    "0.2.0/lazy-scoring-1": 211.37,
    "0.2.0/regions": 211.37,
    "0.3.0/box": 100.3043,
    "0.3.0/regions": 211.37,
}
OUTPUTS = ["result.json", "candidate-1.json"]
BOXES = ["0.1.0/budget", "0.1.0/given-window", "0.2.0/box", "0.3.0/box"]
# glibc then takes the sines and logarithms of a CPU without FMA, whose last bits differ.
NO_FMA = "glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4,-AVX512F"


def files(folder, pattern="*"):
    return {
        path.relative_to(folder): (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob(pattern)
        if path.is_file()
    }


@pytest.fixture
def out(tmp_path):
    return tmp_path / "sample/out"


@pytest.fixture
def sample(spinseek, out):
    """Copies a sample, and returns what runs its command with some flags changed or added."""

    def copy(name):
        shutil.copytree(SAMPLES / name, out.parent)
        words = (out.parent / "command").read_text().split()

        def run(*changes, command=words[0], **options):
            flags = words[1:]
            for change in changes:
                flag = change.split("=")[0]
                if flag in flags:
                    del flags[flags.index(flag) : flags.index(flag) + 2]
                flags = [word for word in flags if not word.startswith(f"{flag}=")] + [change]
            flags += ["--backend", "cpu", "--out", "out", "--json"]
            return spinseek(command, *flags, cwd=out.parent, **options)

        return run

    return copy


@pytest.mark.parametrize("libm", ["", NO_FMA])
@pytest.mark.parametrize("name", SPINS)
def test_the_same_command_finishes_it(sample, out, name, libm):
    run = sample(name)
    kept = files(out, "*.result")
    done = run(env={**os.environ, "GLIBC_TUNABLES": libm})
    result = json.loads(done.stdout)
    assert kept and kept.items() <= files(out).items()
    assert result["missing_units"] == []
    assert not files(out, "*.checkpoint*")
    if SPINS[name] is not None:
        assert result["verdict"] == "pulsar"
        assert result["candidates"][0]["f0"] == pytest.approx(SPINS[name], abs=1e-5)

    finished = files(out, "*.result")
    assert run().stdout == done.stdout
    assert files(out, "*.result") == finished


@pytest.mark.parametrize("name", [*BOXES, "0.3.0/regions"])
def test_a_checkpoint_is_used(sample, name):
    assert "resuming from" in sample(name)().stderr


@pytest.mark.parametrize("name", ["0.2.0/box", "0.3.0/box", "0.3.0/regions"])
def test_units_that_can_be_made_again_are_the_releases(sample, spinseek, out, name):
    run = sample(name)
    units = {path: path.read_bytes() for path in out.rglob("*.wu")}
    run()
    assert units and all(path.read_bytes() == before for path, before in units.items())
    for unit in units:
        spinseek("validate", unit.with_suffix(".result"), "--unit", unit)


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [("0.2.0/survey", ["nothing", "pulsar", "nothing"]), ("0.3.0/survey", ["nothing", "pulsar"])],
)
def test_a_survey_finishes(sample, out, name, verdicts):
    run = sample(name)
    kept = files(out, "*.result")
    sources = json.loads(run().stdout)["sources"]
    assert [source["verdict"] for source in sources] == verdicts
    assert sources[1]["f0"] == pytest.approx(211.37, abs=1e-5)
    assert kept.items() <= files(out).items()


@pytest.mark.parametrize("name", BOXES)
@pytest.mark.parametrize(
    "change",
    ["--f0=100.295:100.306", "--f1=-2e-12:0", "--min-weight=0.2", "--weights=none"]
    + ["--mismatch=0.69", "--oversample=1.6", "--window=500000", "--harmonics=2"],
)
def test_another_search_is_refused(sample, out, name, change):
    run = sample(name)
    before = files(out)
    assert "another search" in run(change, status=2).stderr
    assert files(out) == before


@pytest.mark.parametrize("name", ["0.2.0/lazy", "0.3.0/lazy"])
def test_a_lazy_plan_makes_the_same_unit_and_job(spinseek, tmp_path, name):
    lazy = SAMPLES / name
    for flags in ([], ["--jobs"]):
        spinseek("units", lazy / "out", "--range", "2:2", *flags, "--out", tmp_path)
    made = {path.name: path.read_bytes() for path in (lazy / "made").iterdir()}
    assert len(made) == 3
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == made


@pytest.mark.parametrize(
    "name",
    ["0.2.0/last-region", "0.2.0/lazy", "0.2.0/lazy-scoring-1"]
    + ["0.3.0/lazy", "0.3.0/regions", "0.3.0/survey"],
)
def test_a_worker_finishes_a_stored_plan(spinseek, out, name):
    shutil.copytree(SAMPLES / name, out.parent)
    kept = files(out, "*.result")
    spinseek("crunch", out, "--backend=cpu")
    status = json.loads(spinseek("status", out, "--json").stdout)
    assert (status["done"], status["verdict"]) == (status["units"], "pulsar")
    assert kept.items() <= files(out, "*.result").items()


def test_a_finished_folder_needs_no_work_and_its_outputs_keep_their_keys(sample, out):
    run = sample("0.3.0/finished")
    kept = files(out, "unit-*")
    stored = {name: json.loads((out / name).read_text()) for name in OUTPUTS}
    for name in OUTPUTS:
        (out / name).unlink()
    assert json.loads(run().stdout)["verdict"] == "pulsar"
    assert files(out, "unit-*") == kept
    # Which terms the fit frees is its own choice, and not part of the format.
    del stored["candidate-1.json"]["terms"]
    for name, before in stored.items():
        assert key_paths(before) <= key_paths(json.loads((out / name).read_text())), name


def test_a_stored_solution_and_its_template_are_read_whole(spinseek, out):
    shutil.copytree(SAMPLES / "0.3.0/finished", out.parent)

    def run(*words):
        done = spinseek(*words, "--json", cwd=out.parent)
        assert "warning" not in done.stderr
        return json.loads(done.stdout)

    solution = ["p.fits.gz", "--par=out/candidate-1.par"]
    h = json.loads((out / "candidate-1.json").read_text())["h"]
    assert run("fold", *solution)["h"] == pytest.approx(h, rel=1e-3)
    run("toas", *solution, "--template=out/candidate-1.template", "--count=3", "--out=p.tim")
    assert (out.parent / "p.tim").read_text().count("-loglike") == 3
    for start in solution, ["p.fits.gz", "--from=out"]:
        best = run("refine", *start, f"--out=refined{start[1][:5]}")["candidates"][0]
        assert best["significant"] and best["f0"] == pytest.approx(211.37, abs=1e-6)


def test_a_surveys_table_keeps_its_columns_in_their_order(sample, out):
    run = sample("0.3.0/survey")
    columns = (out / "survey.csv").read_text().splitlines()[0]
    run()
    assert "verdict" in columns and (out / "survey.csv").read_text().startswith(columns)
