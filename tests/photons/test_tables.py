"""Every kind of table means the same in every format."""

import gzip
import json

import pytest
from fits_writer import fits

QUICK = ["--backend", "cpu", "--dry-run", "--json"]
SPIN = ["--f0", "29.94:29.95", "--window", 262144]
CATALOGUE = {
    "Source_Name": ["4FGL J1008.0+2130", "4FGL J1000.0+2000"],
    "e_RAJ2000": [0.5, 0.25],
    "RAJ2000:deg": [152.0, 150.0],
    "DEJ2000:deg": [21.5, 20.0],
    "Conf_95_SemiMajor:deg": [0.05, 0.02],
    "Conf_95_SemiMinor:deg": [0.04, 0.015],
    "Conf_95_PosAng:deg": [10.0, 30.0],
    "ASSOC1": ["", "PSR A"],
    "ASSOC_PROB": [0.0, 0.9],
}
BANK = {"tasc:d": [55000.125, 55000.25], "pb:d": [0.5, 0.25], "a1:s": [0.01, 0.02]}


def delimited(columns, separator, *under_header):
    rows = [[label.split(":")[0] for label in columns], *under_header]
    rows += zip(*columns.values(), strict=True)
    return "".join(separator.join(map(str, row)) + "\n" for row in rows).encode()


def vizier(columns):
    units = [label.partition(":")[2] for label in columns]
    return b"#\n#Title: sources\n\n" + delimited(columns, "\t", units, ["---"] * len(units))


def votable(columns):
    fields = (label.partition(":") for label in columns)
    head = "".join(f'<FIELD name="{name}" unit="{unit}"/>' for name, _, unit in fields)
    rows = zip(*columns.values(), strict=True)
    body = "".join("<TR>" + "".join(f"<TD>{cell}</TD>" for cell in row) + "</TR>" for row in rows)
    table = f"<TABLE>{head}<DATA><TABLEDATA>{body}</TABLEDATA></DATA></TABLE>"
    return f'<?xml version="1.0"?>\n<VOTABLE><RESOURCE>{table}</RESOURCE></VOTABLE>'.encode()


def formats(columns):
    plain = [fits(columns), delimited(columns, ","), vizier(columns), votable(columns)]
    return plain + [gzip.compress(some) for some in plain]


@pytest.fixture
def run(spinseek, tmp_path):
    """Runs a command with these bytes in the file `table`."""
    photons = ["--photons", 800, "--days", 60, "--source-fraction", 0.5, "--ra", 150, "--dec", 20]
    spinseek("simulate", "--out", "p.fits", *photons, cwd=tmp_path)

    def with_table(table, *arguments, status=0):
        (tmp_path / "table").write_bytes(table)
        return spinseek(*arguments, cwd=tmp_path, status=status)

    return with_table


def plan(run, table, *flags, box=SPIN):
    """The plan, without what depends on this machine's speed or on a catalogue's very bytes."""
    done = run(table, "plan", "p.fits", *box, *QUICK, *flags)
    return json.loads(done.stdout, object_hook=lambda o: o | {"this": None, "search_id": None})


def test_catalogues(run):
    by_hand = plan(run, b"", "--ra", 150, "--dec", 20, "--sky-ellipse", "0.02deg,0.015deg,30,95%")
    for table in formats(CATALOGUE):
        assert plan(run, table, "--catalogue", "table", "--source", "PSR A") == by_hand
    sexagesimal = CATALOGUE | {"RAJ2000:deg": ["10 08 00", "10 00 00.0"]}
    flags = ["--catalogue", "table", "--source", "J1000.0+2000"]
    assert plan(run, delimited(sexagesimal, ";"), *flags) == by_hand
    arcminutes = {label.replace("Minor:deg", "Minor:arcmin"): c for label, c in CATALOGUE.items()}
    refusal = run(votable(arcminutes), "plan", "p.fits", *SPIN, *QUICK, *flags, status=2).stderr
    assert "'Conf_95_SemiMinor arcmin' has another unit" in refusal


def test_banks(run):
    def search_id(table):
        done = run(table, "plan", "p.fits", *SPIN, *QUICK, "--bank", "table")
        return json.loads(done.stdout)["search_id"]

    bare = search_id(b"0.5 0.01 55000.125\n0.25 0.02 55000.25\n")
    assert {search_id(table) for table in formats(BANK)} == {bare}


def test_photon_lists(run):
    columns = {"weight": [0.5, 0.25, 1.0], "time:d": [55000.125, 55001.3, 55002.7]}
    lists = [table for table in formats(columns)[:4] if not table.startswith(b"SIMPLE")]
    bare = b"55000.125 0.5\n55001.3 0.25\n55002.7 1\n"
    folds = {run(table, "fold", "table", "--par", "p.par", "--json").stdout for table in lists}
    assert folds == {run(bare, "fold", "table", "--par", "p.par", "--json").stdout}


def test_populations(run):
    columns = {"e_F0:Hz": [1e-5, 1e-5], "F0:Hz": [29.7, 205.5], "F1:Hz/s": [-3.7e-10, -4.3e-16]}
    atnf = b"#;NAME;F0;F1;\n;;(Hz);(s^-2);\n1;A;29.7;-3.7e-10;\n2;B;205.5;-4.3e-16;\n"
    budget = ["--budget", "2s", "--budget-device", "cpu-core", "--nthreads", 1]
    flags = ["--population", "table", "--by-region", *budget]

    def regions(table):
        return plan(run, table, *flags, box=["--f0", "29:30"])

    plain = regions(b"f0,f1\n29.7,-3.7e-10\n205.5,-4.3e-16\n")
    assert regions(b"f0,f1\n9.7,-3.7e-12\n205.5,-4.3e-16\n") != plain
    for table in [atnf, *formats(columns)[:5]]:
        assert regions(table) == plain


def test_surveys(run):
    columns = {"name": ["A 1", "B"], "photons": ["p.fits"] * 2, "f1:Hz/s": [0.0, -1e-14]}
    titled = b"Photons\n" + delimited(columns, ",")
    flags = [*SPIN, "--backend", "cpu", "--plan", "--lazy", "--json"]
    for n, table in enumerate([titled, *formats(columns)]):
        sources = json.loads(run(table, "survey", "table", *flags, "--out", n).stdout)["sources"]
        assert [(s["name"], s["verdict"]) for s in sources] == [
            ("A 1", "waiting"),
            ("B", "waiting"),
        ]
