"""Lists of the names that releases have had. Each line is an owner, and then some of its names."""

import textwrap
from itertools import groupby


def read_names(path):
    lines = map(str.split, path.read_text().splitlines())
    return {(owner, name) for owner, *names in lines for name in names}


def write_names(path, pairs):
    lines = []
    for owner, own in groupby(sorted(pairs), key=lambda pair: pair[0]):
        names = " ".join(name for _, name in own)
        parts = textwrap.wrap(names, 99 - len(owner), break_on_hyphens=False)
        lines += [f"{owner} {part}\n" for part in parts]
    path.write_text("".join(lines))


def check_recorded(path, pairs, config):
    """Every pair must be in the list. With pytest's --record, new ones are added to it first."""
    if config.getoption("record"):
        write_names(path, read_names(path) | pairs)
    assert pairs - read_names(path) == set(), f"tools/pin_release adds these to {path.name}"


def key_paths(value, prefix=""):
    """The keys of a JSON value at every depth, such as .candidates.f0."""
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, prefix)}
    if not isinstance(value, dict):
        return set()
    inner = {path for key, item in value.items() for path in key_paths(item, f"{prefix}.{key}")}
    return inner | {f"{prefix}.{key}" for key in value}
