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

    def add_version(self, program, plan_class):
        script = ROOT / "boinc/server/make_app_version.py"
        arguments = [program, self.folder / "apps", "1.00", "--plan-class", plan_class]
        subprocess.run([sys.executable, script, *arguments], check=True, capture_output=True)

    def jobs(self):
        """What create_work was given for each."""
        jobs = []
        for line in (self.folder / "jobs.txt").read_text().splitlines():
            *flags, input_name = line.split()
            pairs = zip(flags[::2], flags[1::2], strict=True)
            jobs.append({name[2:]: value for name, value in pairs} | {"input": input_name})
        return jobs
