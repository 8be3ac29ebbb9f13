#!/usr/bin/env python3
"""Installed in a mock project's bin/ as create_work. Like BOINC's, it makes all jobs or none.

If the project has a file `hold`, it makes `holding`, and waits until the first is gone.
"""

import json
import sys
import time
from pathlib import Path

import MySQLdb
from spinseek_project import download_path, setting


def job_of(words):
    *flags, input_name = words
    assert download_path(input_name).exists(), f"{input_name} is not staged"
    names = (flag.removeprefix("--") for flag in flags[::2])
    return dict(zip(names, flags[1::2], strict=True)) | {"input": input_name}


def main(words):
    while Path("hold").exists():
        Path("holding").touch()
        time.sleep(0.01)
    if "--stdin" in words:
        words.remove("--stdin")
        jobs = [job_of(words + line.split()) for line in sys.stdin]
    else:
        jobs = [job_of(words)]
    with MySQLdb.connect(setting("db_name")) as database:
        database.executemany(
            "INSERT INTO workunit (name, appid, transition_time, flags)"
            " VALUES (?, (SELECT id FROM app WHERE name = ?), 0, ?)",
            [(job["wu_name"], job["appname"], json.dumps(job)) for job in jobs],
        )


if __name__ == "__main__":
    main(sys.argv[1:])
