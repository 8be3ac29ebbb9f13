"""The .deb, the tarball and BOINC's archives, unpacked away from the build and run."""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make_boinc(*arguments):
    command = [sys.executable, "-B", ROOT / "packaging/make_boinc.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def unpacked(archive):
    folder = archive.parent / f"unpacked {archive.name}"
    folder.mkdir()
    output("tar", "-xf", archive, "-C", folder)
    return folder


def finds_a_pulsar(program, folder):
    output(program, "simulate", "--out", "p.fits", "--f0", 30.3, "--f1", 0, cwd=folder)
    box = ["--f0=30:31", "--window=262144", "--backend=cpu"]
    found = json.loads(output(program, "search", "p.fits", *box, "--out=s", "--json", cwd=folder))
    return found["candidates"][0]["f0"] == pytest.approx(30.3, abs=1e-7)


@pytest.fixture(scope="module")
def packages(build, tmp_path_factory):
    for tool in "dpkg-shlibdeps", "file", "patchelf":
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    folder = tmp_path_factory.mktemp("packages")
    output("cpack", "--config", build / "CPackConfig.cmake", "-B", folder)
    return folder


@pytest.fixture(scope="module")
def archives(build, tmp_path_factory):
    if not (build / "spinseek_boinc").exists():
        pytest.skip("this build has no spinseek_boinc")
    folder = tmp_path_factory.mktemp("archives")
    done = make_boinc(build / "spinseek_boinc", folder, "--app-version", "2.05")
    assert done.returncode == 0, done.stderr
    return {kind: unpacked(*folder.glob(f"*-{kind}.tar.gz")) for kind in ("project", "volunteer")}


def test_the_deb_depends_on_what_it_links_and_on_no_gpu(packages, tmp_path):
    (deb,) = packages.glob("*.deb")
    depends = output("dpkg-deb", "--field", deb, "Depends")
    assert all(name in depends for name in ("libcfitsio", "liberfa", "libhwy", "libfmt"))
    assert not re.search("cuda|nvidia|opencl|fftw|boinc", depends)
    output("dpkg-deb", "--extract", deb, tmp_path)
    assert (tmp_path / "usr/share/man/man1/spinseek.1.gz").exists()
    assert (tmp_path / "usr/share/doc/spinseek/copyright").exists()
    assert finds_a_pulsar(tmp_path / "usr/bin/spinseek", tmp_path)


def test_the_tarball_runs_on_its_own_libraries(packages, tmp_path):
    (tree,) = unpacked(*packages.glob("*.tar.gz")).iterdir()
    borrowed = re.findall(
        r"lib(\S+)\.so\S* => (?!.*/lib/spinseek/)", output("ldd", tree / "bin/spinseek")
    )
    assert "c" in borrowed and set(borrowed) <= {"c", "m", "resolv", "gcc_s", "stdc++"}
    assert list(tree.glob("share/doc/spinseek/licenses/libcfitsio*"))
    assert (tree / "share/doc/spinseek/licenses/LGPL-2.1.txt").exists()
    (tmp_path / "link").symlink_to(tree / "bin/spinseek")
    assert finds_a_pulsar(tmp_path / "link", tmp_path)


def asks_too_much(folder):
    """The symbols that RHEL 9 lacks, with its glibc 2.34 and the libraries of GCC 11."""
    files = (path for path in folder.rglob("*") if path.is_file())
    binaries = [path for path in files if path.read_bytes().startswith(b"\x7fELF")]
    symbols = output("readelf", "--dyn-syms", "--wide", *binaries)
    assert "@GLIBC_2.34" in symbols
    too_new = r"GLIBC_2\.(?:3[5-9]|[4-9]\d)|GLIBCXX_3\.4\.[3-9]\d|CXXABI_1\.3\.1[4-9]|GCC_1[2-9]"
    return re.findall(rf"UND (\S+@(?:{too_new}))", symbols)


def test_all_that_is_shipped_for_linux_starts_on_glibc_2_34(packages, build, tmp_path):
    if os.confstr("CS_GNU_LIBC_VERSION") != "glibc 2.36":
        pytest.skip("packages are built on Debian 12")
    arm = ROOT / "build-aarch64/spinseek_boinc"
    if not (arm.exists() and (build / "spinseek_boinc").exists()):
        pytest.skip("this needs spinseek_boinc, and that of `tools/setup --aarch64`")
    shutil.copy(*packages.glob("spinseek*.tar.gz"), tmp_path)
    assert make_boinc(build / "spinseek_boinc", tmp_path, "--arm", arm).returncode == 0
    archives = sorted(tmp_path.glob("*.tar.gz"))
    assert len(archives) == 4
    for archive in archives:
        assert asks_too_much(unpacked(archive)) == [], archive.name


def test_the_python_package_starts_on_glibc_2_34(build):
    """Otherwise auditwheel would refuse the wheel, which takes too long to build here."""
    if os.confstr("CS_GNU_LIBC_VERSION") != "glibc 2.36":
        pytest.skip("packages are built on Debian 12")
    if not (build / "python/spinseek/libspinseek.so").exists():
        pytest.skip("this needs the build of `tools/setup --tests`")
    assert asks_too_much(build / "python/spinseek") == []


def test_the_program_that_a_project_sends_runs_in_its_folder(archives, tmp_path):
    (program,) = archives["project"].glob("apps/*/*/*__spinseek_mt/*_boinc")
    borrowed = re.findall(r"^\s*lib(\S+)\.so\S* => /", output("ldd", program), re.MULTILINE)
    assert "c" in borrowed and set(borrowed) <= {"c", "m", "gcc_s", "stdc++"}
    assert "cpu" in output(program, "devices", cwd=tmp_path)
    output(program, "selftest", "--backend=cpu", cwd=tmp_path)


def mac_program(folder, processor, version, library="/usr/lib/libz.1.dylib"):
    """It has as much of a Mac's spinseek_boinc as packaging reads."""
    (folder / "licenses").mkdir(parents=True)
    header = struct.pack("<8I", 0xFEEDFACF, processor, 0, 2, 1, len(library), 0, 0)
    strings = f"{library}\0spinseek_boinc\0{version}\0API_VERSION_8.3.0\0"
    (folder / "spinseek_boinc").write_bytes(header + strings.encode())
    return f"--macos={folder / 'spinseek_boinc'}"


def test_each_kind_of_mac_gets_the_classes_of_its_gpus(archives, build, spinseek, tmp_path):
    version = spinseek("--version").stdout.split()[1]
    kinds = {"arm64": 0x0100000C, "x86_64": 0x01000007}
    macs = [mac_program(tmp_path / kind, processor, version) for kind, processor in kinds.items()]
    assert make_boinc(build / "spinseek_boinc", tmp_path, *macs).returncode == 0
    project = unpacked(*tmp_path.glob("*project.tar.gz"))
    folders = (path.name for path in project.glob("apps/*/*/*darwin*") if "_cpu" not in path.name)
    assert {name.replace("-apple-darwin__spinseek_", " ") for name in folders} == {
        "arm64 mt",
        "arm64 opencl_apple_gpu",
        "x86_64 mt",
        "x86_64 opencl_amd",
        "x86_64 opencl_intel_gpu",
    }
    assert "spinseek_opencl_apple_gpu" in (project / "spinseek_plan_classes.xml").read_text()
    assert len(list(tmp_path.glob("*volunteer-macos-*"))) == 2

    needy = mac_program(tmp_path / "needy", kinds["arm64"], version, "/opt/lib/libfmt.dylib")
    refused = make_boinc(build / "spinseek_boinc", tmp_path, needy)
    assert refused.returncode == 2 and "it needs /opt/lib/libfmt.dylib" in refused.stderr


def test_each_plan_class_has_a_whole_small_app_version(archives, spinseek):
    project = archives["project"]
    classes = [name.text for name in ET.parse(project / "spinseek_plan_classes.xml").iter("name")]
    assert {"spinseek_mt", "spinseek_opencl_amd"} <= set(classes)
    assert ("spinseek_cuda" in classes) == ("cuda" in spinseek("--version").stdout)
    for name in classes:
        folder = project / f"apps/spinseek/2.05/x86_64-pc-linux-gnu__{name}"
        listed = {entry.text for entry in ET.parse(folder / "version.xml").iter("physical_name")}
        assert listed | {"version.xml"} == {path.name for path in folder.iterdir()}
        assert sum(path.stat().st_size for path in folder.iterdir()) < 20e6
    assert os.access(project / "bin/spinseek_stage.py", os.X_OK)
    assert (project / "templates/spinseek_in").exists()


def test_the_plan_classes_ask_for_the_glibc_that_the_files_need(archives):
    binaries = [path for path in archives["volunteer"].iterdir() if os.access(path, os.X_OK)]
    needed = max(map(int, re.findall(r"GLIBC_2\.(\d+)", output("objdump", "-T", *binaries))))
    classes = ET.parse(archives["project"] / "spinseek_plan_classes.xml")
    (systems,) = {re.compile(pattern.text) for pattern in classes.iter("os_regex")}
    linux = "Rocky Linux 9.4 (Blue Onyx) [5.14.0|libc 2.{} (GNU libc)]".format
    oldest = min(minor for minor in range(17, 45) if systems.search(linux(minor)))
    assert oldest == max(needed, 34) and systems.search(linux(44))
    assert systems.search("Professional x64 Edition, (10.00.22631.00)")
    assert not systems.search("Professional x64 Edition, Service Pack 1, (06.01.7601.00)")
    assert systems.search("22.6.0") and not systems.search("21.6.0")


def test_the_bundle_names_its_files_and_carries_their_licences(archives):
    bundle = archives["volunteer"]
    info = ET.parse(bundle / "app_info.xml")
    declared = {entry.findtext("name") for entry in info.iter("file_info")}
    assert all((bundle / name).exists() for name in declared)
    for version in info.iter("app_version"):
        assert version.findtext("version_num") == "205"
        assert {name.text for name in version.iter("file_name")} == declared
    assert [kind.text for kind in info.iter("type")] == ["NVIDIA", "ATI", "intel_gpu"]
    assert info.find("app/fraction_done_exact") is not None
    (licenses,) = bundle.glob("*LICENSES.txt")
    for words in "MIT License", "source package boinc", "GNU LESSER GENERAL PUBLIC LICENSE":
        assert words in licenses.read_text()


def test_a_wrong_program_or_version_is_refused(build, tmp_path):
    for arguments, cause in [
        ([build / "spinseek", tmp_path], "it is not spinseek_boinc"),
        ([tmp_path / "absent", tmp_path], "absent"),
        ([build / "spinseek", tmp_path, "--app-version=1"], "not like 1.00"),
    ]:
        done = make_boinc(*arguments)
        assert done.returncode == 2 and cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_citation_and_the_changelog_name_this_release(spinseek):
    version = spinseek("--version").stdout.split()[1]
    citation = (ROOT / "CITATION.cff").read_text()
    (date,) = re.findall(r"^date-released: (.*)", citation, re.MULTILINE)
    assert f"\nversion: {version}\n" in citation
    assert f"\n## {version} ({date})\n" in (ROOT / "CHANGELOG.md").read_text()
