"""Tables of sources, as people save them, to tables of verdicts."""

import csv
import json
import os
import random
import shutil
import subprocess
import time

import pytest

# SPINSEEK_SURVEY_SOURCES=100 runs the large survey.
SOURCES = int(os.environ.get("SPINSEEK_SURVEY_SOURCES", "8"))
BOX = ["--f0", "30:30.05", "--f1=0", "--sky-radius=0", "--backend", "cpu"]
QUICK = [*BOX, "--window", 262144]
PHOTONS = ["--photons", 1000, "--days", 600, "--source-fraction", 0.6]


def rows_of(folder):
    with (folder / "survey.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def files(spinseek, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photons")
    spinseek("simulate", "--out", folder / "p.fits", *PHOTONS, "--f0", 30.02, "--f1", 0)
    spinseek("simulate", "--out", folder / "noise.fits", *PHOTONS, "--no-pulsar")
    return folder


@pytest.fixture
def survey(spinseek, files, tmp_path):
    """Runs a table that lies beside the photons, from another folder."""
    shutil.copytree(files, tmp_path / "in")

    def run(table, *flags, status=0):
        (tmp_path / "in/t.csv").write_bytes(table.encode())
        done = spinseek(
            "survey", "in/t.csv", *flags, "--out", "out", "--json", cwd=tmp_path, status=status
        )
        return json.loads(done.stdout)["sources"] if done.stdout else done.stderr

    return run


def test_a_damaged_file_and_a_kill_leave_the_right_table(spinseek, build, tmp_path):
    chance = random.Random(SOURCES)
    spins = [30 + 0.05 * chance.random() if i % 3 == 0 else None for i in range(SOURCES)]
    for i, f0 in enumerate(spins):
        pulsar = ["--f0", f0, "--f1", 0] if f0 else ["--no-pulsar"]
        spinseek("simulate", "--out", tmp_path / f"{i}.fits", *PHOTONS, "--seed", i, *pulsar)
    whole = (tmp_path / "1.fits").read_bytes()
    (tmp_path / "1.fits").write_bytes(whole[: len(whole) // 2])
    lines = ["name,photons", *(f"S {i},{i}.fits" for i in range(SOURCES))]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    budget = ["--budget", f"{0.2 * SOURCES}s", "--budget-device", "cpu-core"]
    command = ["survey", "t.csv", *BOX, *budget, "--out", "out"]

    with subprocess.Popen([build / "spinseek", *command], cwd=tmp_path) as first:
        while first.poll() is None and not (tmp_path / f"out/sources/S_{SOURCES // 2}").exists():
            time.sleep(0.01)
        first.kill()
    early = rows_of(tmp_path / "out")
    assert (early[0]["verdict"], early[-1]["verdict"]) == ("pulsar", "waiting")
    kept = tmp_path / "out/sources/S_0/unit-00000.result"
    written = kept.stat().st_mtime_ns

    spinseek(*command, cwd=tmp_path, status=2)
    rows = rows_of(tmp_path / "out")
    assert kept.stat().st_mtime_ns == written
    assert [row["name"] for row in rows] == [f"S {i}" for i in range(SOURCES)]
    assert rows[1]["verdict"] == "failed"
    assert "1.fits" in rows[1]["summary"]
    (tmp_path / "1.fits").write_bytes(whole)
    spinseek(*command, cwd=tmp_path)
    mended = rows_of(tmp_path / "out")
    for i, (row, f0) in enumerate(zip(mended, spins, strict=True)):
        assert i == 1 or row == rows[i] | {"warnings": row["warnings"]}
        assert row["verdict"] == ("pulsar" if f0 else "nothing")
        if f0:
            assert float(row["f0"]) == pytest.approx(f0, abs=1e-7)
            assert not row["limit_narrow"]
        else:
            assert 0 < float(row["limit_narrow"]) < 1


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffName;Photons;F0;Notes\r\nA;p.fits;30,01:30,03;x\r\n;;;\r\n",
        '"","name","photons","f0","par"\n"1","A","p.fits","30.01:30.03",NA\n',
        "# my photons\n#name\tphotons\t--f0\nA\tp.fits\t30.01:30.03\n# B\tq.fits\t1\n",
        "Photons of 2026\n\nname,photons,f0\nA,p.fits,30.01:30.03\n",
        '"name"\t"photons"\t"f0"\n"A"\t"p.fits"\t"30.01:30.03"\n',
        '"name";"photons";"f0"\n"A";"p.fits";30,01:30,03\n',
        "name  photons  f0  _flux\nA  p.fits  30.01:30.03  1e-11 # bright\n",
    ],
)
def test_tables_as_people_save_them(survey, spinseek, tmp_path, table):
    (source,) = survey(table, *QUICK)
    assert (source["name"], source["verdict"]) == ("A", "pulsar")
    alone = ["--f0", "30.01:30.03", "--window", 262144, "--backend", "cpu", "--dry-run", "--json"]
    result = json.loads((tmp_path / "out/sources/A/result.json").read_text())
    planned = json.loads(spinseek("plan", tmp_path / "in/p.fits", *alone).stdout)
    assert result["search_id"] == planned["search_id"]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("name,file\nA,p.fits\n", "one must be 'photons'"),
        ("photons,sky_radious\np.fits,3\n", "'sky_radious' is no flag"),
        ("photons,f0,F0\np.fits,1,2\n", "two columns"),
        ("name,photons\na b,p.fits\nA_B,p.fits\n", "line 3: 'A_B' would share a folder"),
        ("name,photons\n", "it has no sources"),
    ],
)
def test_a_bad_table_is_refused_at_once(survey, tmp_path, table, words):
    assert words in survey(table, *QUICK, status=2)
    assert not (tmp_path / "out").exists()


