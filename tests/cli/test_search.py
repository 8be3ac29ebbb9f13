"""search, plan, merge and inject as users run them, on simulated photons."""

import json
import random
import re
import shutil

import pytest

BOX = ["--f0", "20:20.5", "--f1", "-1e-13:0", "--epoch", "55200", "--window", "262144"]


def simulated(spinseek, path, *flags):
    sizes = ["--photons", 2000, "--days", 400, "--source-fraction", 0.6]
    spin = ["--f0", 20.25, "--f1=-5e-14", "--epoch", 55200]
    spinseek("simulate", "--out", path, *sizes, *spin, *flags)
    return path


@pytest.fixture(scope="module")
def pulsar(spinseek, tmp_path_factory):
    return simulated(spinseek, tmp_path_factory.mktemp("photons") / "pulsar.fits")


@pytest.fixture(scope="module")
def searched(spinseek, pulsar, tmp_path_factory):
    out = tmp_path_factory.mktemp("search")
    spinseek("search", pulsar, *BOX, "--units", 4, "--out", out)
    return out


def test_the_pulsar_is_the_one_significant_candidate(spinseek, pulsar, searched):
    result = json.loads((searched / "result.json").read_text())
    best, *others = result["candidates"]
    assert best["f0"] == pytest.approx(20.25, abs=1e-8)
    assert best["f1"] == pytest.approx(-5e-14, abs=1e-15)
    assert (best["epoch"], best["ra"], best["dec"]) == (55200, 150, 20)
    assert best["significant"]
    assert not any(other["significant"] for other in others)
    assert result["upper_limit"] is None
    folded = spinseek("fold", pulsar, "--par", searched / "candidate-1.par", "--json")
    assert json.loads(folded.stdout)["h"] == pytest.approx(best["h"], rel=0.01)


def findings_in(path):
    """A file's bytes, less what a page has from the command and its input, which a merge lacks."""
    rows = rb"<tr><th>(command|input|weights|times)</th><td>.*\n"
    by_energy = rb"<figure><figcaption>Pulse [^<]*eV, with H.*\n"
    return re.sub(rows + b"|" + by_energy, b"", path.read_bytes())


def test_search_gives_the_bytes_of_plan_crunch_and_merge(spinseek, pulsar, searched, tmp_path):
    spinseek("plan", pulsar, *BOX, "--units", 4, "--out", tmp_path)
    for unit in tmp_path.glob("*.wu"):
        spinseek("crunch", unit, "--out", unit.with_suffix(".result"), "--nthreads", 1)
    spinseek("merge", *sorted(tmp_path.glob("*.result"), reverse=True), "--out", tmp_path)
    for path in searched.iterdir():
        assert findings_in(tmp_path / path.name) == findings_in(path), path.name


def test_search_resumes_and_refuses_another_search(spinseek, pulsar, searched, tmp_path):
    out = shutil.copytree(searched, tmp_path / "out")
    (out / "unit-00002.result").unlink()
    done = spinseek("search", pulsar, *BOX, "--units", 4, "--out", out, "--json")
    assert "3 of 4" in done.stderr
    assert done.stdout == (searched / "result.json").read_text()
    refused = spinseek("search", pulsar, *BOX, "--out", out, status=2)
    assert "another search" in refused.stderr
    assert (out / "unit-00000.wu").read_bytes() == (searched / "unit-00000.wu").read_bytes()


def test_merge_counts_a_duplicate_once_and_lists_missing_units(spinseek, searched, tmp_path):
    one = searched / "unit-00001.result"
    alone = spinseek("merge", one, "--out", tmp_path, "--json")
    twice = spinseek("merge", one, one, "--out", tmp_path, "--json")
    assert "duplicate" in twice.stderr
    assert twice.stdout == alone.stdout
    assert "missing 3 of 4 work units: 0, 2-3" in alone.stderr
    result = json.loads(alone.stdout)
    assert result["missing_units"] == [[0, 0], [2, 3]]
    assert result["upper_limit"] is None


def test_merge_needs_no_photons_for_a_verdict(spinseek, searched, tmp_path):
    for result in searched.glob("*.result"):
        shutil.copy(result, tmp_path)
    assert "--unit" in spinseek("merge", tmp_path, "--out", tmp_path).stderr
    assert json.loads((tmp_path / "result.json").read_text())["verdict"] == "pulsar"
    spinseek("merge", tmp_path, "--out", tmp_path, "--unit", searched / "unit-00003.wu")
    assert (tmp_path / "result.json").read_bytes() == (searched / "result.json").read_bytes()
    assert findings_in(tmp_path / "report.html") == findings_in(searched / "report.html")


def test_merge_keeps_an_earlier_runs_par_file_and_says_so(spinseek, searched, tmp_path):
    (tmp_path / "candidate-2.par").write_text("mine")
    messages = spinseek("merge", searched, "--out", tmp_path).stderr
    assert re.findall(r"(candidate-\d).par: it is left from", messages) == ["candidate-2"]
    assert (tmp_path / "candidate-2.par").read_text() == "mine"


def test_noise_gives_an_upper_limit_and_does_not_merge_with_a_pulsar(spinseek, searched, tmp_path):
    noise = simulated(spinseek, tmp_path / "noise.fits", "--no-pulsar")
    done = spinseek("search", noise, *BOX, "--out", tmp_path, "--json")
    result = json.loads(done.stdout)
    assert not any(candidate["significant"] for candidate in result["candidates"])
    assert 0 < result["upper_limit"]["narrow"] < result["upper_limit"]["sinusoid"] < 1
    assert "Upper limits" in (tmp_path / "report.html").read_text()
    assert not list(tmp_path.glob("candidate-*"))
    refused = spinseek("merge", searched, tmp_path, "--out", tmp_path / "both", status=2)
    assert "another search" in refused.stderr
    assert not (tmp_path / "both").exists()


