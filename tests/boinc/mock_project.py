"""A project's folder with our scripts installed, and stand-ins for the three tools they call."""

import shutil
import subprocess
import sys

from harness import ROOT

TOOLS = {
    "stage_file": 'cp "$2" download/',
    "dir_hier_path": 'echo "$PWD/download/$1"',
    "create_work": 'echo "$@" >> jobs.txt',
}


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.download, self.upload = folder / "download", folder / "upload"

    def install(self, spinseek):
        for name in "bin", "templates", "download", "upload", "tmp_host":
            (self.folder / name).mkdir(parents=True)
        for script in (ROOT / "boinc/server").glob("spinseek_*"):
            shutil.copy(script, self.folder / ("bin" if script.suffix else "templates"))
        (self.folder / "bin/spinseek").symlink_to(spinseek)
        for name, line in TOOLS.items():
            (self.folder / "bin" / name).write_text(f"#!/bin/sh\n{line}\n")
            (self.folder / "bin" / name).chmod(0o755)
        return self

    def run(self, script, *arguments, status=0):
        """As a daemon does, from its own folder."""
        command = [f"../bin/spinseek_{script}.py", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder / "tmp_host", capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    def package(self, program, kind):
        """The archive for a project or a volunteer."""
        licenses = (self.folder / "bin/spinseek").resolve().parent / "licenses"
        script = [sys.executable, "-B", ROOT / "packaging/make_boinc.py"]
        arguments = [program, self.folder / "dist", "--licenses", licenses]
        subprocess.run([*script, *arguments], check=True, capture_output=True)
        (archive,) = self.folder.glob(f"dist/*-{kind}.tar.gz")
        return archive

    def add_version(self, program, plan_class):
        """The archive's versions have the same files, so the CPU's serves for any plan class."""
        subprocess.run(
            ["tar", "-xf", self.package(program, "project")], cwd=self.folder, check=True
        )
        (version,) = self.folder.glob("apps/spinseek/1.00/*__mt")
        version.rename(self.folder / f"offered__{plan_class}")

    def jobs(self):
        """What create_work was given for each."""
        jobs = []
        for line in (self.folder / "jobs.txt").read_text().splitlines():
            *flags, input_name = line.split()
            pairs = zip(flags[::2], flags[1::2], strict=True)
            jobs.append({name[2:]: value for name, value in pairs} | {"input": input_name})
        return jobs
