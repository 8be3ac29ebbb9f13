"""While a call works: Ctrl-C, the progress bar, and other threads."""

import os
import signal
import subprocess
import sys

import pytest
from built import BOX, ENVIRONMENT, PULSAR, sk

WIDE = "RAJ 10:00:00 1 0.1\nDECJ 20:00:00 1 1\nPEPOCH 55100\nF0 30.3 1 1e-3\nF1 0 1 1e-10\n"
# Hours of work, so that a test ends only if the interrupt is heard.
ENDLESS = {
    "search": "sk.search(made, f0=(10, 900), f1=(-1e-10, 0), window=2**21, nthreads=1)",
    "refine": "sk.refine(made, par=wide, budget='10h')",
}


@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_ends_the_work_and_python_goes_on(call):
    script = f"""if True:
        import signal, spinseek as sk, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        made = sk.simulate(**{PULSAR})
        wide = {WIDE!r}
        # This thread runs only if the call has let go of the GIL.
        threading.Timer(0.7, print, ["working"], {{"flush": True}}).start()
        try:
            {ENDLESS[call]}
        except KeyboardInterrupt:
            print(sk.fold(made, par=made.par).photons)
    """
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "working\n"
            os.kill(child.pid, signal.SIGINT)
            assert child.communicate(timeout=120) == ("800\n", None) and child.returncode == 0
        finally:
            child.kill()


def test_an_interrupted_search_resumes_to_the_same_result(tmp_path):
    made = sk.simulate(**PULSAR)
    box = BOX | {"f0": (20, 40), "f1": (-2e-11, 0), "units": 2}

    def interrupt(done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sk.search(made, **box, out=tmp_path, progress=interrupt)
    assert list(tmp_path.glob("*.result")) and not (tmp_path / "result.json").exists()
    heard = []
    resumed = sk.search(made, **box, out=tmp_path, progress=heard.append)
    assert heard == sorted(heard) and heard[0] >= 0.5 and heard[-1] == 1
    assert resumed.json == sk.search(made, **box).json


def test_the_bar_shows_the_fraction_done(capsys, monkeypatch):
    monkeypatch.setattr(sk._progress, "_DELAY_SECONDS", 0)
    monkeypatch.setattr(sk._progress, "_REDRAW_SECONDS", 0)
    made = sk.simulate(**PULSAR)
    sk.search(made, **BOX)
    assert capsys.readouterr().err == ""
    sk.search(made, **BOX, progress=True)
    assert "search: 100%" in capsys.readouterr().err