def test_the_page_stands_alone_and_a_name_stays_text(spinseek, pulsar, tmp_path):
    (tmp_path / "odd.par").write_text("PSR <script>a&b</script>\nRAJ 10:00:00\nDECJ 20:00:00\n")
    spinseek("search", pulsar, *BOX, "--par", tmp_path / "odd.par", "--out", tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert page.count("<svg") == 9
    assert not re.search(r"<script|src=|href=(?!.data:)|\b(nan|inf)\b", page)
    assert "&#60;script&#62;a&#38;b" in page


def test_barycentred_times_need_no_position(spinseek, tmp_path):
    draw = random.Random(1)
    turns = [draw.randrange(300_000) + draw.gauss(0, 0.1) for _ in range(300)]
    times = tmp_path / "times.txt"
    times.write_text("".join(f"{58000 + turn / 3.3 / 86400:.12f}\n" for turn in turns))
    done = spinseek("search", times, "--f0", "1:5", "--out", tmp_path, "--json")
    best = json.loads(done.stdout)["candidates"][0]
    assert best["f0"] == pytest.approx(3.3, abs=1e-6)
    assert best["ra"] is None
    folded = spinseek("fold", times, "--par", tmp_path / "candidate-1.par", "--json")
    assert json.loads(folded.stdout)["h"] == pytest.approx(best["h"], rel=0.01)


def test_a_budget_prints_flags_that_repeat_its_choice(spinseek, pulsar):
    box = ["--f0", "10:500", "--f1=-1e-11:0", "--dry-run", "--json"]
    chosen = spinseek("plan", pulsar, *box, "--budget", "2min")
    flags = re.search(r"replace --budget by: (.*)", chosen.stderr)[1].split()
    repeated = spinseek("plan", pulsar, *box, *flags)
    assert json.loads(repeated.stdout)["search_id"] == json.loads(chosen.stdout)["search_id"]


def test_a_search_with_a_budget_resumes_with_the_same_plan(spinseek, pulsar, tmp_path):
    command = ["search", pulsar, "--f0", "20.24:20.26", "--budget", "2s", "--out", tmp_path]
    spinseek(*command)
    assert re.search(r"resumed: (\d+) of \1 ", spinseek(*command).stderr)


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--f0 3:2", "--f0"),
        ("--f0 1:x", "--f0"),
        ("--f0=-1:2", "--f0"),
        ("--f0 0.001:0.002", "--veto-below"),
        ("--f0 1:2 --f1 0:-1e-13", "--f1"),
        ("--f0 1:2 --f1 -1:0", "--f1"),
        ("--f0 1:2 --epoch 5500", "--epoch"),
        ("--f0 1:2 --window 0", "--window"),
        ("--f0 1:2 --window 0.001", "--window"),
        ("--f0 1:2 --harmonics 0,1", "--harmonics"),
        ("--f0 1:2 --ra 25:00:00 --dec 0", "--ra"),
        ("--f0 1:2 --sky-radius 3parsec", "--sky-radius"),
        ("--f0 1:2 --a1 0.1", "--pb"),
        ("--f0 1:2 --pb 0.01 --a1 100", "--a1"),
        ("--f0 1:2 --pb 1 --a1 5:6 --max-companion-mass 0.01", "--max-companion-mass"),
        ("--f0 1:900 --pb 0.05:1 --a1 0:2 --sky-radius 1deg", "limit"),
        ("--f0 1:2 --bank absent.txt", "absent.txt"),
        ("--f0 1:2 --transform-size 3000", "--transform-size"),
        ("--f0 1:2 --budget soon", "--budget"),
        ("--f0 1:2 --units 0", "--units"),
    ],
)
def test_a_bad_box_gets_one_line_and_writes_nothing(spinseek, pulsar, tmp_path, flags, named):
    done = spinseek("search", pulsar, *flags.split(), "--out", tmp_path / "out", status=2)
    assert named in done.stderr.splitlines()[-1]
    assert not (tmp_path / "out").exists()


def injected(spinseek, *flags):
    small = ["--photons", 1500, "--days", 250, "--window", 131072, "--nthreads", 1]
    box = ["--f0", "20:20.1", "--f1=-3e-13:0"]
    return json.loads(spinseek("inject", *small, *box, *flags, "--json").stdout)


def test_noise_is_seldom_significant(spinseek):
    (noise,) = injected(spinseek, "--levels", 0, "--runs", 200)
    assert noise["false_alarms"] <= 2


def test_nor_is_it_in_a_few_photons(spinseek):
    few = ["--photons", 30, "--days", 7, "--source-fraction", 0.3, "--window", 1048576]
    box = ["--f0", "20:20.02", "--f1=-1e-11:0", "--nthreads", 1]
    done = spinseek("inject", *few, *box, "--levels", 0, "--runs", 200, "--json")
    assert json.loads(done.stdout)[0]["false_alarms"] <= 2


def test_the_stated_sensitivity_holds(spinseek):
    rows = injected(spinseek, "--levels", "0.5,1", "--runs", 30)
    assert all(row["found"] < 15 for row in rows[:3])
    assert sum(row["found"] for row in rows[3:]) >= 81