def test_bad_rows_fail_alone_and_names_stay_text(survey, tmp_path):
    table = "name,photons,f1,share\n=<b>../x,p.fits,,\nB,absent.fits,,\nC,p.fits,#REF!,\nD,p.fits\n"
    sources = survey(table + "E,p.fits,,0\n", *QUICK, status=2)
    assert [source["verdict"] for source in sources] == ["pulsar", *["failed"] * 4]
    causes = ["absent.fits", "'#REF!'", "line 5: it has 2 fields", "its share"]
    assert all(cause in some["summary"] for cause, some in zip(causes, sources[1:], strict=True))
    assert rows_of(tmp_path / "out")[0]["name"] == "'=<b>../x"
    page = (tmp_path / "out/survey.html").read_text()
    assert "<b>" not in page
    assert f'href="{sources[0]["folder"]}/report.html"' in page
    assert (tmp_path / "out/sources/__b_.._x/report.html").exists()


def test_a_changed_row_does_not_keep_its_old_verdict(survey):
    assert survey("name,photons\nA,noise.fits\n", *QUICK)[0]["verdict"] == "nothing"
    (source,) = survey("name,photons\nA,p.fits\n", *QUICK, status=2)
    assert "it holds another search" in source["summary"]
    assert source["limit_narrow"] is None


def test_shares_divide_the_budget(survey, tmp_path):
    table = "name,photons,share,budget\nA,noise.fits,,\nB,noise.fits,3,\nC,noise.fits,,2s\n"
    budget = ["--by-region", "--budget", "4s", "--budget-device", "cpu-core"]
    survey(table, *BOX, *budget, "--plan", "--lazy")
    plans = [tmp_path / "out/sources" / name / "regions.json" for name in "ABC"]
    assert [json.loads(plan.read_text())["budget"] for plan in plans] == [1, 3, 2]


def test_other_machines_give_the_same_table(survey, spinseek, tmp_path):
    table = "name,photons,by_region,budget\nA,p.fits,no,0.2s\nB,noise.fits,yes,1s\n"
    flags = [*BOX, "--budget-device", "cpu-core", "--units", 2]
    assert {source["verdict"] for source in survey(table, *flags, "--plan")} == {"waiting"}
    units = sorted((tmp_path / "out").rglob("*.wu"))
    for unit in units:
        if unit == units[-1]:
            assert survey(table, "--merge", "--results", "back")[1]["verdict"] == "waiting"
        search = json.loads((unit.parent / "plan.json").read_text())["search_id"]
        folder = unit.parent if unit == units[0] else tmp_path / "back" / search
        folder.mkdir(parents=True, exist_ok=True)
        spinseek("crunch", unit, "--out", folder / f"{unit.stem}.result", "--backend", "cpu")
    merged = survey(table, "--merge", "--results", "back")
    assert [source["verdict"] for source in merged] == ["pulsar", "nothing"]
    shutil.rmtree(tmp_path / "out")
    for there, here in zip(merged, survey(table, *flags), strict=True):
        assert there | {"warnings": []} == here | {"warnings": []}
