"""The tutorials' commands, as they are written, with the tests' data in place of the downloads."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

TUTORIALS = sorted((Path(__file__).parents[2] / "docs/tutorials").glob("*.md"))
DOWNLOADS = {
    "j0030.fits": "j0030/photons_geo.fits",
    "gll_psc_v16.fit": "catalogues/3fgl_part.fits",
    "b1957.fits": "b1957/photons_raw.fits",
}


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_a_tutorial_reaches_the_verdict_that_it_shows(page, build, data, tmp_path):
    text = page.read_text()
    script = "".join(blocks(text, "sh"))
    for download in re.findall(r"^curl .*\n", script, re.MULTILINE):
        (name,) = (name for name in DOWNLOADS if name in download)
        shutil.copy(data / DOWNLOADS[name], tmp_path / name)
        script = script.replace(download, "")

    path = {"PATH": f"{build}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    # The H and the probability depend on the depth that this machine reached.
    spin, name = re.fullmatch(
        r"(A pulsar at \S+ Hz), with .* (It is the known pulsar \S+)\n", blocks(text, "text")[0]
    ).groups()
    assert re.search(f"{re.escape(spin)}.*{re.escape(name)}", done.stderr)
    for mentioned in re.findall(r"`(\w+/[\w.-]+)`", text):
        assert (tmp_path / mentioned).exists()
