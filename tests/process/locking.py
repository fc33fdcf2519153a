import sqlite3
from contextlib import closing, contextmanager

from tests.loopback.launcher import DATABASE


@contextmanager
def database_locked(folder):
    """As by an operator's sqlite3 shell, left in a transaction."""
    with closing(sqlite3.connect(folder / DATABASE, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield
