"""A project's folder with our scripts installed, and stand-ins for its database and create_work."""

import json
import shutil
import subprocess
import sys
from contextlib import closing

import mock_database
from harness import ROOT

CONFIG = """<boinc>
<config>
<db_name>{0}/database</db_name>
<download_dir>{0}/download</download_dir>
<uldl_dir_fanout>1024</uldl_dir_fanout>
<one_result_per_user_per_wu>0</one_result_per_user_per_wu>
</config>
<daemons>
<daemon><cmd>feeder -d 3</cmd></daemon>
</daemons>
</boinc>
"""


def file_of(script):
    return f"spinseek_{script}.{'sh' if script == 'validator' else 'py'}"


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
        shutil.copy(ROOT / "tests/boinc/mock_database.py", self.folder / "bin/MySQLdb.py")
        shutil.copy(ROOT / "tests/boinc/mock_create_work.py", self.folder / "bin/create_work")
        shutil.copy(ROOT / "config/plan_class_spec.xml", self.folder / "spinseek_plan_classes.xml")
        (self.folder / "config.xml").write_text(CONFIG.format(self.folder))
        with closing(mock_database.connect(self.folder / "database")) as database:
            database.executescript(mock_database.SCHEMA)
        return self

    def sql(self, statement, *values):
        with closing(mock_database.connect(self.folder / "database")) as database, database:
            return database.execute(statement, values).fetchall()

    def command(self, script, *arguments):
        return [self.folder / "bin" / file_of(script), *map(str, arguments)]

    def run(self, script, *arguments, status=0):
        """As a daemon does, from its own folder."""
        command = [f"../bin/{file_of(script)}", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder / "tmp_host", capture_output=True, text=True, timeout=120
        )
        assert done.returncode == status, done.stderr
        return done

    def staged(self):
        return {path.name: path for path in self.download.glob("*/*")}

    def receive(self, job, data, replica=0):
        path = self.upload / f"{job['wu_name']}_{replica}_r99_0"
        path.write_bytes(data)
        return path

    def package(self, program, kind):
        """The archive for a project or a volunteer."""
        licenses = (self.folder / "bin/spinseek").resolve().parent / "licenses"
        script = [sys.executable, "-B", ROOT / "packaging/make_boinc.py"]
        arguments = [program, self.folder / "dist", "--licenses", licenses]
        subprocess.run([*script, *arguments], check=True, stdout=subprocess.DEVNULL)
        (archive,) = self.folder.glob(f"dist/*-{kind}.tar.gz")
        return archive

    def add_version(self, program, plan_class):
        """The archive's versions have the same files, so the CPU's serves for any plan class."""
        subprocess.run(
            ["tar", "-xf", self.package(program, "project")], cwd=self.folder, check=True
        )
        (version,) = self.folder.glob("apps/spinseek/1.00/x86_64-pc-linux-gnu__spinseek_mt")
        version.rename(self.folder / f"offered__{plan_class}")

    def jobs(self):
        """What create_work was given for each."""
        return [
            json.loads(flags) for (flags,) in self.sql("SELECT flags FROM workunit ORDER BY id")
        ]
