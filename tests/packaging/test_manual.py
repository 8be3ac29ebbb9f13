"""The man pages, the completions and the docs, against the program's own --help."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FLAG = r"(?<![\w-])--[a-zA-Z][\w-]*"


def run(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    done = subprocess.run([tool, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def share(build, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    subprocess.run(
        ["cmake", "--install", build, "--prefix", prefix], check=True, capture_output=True
    )
    return prefix / "share"


@pytest.fixture(scope="module")
def commands(spinseek):
    """Each command's flags."""
    names = re.findall(r"^  ([a-z]+) ", spinseek("--help").stdout, re.MULTILINE)
    assert "search" in names
    listed = r"^  (?:-h,)?(--[\w-]+)"
    return {
        name: set(re.findall(listed, spinseek(name, "--help").stdout, re.MULTILINE))
        for name in names
    }


def test_version_names_the_back_ends_and_formats(spinseek):
    name, back_ends, formats = spinseek("--version").stdout.splitlines()
    assert re.fullmatch(r"spinseek \d+\.\d+\.\d+", name)
    absent = spinseek("devices").stderr
    for back_end in "CUDA", "OpenCL":
        assert (back_end.lower() in back_ends) == (f"built without {back_end}" not in absent)
    assert back_ends.endswith("cpu")
    newest = max(int(path.name[1:]) for path in ROOT.glob("tests/unit/samples/v*"))
    assert formats.startswith(f"formats: work unit {newest}, result ")


def test_the_man_pages_have_every_command_and_flag(share, commands):
    def page(name):
        return run(
            "groff", "-man", "-Tascii", "-ww", "-P-cbou", "-rHY=0", share / f"man/man1/{name}.1"
        )

    assert set(re.findall(r"spinseek-(\w+)\(1\)", page("spinseek"))) == set(commands)
    for name, flags in commands.items():
        assert set(re.findall(FLAG, page(f"spinseek-{name}"))) >= flags
    assert "--worker" not in page("spinseek-tune")


def test_bash_completes_commands_flags_and_choices(share, commands):
    def offers(*words):
        script = 'source "$0"; COMP_WORDS=(spinseek "$@"); COMP_CWORD=$#; '
        script += '_spinseek; echo "${COMPREPLY[@]}"'
        return run(
            "bash", "-c", script, share / "bash-completion/completions/spinseek", *words
        ).split()

    assert offers("se") == ["search", "selftest"]
    for name, flags in commands.items():
        assert set(offers(name, "--")) == flags
    assert (
        offers("crunch", "--backend", "c")
        == offers("crunch", "--backend", "=", "c")
        == ["cuda", "cpu"]
    )
    assert offers("crunch", "--out", "") == []


def test_fish_completes_and_zsh_parses(share, commands):
    def offers(line):
        script = f"source '{share}/fish/vendor_completions.d/spinseek.fish'; "
        script += f"complete -C 'spinseek {line}'"
        return {
            offer.split("\t")[0] for offer in run("fish", "--no-config", "-c", script).splitlines()
        }

    assert offers("") == set(commands)
    assert offers("search --") == commands["search"]
    assert offers("crunch --fft ") == {"fused", "library"}
    run("zsh", "-n", share / "zsh/site-functions/_spinseek")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_docs_use_only_flags_that_exist_and_links_that_lead_somewhere(commands):
    for page in *ROOT.glob("*.md"), *ROOT.glob("docs/*/*.md"):
        text = page.read_text().replace("\\\n", " ")
        for name, rest in re.findall(r"\bspinseek(?:\.exe)? ([a-z]+) ([^`#\n]*)", text):
            if name in commands:
                assert set(re.findall(FLAG, rest)) <= commands[name], (page, name)
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", text):
            linked = page.parent / target if target else page
            assert linked.exists(), (page, target)
            assert not anchor or anchor in anchors_of(linked), (page, target, anchor)
    listed = re.findall(
        r"^\| `([a-z]+)[ `]", (ROOT / "docs/reference/command-line.md").read_text(), re.MULTILINE
    )
    assert set(listed) >= set(commands)
