"""Every command that takes a folder takes a box, a search by regions or a survey."""

import json
import shutil

import pytest

KINDS = ["box", "regions", "survey"]


def verdict_in(folder):
    if not (folder / "survey.json").exists():
        return json.loads((folder / "result.json").read_text())
    sources = json.loads((folder / "survey.json").read_text())["sources"]
    return [source | {"warnings": []} for source in sources]


def files_in(folder, pattern):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob(pattern)}


@pytest.mark.parametrize("kind", KINDS)
def test_merge_gives_the_searchs_verdict(run, tmp_path, kind):
    verdict = verdict_in(tmp_path / kind)
    for out in "merged", kind:
        run("merge", kind, "--out", out)
        assert verdict_in(tmp_path / out) == verdict


@pytest.mark.parametrize("kind", KINDS)
def test_results_of_any_names_merge_from_one_folder(run, tmp_path, kind):
    (tmp_path / "all").mkdir()
    for number, path in enumerate(list((tmp_path / kind).rglob("*.result"))):
        path.rename(tmp_path / f"all/{number}.result")
    run("merge", "all", "--plan", kind, "--out", "merged")
    assert verdict_in(tmp_path / "merged") == verdict_in(tmp_path / kind)


@pytest.mark.parametrize("kind", KINDS)
def test_units_makes_the_searchs_units(run, tmp_path, kind):
    units = files_in(tmp_path / kind, "*.wu")
    for path in units:
        (tmp_path / kind / path).unlink()
    run("units", kind, "--range", f"0:{len(units) - 1}", "--out", "units")
    assert files_in(tmp_path / "units", "*.wu") == units


@pytest.mark.parametrize("kind", [*KINDS, "survey/sources/B"])
def test_refine_takes_its_best_candidate(run, kind):
    refined = json.loads(run("refine", "pulsar.fits", "--from", kind, "--out=new", "--json").stdout)
    assert refined["verdict"] == "pulsar"
    assert refined["candidates"][0]["f0"] == pytest.approx(29.95, abs=1e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_resuming_loads_the_plan_and_repeats_no_work(run, commands, tmp_path, kind):
    results = sorted((tmp_path / kind).rglob("*.result"))
    before = files_in(tmp_path / kind, "unit-*") | files_in(tmp_path / kind, "plan.*")
    results.pop().unlink()
    times = [path.stat().st_mtime_ns for path in results]
    run(*commands[kind], "--out", kind)
    assert [path.stat().st_mtime_ns for path in results] == times
    assert before.items() <= files_in(tmp_path / kind, "*.*").items()


def test_a_surveys_merge_keeps_what_it_found_here(run, tmp_path):
    verdict = verdict_in(tmp_path / "survey")
    assert [source["verdict"] for source in verdict] == ["nothing", "pulsar"]
    for plan in list((tmp_path / "survey").rglob("plan.bin")):
        plan.unlink()
    run("survey", "table.csv", "--merge", "--out", "survey")
    assert verdict_in(tmp_path / "survey") == verdict


def test_a_finished_verdict_outlives_its_photons(run, commands, tmp_path):
    verdict = verdict_in(tmp_path / "survey")
    (tmp_path / "pulsar.fits").unlink()
    assert "pulsar.fits" in run(*commands["survey"], "--out", "survey", status=2).stderr
    assert verdict_in(tmp_path / "survey") == verdict


def test_a_finished_verdict_outlives_its_row_and_its_results(run, commands, tmp_path):
    verdict = verdict_in(tmp_path / "survey")
    (tmp_path / "table.csv").write_text("name,photons\nA,noise.fits\n")
    run(*commands["survey"], "--out", "survey")
    assert verdict_in(tmp_path / "survey") == verdict
    for result in list((tmp_path / "survey").rglob("*.result")):
        result.unlink()
    run("merge", "survey", "--out", "survey")
    assert verdict_in(tmp_path / "survey") == verdict


def test_a_long_survey_writes_its_tables_only_a_few_times(run, tmp_path):
    """Writing them after each row would take an hour, which no test is given."""
    rows = 10_000
    shutil.copytree(tmp_path / "box", tmp_path / "long/sources/7")
    (tmp_path / "long.csv").write_text("name,photons\n" + "".join(f"{i},x\n" for i in range(rows)))
    run("survey", "long.csv", "--merge", "--out", "long", status=2)
    verdicts = [source["verdict"] for source in verdict_in(tmp_path / "long")]
    assert len(verdicts) == rows and verdicts[7] == "pulsar"
