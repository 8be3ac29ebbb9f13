#!/usr/bin/env python3
"""Fits a BOINC project to spinseek: its quorum, daemons, plan classes and estimates of time.

Run it after each bin/update_versions. It edits the text of the project's files, since BOINC reads
some that XML's parsers refuse, and keeps what they held as FILE.old.
"""

from __future__ import annotations

import argparse
import re
import shutil
import sys
from pathlib import Path

from spinseek_database import app_id, plan_classes_in_use, seed_speed, trust_progress
from spinseek_project import PROJECT, write_whole

CONFIG = PROJECT / "config.xml"
CLASSES = PROJECT / "plan_class_spec.xml"

# By the name of the script that each runs. One generator serves all applications.
DAEMONS = {
    "spinseek_generator": "spinseek_generator.py run",
    "spinseek_validator": "script_validator --app {app} --credit_from_wu"
    " --init_script spinseek_validator.sh --compare_script spinseek_validator.sh",
    "spinseek_assimilator": "script_assimilator --app {app} --script spinseek_assimilator.py",
}

# A unit's flops in a second, over the card's peak. An H100 gave 0.4 with CUDA, and OpenCL is two to
# three times slower. Without these, the scheduler takes every GPU for ten CPU cores.
CUDA_SHARE_OF_PEAK = 0.3
OPENCL_SHARE_OF_PEAK = 0.1


def inserted(text: str, addition: str, before: str, path: Path) -> str:
    if before not in text:
        raise ValueError(f"{path}: it has no {before}")
    return text.replace(before, f"{addition}\n{before}", 1)


def without_comments(text: str) -> str:
    return re.sub(r"<!--.*?-->", "", text, flags=re.DOTALL)


def fitted_config(text: str, app: str) -> str:
    """Unless a user gets only one copy of a job, a host can confirm its own result."""
    tag = "one_result_per_user_per_wu"
    wanted = f"<{tag}>1</{tag}>"
    text = re.sub(rf"<{tag}>[^<]*</{tag}>", wanted, text)
    if wanted not in without_comments(text):
        text = inserted(text, wanted, "</config>", CONFIG)
    text = re.sub(r"<daemons\s*/>", "<daemons>\n</daemons>", text)
    for name, command in DAEMONS.items():
        listed = re.findall(rf"<cmd>[^<]*{name}\.(?:py|sh)[^<]*", without_comments(text))
        serves_app = rf"-app\s+{re.escape(app)}(\s|$)" if "{app}" in command else ""
        if not any(re.search(serves_app, line) for line in listed):
            # BOINC names these files after the program, which another application may run too.
            stem = f"{name}_{app}" if listed else name
            parts = f"<cmd>{command.format(app=app)}</cmd>\n<output>{stem}.log</output>\n"
            parts += f"<pid_file>{stem}.pid</pid_file>\n"
            text = inserted(text, f"<daemon>\n{parts}</daemon>", "</daemons>", CONFIG)
    return text


def classes_in(text: str) -> dict[str, str]:
    blocks = re.findall(r"<plan_class>.*?</plan_class>", without_comments(text), re.DOTALL)
    names = ((re.search(r"<name>\s*(.*?)\s*</name>", block), block) for block in blocks)
    return {name[1]: block for name, block in names if name}


def first_classes(ours: dict[str, str], source: Path | None) -> str:
    """Any file turns off the scheduler's built-in classes, so it must define those in use."""
    offered = classes_in(source.read_text()) if source else {}
    needed = sorted(plan_classes_in_use() - set(ours))
    if missing := [name for name in needed if name not in offered]:
        raise ValueError(
            f"{CLASSES} would turn off the built-in plan classes {', '.join(missing)}, which are in"
            " use; give --classes a file that defines them, such as BOINC's"
            " sched/plan_class_spec.xml.sample"
        )
    return "\n".join(["<plan_classes>", *(offered[name] for name in needed), "</plan_classes>\n"])


def fitted_classes(text: str, ours: dict[str, str]) -> str:
    present = classes_in(text)
    for name, block in ours.items():
        if name not in present:
            text = inserted(text, block, "</plan_classes>", CLASSES)
        elif present[name] in text:
            text = text.replace(present[name], block)
        else:
            print(f"{CLASSES}: kept {name}, which has comments of yours")
    return text


def update(path: Path, text: str) -> None:
    if path.exists():
        if path.read_text() == text:
            return
        shutil.copy(path, path.with_name(f"{path.name}.old"))
    write_whole(path, text.encode())
    print(f"updated {path}")


def set_up(app: str, source: Path | None) -> None:
    app_id(app)  # which fails if there is no such application
    ours = classes_in((PROJECT / "spinseek_plan_classes.xml").read_text())
    classes = CLASSES.read_text() if CLASSES.exists() else first_classes(ours, source)
    changes = {
        CLASSES: fitted_classes(classes, ours),
        CONFIG: fitted_config(CONFIG.read_text(), app),
    }
    trust_progress(app)
    for name, block in ours.items():
        if "<gpu_type>" in block:
            seed_speed(name, CUDA_SHARE_OF_PEAK if "<cuda/>" in block else OPENCL_SHARE_OF_PEAK)
    for path, text in changes.items():
        update(path, text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--app", default="spinseek", help="the application's name in project.xml")
    parser.add_argument("--classes", type=Path, help="defines other applications' plan classes")
    arguments = parser.parse_args()
    if not re.fullmatch(r"[\w.-]+", arguments.app, re.ASCII):
        parser.error("an application's name has only letters, digits and _.-")
    try:
        set_up(arguments.app, arguments.classes)
    except (OSError, ValueError) as error:
        print(f"spinseek_setup: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
