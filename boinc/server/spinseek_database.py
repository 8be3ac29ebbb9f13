"""Every question that the scripts ask of BOINC's database."""

from __future__ import annotations

import time
from collections.abc import Collection
from contextlib import closing
from typing import Any

import MySQLdb  # type: ignore[import-untyped,import-not-found,unused-ignore]
from spinseek_project import Job, setting

UNSENT = 2  # a result's server_state
VALID = 1  # its validate_state
COPIES = 2  # of each job, as in the templates
# The scheduler believes an app version's measured speed once it has over 100 samples.
ENOUGH_SAMPLES = 101


def query(sql: str, *values: object) -> list[Any]:
    """Connects for each, so that a daemon outlives a restart of the database."""
    host, _, port = setting("db_host", "").partition(":")
    login = {"host": host, "user": setting("db_user", ""), "passwd": setting("db_passwd", "")}
    options: dict[str, object] = {name: value for name, value in login.items() if value}
    if port:
        options["port"] = int(port)
    try:
        with closing(MySQLdb.connect(db=setting("db_name"), **options)) as connection:
            cursor = connection.cursor()
            cursor.execute(sql, values)
            rows = list(cursor.fetchall())
            connection.commit()
            return rows
    except MySQLdb.Error as error:
        raise OSError(f"the project's database: {error}") from error


def placeholders(values: Collection[object]) -> str:
    return ", ".join(["%s"] * len(values))


def existing(jobs: Collection[Job]) -> set[Job]:
    by_name = {job.name: job for job in jobs}
    if not by_name:
        return set()
    sql = f"SELECT name FROM workunit WHERE name IN ({placeholders(by_name)})"
    return {by_name[name] for (name,) in query(sql, *by_name)}


def app_id(app: str) -> int:
    ids = query("SELECT id FROM app WHERE name = %s", app)
    if not ids:
        raise ValueError(f"the project has no application '{app}'; add it with bin/xadd")
    return int(ids[0][0])


def waiting_jobs(app: str) -> int:
    """Those that no host has yet, with the new ones whose copies the transitioner has to make."""
    number = app_id(app)
    ((unsent,),) = query(
        "SELECT COUNT(*) FROM result WHERE server_state = %s AND appid = %s", UNSENT, number
    )
    ((fresh,),) = query(
        "SELECT COUNT(*) FROM workunit WHERE transition_time <= %s AND appid = %s"
        " AND NOT EXISTS (SELECT 1 FROM result WHERE result.workunitid = workunit.id)",
        int(time.time()) + 60,
        number,
    )
    return int(unsent) // COPIES + int(fresh)


def returners(job: Job) -> list[dict[str, int]]:
    """Who returned the job's valid copies, the earliest first."""
    rows = query(
        "SELECT userid, hostid, received_time FROM result"
        " JOIN workunit ON workunit.id = result.workunitid"
        " WHERE workunit.name = %s AND validate_state = %s ORDER BY received_time",
        job.name,
        VALID,
    )
    return [{"user": user, "host": host, "time": received} for user, host, received in rows]


def user_names(ids: Collection[int]) -> dict[int, str]:
    """A deleted account has none."""
    if not ids:
        return {}
    sql = f"SELECT id, CAST(name AS BINARY) FROM user WHERE id IN ({placeholders(ids)})"
    # BOINC stores UTF-8 in columns that it declares as Latin-1.
    return {user: name.decode(errors="replace") for user, name in query(sql, *ids)}


def plan_classes_in_use() -> set[str]:
    rows = query("SELECT plan_class FROM app_version WHERE deprecated = 0 AND plan_class <> ''")
    return {name for (name,) in rows}


def seed_speed(plan_class: str, share_of_peak: float) -> None:
    """For app versions that have no measurements yet. Later ones move it."""
    query(
        "UPDATE app_version SET pfc_n = %s, pfc_avg = %s WHERE plan_class = %s AND pfc_n = 0",
        ENOUGH_SAMPLES,
        1 / share_of_peak,
        plan_class,
    )


def trust_progress(app: str) -> None:
    """Clients then take a task's remaining time from its progress, and not from our estimate."""
    query("UPDATE app SET fraction_done_exact = 1 WHERE id = %s", app_id(app))
