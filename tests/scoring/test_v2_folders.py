"""Folders of scoring version 2, as make_v2_samples left them, still serve."""

import json
import shutil

from pinned import SAMPLES

FOLDERS = SAMPLES / "folders-v2"


def test_a_stopped_search_by_regions_merges_and_finishes(spinseek, tmp_path):
    out = shutil.copytree(FOLDERS / "regions", tmp_path / "out")
    so_far = json.loads(spinseek("merge", out, "--out", tmp_path / "merged", "--json").stdout)
    assert {"done", "waiting"} <= {region["state"] for region in so_far["regions"]}
    flags = [*(FOLDERS / "flags").read_text().split(), "--backend", "cpu", "--json"]
    done = spinseek("search", FOLDERS / "photons.fits.gz", *flags, "--out", out)
    assert "resumed" in done.stderr
    assert json.loads(done.stdout)["verdict"] == "pulsar"
    assert (
        json.loads(done.stdout).items() >= json.loads((FOLDERS / "result.json").read_text()).items()
    )


def test_a_lazy_plan_makes_the_same_unit_and_job(spinseek, tmp_path):
    for flags in ([], ["--jobs"]):
        spinseek("units", FOLDERS / "lazy", "--range", "2:2", *flags, "--out", tmp_path)
    made = {path.name: path.read_bytes() for path in (FOLDERS / "made").iterdir()}
    assert len(made) == 3
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == made
