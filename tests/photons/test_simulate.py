"""`simulate`, read back by `fold` and `inspect`."""

import json

import pytest


def simulate_and_fold(spinseek, folder, *flags):
    photons = folder / "sim[1].fits"
    truth = spinseek("simulate", "--out", photons, "--days", 200, "--json", *flags).stdout
    par = photons.with_suffix(".par")
    folded = spinseek("fold", photons, "--par", par, "--window", 262144, "--json").stdout
    return json.loads(truth), json.loads(folded)


def test_fold_gives_the_s_of_a_search(spinseek, tmp_path):
    flags = ["--photons", 600, "--source-fraction", 0.6, "--f0", 30, "--f1", 0]
    _, folded = simulate_and_fold(spinseek, tmp_path, *flags)
    box = ["--f0", 30, "--f1", 0, "--harmonics", 1, "--window", 262144, "--backend", "cpu"]
    done = spinseek("search", *tmp_path.glob("*.fits"), *box, "--out", tmp_path / "o", "--json")
    assert json.loads(done.stdout)["candidates"][0]["s"] == pytest.approx(folded["s1"], rel=0.01)


def test_a_binary_is_where_its_par_file_says(spinseek, tmp_path):
    flags = ["--f0", 622.1, "--pb", 0.1, "--a1", 0.3, "--ra", "19:59:36", "--profile", "double"]
    truth, folded = simulate_and_fold(spinseek, tmp_path, *flags)
    assert (truth["f0"], truth["pb"], truth["a1"]) == (622.1, 0.1, 0.3)
    assert truth["ra"] == pytest.approx(299.9)
    assert folded["photons"] == truth["photons"]
    assert folded["h"] > 500
    assert folded["s2"] > 20 > folded["s1"]


def test_the_report_keeps_a_name_as_text(spinseek, tmp_path):
    spinseek("simulate", "--out", "s.fits", "--days", 10, cwd=tmp_path)
    par = tmp_path / "s.par"
    par.write_text(par.read_text().replace("SIMULATED", "<b>J0"))
    spinseek("fold", "s.fits", "--par", par, "--report", "fold.html", cwd=tmp_path)
    page = (tmp_path / "fold.html").read_text()
    assert "<svg" in page
    assert "J0" in page and "<b>J0" not in page


def test_noise_has_no_pulse(spinseek, tmp_path):
    truth, folded = simulate_and_fold(spinseek, tmp_path, "--no-pulsar")
    assert "f0" not in truth
    assert folded["h"] < 25


def test_the_seed_fixes_the_bytes(spinseek, tmp_path):
    def made(seed):
        spinseek("simulate", "--out", tmp_path / "s.fits", "--days", 10, "--seed", seed)
        return (tmp_path / "s.fits").read_bytes()

    assert made(5) == made(5) != made(6)
    report = json.loads(spinseek("inspect", tmp_path / "s.fits", "--json").stdout)
    assert report["files"][0]["frame"] == "geocentre"
    assert report["reading"]["photons"] == 5000


@pytest.mark.parametrize(
    "flags",
    [["--pb", 1], ["--pb", 0, "--a1", 1], ["--photons", 0], ["--dec", 99], ["--start", "x"]],
)
def test_bad_flags(spinseek, tmp_path, flags):
    done = spinseek("simulate", "--out", tmp_path / "s.fits", *flags, status=2)
    assert done.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_a_missing_folder_is_a_bad_flag(spinseek, tmp_path):
    assert "folder" in spinseek("simulate", "--out", tmp_path / "no" / "s.fits", status=2).stderr
