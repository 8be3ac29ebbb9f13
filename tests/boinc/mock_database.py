"""Installed in a mock project's bin/ as MySQLdb: the same calls, on SQLite."""

import sqlite3

Error = sqlite3.Error

# As much of BOINC's schema as our scripts use.
SCHEMA = """
CREATE TABLE app (id INTEGER PRIMARY KEY, name, fraction_done_exact DEFAULT 0);
CREATE TABLE app_version (
    id INTEGER PRIMARY KEY, appid DEFAULT 1, plan_class, deprecated DEFAULT 0, pfc_n DEFAULT 0,
    pfc_avg DEFAULT 0);
CREATE TABLE user (id INTEGER PRIMARY KEY, name);
CREATE TABLE workunit (id INTEGER PRIMARY KEY, name UNIQUE, appid, transition_time, flags);
CREATE TABLE result (
    workunitid, appid, server_state, validate_state, userid, hostid, received_time);
INSERT INTO app (id, name) VALUES (1, 'spinseek');
"""


class Cursor(sqlite3.Cursor):
    def execute(self, sql, values=()):
        return super().execute(sql.replace("%s", "?").replace("AS BINARY", "AS BLOB"), values)


class Connection(sqlite3.Connection):
    def cursor(self):
        return super().cursor(Cursor)


def connect(db, **login):
    return sqlite3.connect(db, factory=Connection, timeout=60)
