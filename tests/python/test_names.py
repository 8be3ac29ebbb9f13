"""The package's names: every flag is a typed keyword, and released_names.txt only ever grows."""

import inspect
import re
import typing
from pathlib import Path

import pytest
from built import sk
from released import check_recorded, read_names

RELEASED = Path(__file__).with_name("released_names.txt")
COMMANDS = ["search", "plan", "fold", "refine", "simulate"]


def keywords(call):
    parameters = inspect.signature(call).parameters.values()
    return {each.name for each in parameters if each.kind == each.KEYWORD_ONLY} - {"progress"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_a_keyword(spinseek, command):
    flags = set(re.findall(r"^  --([\w-]+)", spinseek(command, "--help").stdout, re.MULTILINE))
    assert len(flags) > 10
    names = {"from_" if flag == "from" else flag.replace("-", "_") for flag in flags - {"json"}}
    assert keywords(getattr(sk, command)) == names


@pytest.mark.parametrize("name", ["read", *COMMANDS])
def test_every_keyword_has_a_type_and_help(name):
    call = getattr(sk, name)
    (typed,) = typing.get_args(call.__annotations__["keywords"])
    assert keywords(call) == set(typed.__annotations__), "see python/spinseek/_types.py"
    assert all(f"\n  {keyword}: " in call.__doc__ for keyword in keywords(call))
    assert not re.search(r"--\w", call.__doc__)


def names_now():
    found = set()
    for name in sk.__all__:
        thing = getattr(sk, name)
        found.add(("spinseek", name))
        if inspect.isfunction(thing) or thing is sk.Photons:
            found |= {(name, f"{key}=") for key in inspect.signature(thing).parameters}
        if inspect.isclass(thing) and not issubclass(thing, Exception):
            members = {*dir(thing), *typing.get_type_hints(thing)}
            found |= {(name, f".{key}") for key in members if not key.startswith("_")}
    return found


def test_the_released_names_are_there_and_no_others(pytestconfig):
    released = read_names(RELEASED)
    assert ("Candidate", ".f0") in released
    assert released - names_now() == set()
    check_recorded(RELEASED, names_now(), pytestconfig)
